// SPDX-License-Identifier: GPL-2.0
/*
 * All trails share one budget of memory. When that is spent the longest are cut, so a few busy
 * threads cannot push out what is known of the others.
 */
#include <search.h>

#include "user/trail.h"
#include "util/util.h"

#define BUDGET_MARKS	((64UL << 20) / sizeof(struct mark))
#define LEAST_ROOM	8
#define MOST_ROOM	32768

static LIST_HEAD(trails);
static size_t total_room, room_limit = MOST_ROOM;
static void *stacks;

static int compare_frames(const void *left, const void *right)
{
	const unsigned long *a = left, *b = right;

	return a[0] != b[0] ? (a[0] > b[0]) - (a[0] < b[0]) : memcmp(a + 1, b + 1, *a * sizeof(*a));
}

struct shared_stack *shared_stack_get(const unsigned long *frames)
{
	void **found = tfind(frames, &stacks, compare_frames);
	struct shared_stack *stack;

	if (found) {
		stack = *found - offsetof(struct shared_stack, frames);
	} else {
		stack = must_zalloc(1, struct_size(stack, frames, 1 + frames[0]));
		memcpy(stack->frames, frames, (1 + frames[0]) * sizeof(*frames));
		must(tsearch(stack->frames, &stacks, compare_frames));
	}
	stack->users++;
	return stack;
}

void shared_stack_put(struct shared_stack *stack)
{
	if (!stack || --stack->users)
		return;
	tdelete(stack->frames, &stacks, compare_frames);
	free(stack);
}

static void drop_oldest(struct trail *trail)
{
	shared_stack_put(trail_at(trail, 0)->stack);
	trail->first++;
	trail->nr--;
}

static void resize(struct trail *trail, size_t room)
{
	struct mark *marks = room ? must(malloc(room * sizeof(*marks))) : NULL;

	while (trail->nr > room)
		drop_oldest(trail);
	for (size_t i = 0; marks && i < trail->nr; i++)
		marks[i] = *trail_at(trail, i);
	free(trail->marks);
	total_room += room - trail->room;
	trail->marks = marks;
	trail->room = room;
	trail->first = 0;
}

static void cut_longest(void)
{
	struct trail *trail;

	room_limit /= 2;
	list_for_each_entry(trail, &trails, node)
		if (trail->room > room_limit)
			resize(trail, room_limit);
}

static void make_room(struct trail *trail)
{
	if (total_room < BUDGET_MARKS / 4 && room_limit < MOST_ROOM)
		room_limit *= 2;
	if (trail->room < room_limit)
		resize(trail, 2 * trail->room ?: LEAST_ROOM);
	while (total_room > BUDGET_MARKS && room_limit > LEAST_ROOM)
		cut_longest();
	if (trail->nr == trail->room)
		drop_oldest(trail);
}

struct trail *trail_resume(struct trail *trail, u64 time)
{
	if (!trail) {
		trail = must_zalloc(1, sizeof(*trail));
		list_add(&trail->node, &trails);
	}
	trail->end = max(trail->end, time);
	return trail;
}

void trail_free(struct trail *trail)
{
	if (!trail)
		return;
	resize(trail, 0);
	list_del(&trail->node);
	free(trail);
}

struct mark mark_of(const struct hist_stretch *stretch, u64 start)
{
	struct mark mark = {
		start, start + stretch->time, stretch->cgroup, stretch->wait,
		.culprit_pid = stretch->culprit->pid, .state = stretch->state,
		.is_open = stretch->is_open,
	};

	memcpy(mark.culprit, stretch->culprit->comm, COMM_SIZE - 1);
	return mark;
}

/* A sleep that was cut off had no waker yet, so the rest of it tells more about the whole. */
static bool completes_last(const struct trail *trail, const struct mark *mark)
{
	const struct mark *last = trail->nr ? trail_at(trail, trail->nr - 1) : NULL;

	return last && last->is_open && last->end == mark->start && last->phase == HIST_ASLEEP &&
	       mark->phase == HIST_ASLEEP;
}

void trail_add(struct trail *trail, struct mark mark, const unsigned long *stack)
{
	mark.stack = stack ? shared_stack_get(stack) : NULL;
	if (completes_last(trail, &mark)) {
		const struct mark *last = trail_at(trail, --trail->nr);

		mark.start = last->start;
		shared_stack_put(last->stack);
	}
	if (trail->nr == trail->room)
		make_room(trail);
	*trail_at(trail, trail->nr++) = mark;
	trail->end = mark.end;
}

size_t trail_seek(const struct trail *trail, u64 time)
{
	size_t low = 0, high = trail->nr;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (trail_at(trail, middle)->end > time)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}
