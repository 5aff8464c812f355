// SPDX-License-Identifier: GPL-2.0
/* Walks the trails. Whatever time a trail does not cover becomes a step of the state "unknown". */
#include <sys/sysinfo.h>

#include "record/recording.h"
#include "record/source.h"
#include "user/blocker.h"
#include "user/cpus.h"
#include "user/facts.h"
#include "user/ids.h"
#include "user/path.h"
#include "user/state_events.h"
#include "user/states.h"
#include "user/trail.h"
#include "util/util.h"

/* No wait is followed that is less than this part of the latency, or comes after so many steps. */
#define LEAST_PART	4096
#define MOST_STEPS	65536

/**
 * struct walk - the making of a path
 * @path: so far
 * @now: the end of the sample
 * @least: the shortest wait that is followed
 * @depth: of the next step
 * @tasks: the task at each depth up to that, or NULL for a CPU or for one that is not known
 */
struct walk {
	struct path path;
	u64 now, least;
	unsigned int depth;
	struct task *tasks[PATH_MAX_DEPTH + 1];
};

/**
 * struct origin - where the stacks of a mark come from
 * @mark: the one with the kernel's, or NULL
 * @from: as @stack_from in &struct path_step
 * @until: as @stack_until there
 */
struct origin {
	const struct mark *mark;
	u64 from, until;
};

static void walk_task(struct walk *walk, s32 pid, u64 from, u64 to);

static s32 shown_id(s32 pid)
{
	return pid > 0 ? max_t(s64, id_to_ours(pid), 0) : 0;
}

static void add_step(struct walk *walk, const struct mark *mark, u64 time, struct origin origin)
{
	struct shared_stack *stack = origin.mark ? origin.mark->stack : NULL;
	struct path *path = &walk->path;
	struct path_step step = {
		time, walk->depth, shown_id(mark->pid), shown_id(mark->culprit_pid),
		.state = hist_state_names[mark->state], .wait = mark->wait ?: "",
		.cgroup = mark->cgroup, .stack = stack ? stack->frames : NULL,
		.is_sampled = mark->phase == HIST_ON_CPU,
		.stack_from = origin.from, .stack_until = origin.until,
	};

	if (stack)
		stack->users++;
	memcpy(step.comm, mark->comm, COMM_SIZE);
	memcpy(step.culprit, mark->culprit, COMM_SIZE);
	path->steps = must_grow(path->steps, path->nr, sizeof(step));
	path->steps[path->nr++] = step;
}

static void add_unknown(struct walk *walk, u64 from, u64 to)
{
	const struct task *task = walk->tasks[walk->depth];
	struct mark mark = { .state = HIST_STATE_UNKNOWN };

	if (from >= to)
		return;
	if (task) {
		mark.pid = task->pid;
		memcpy(mark.comm, facts_comm(task->pid), COMM_SIZE);
	}
	add_step(walk, &mark, to - from, (struct origin){});
}

/* A thread stays where it has left its CPU until it gets one again. */
static struct origin last_switch(const struct trail *trail, size_t index)
{
	const struct mark *mark = trail_at(trail, index), *first = mark;

	for (; index && first->phase == HIST_QUEUED; index--) {
		const struct mark *before = trail_at(trail, index - 1);

		if (before->end != first->start || before->phase == HIST_ON_CPU ||
		    before->state == HIST_STATE_UNKNOWN)
			break;
		first = before;
	}
	return (struct origin){ mark, first->start, mark->end };
}

/* Time on a CPU gets the stack of the next timer that finds the thread there, up to @to. */
static struct origin next_timer(const struct walk *walk, const struct trail *trail, size_t index,
				u64 to)
{
	for (; index < trail->nr; index++) {
		const struct mark *mark = trail_at(trail, index);
		u64 until = index + 1 < trail->nr ? trail_at(trail, index + 1)->end : walk->now;

		if (mark->phase != HIST_ON_CPU || mark->end > to)
			break;
		if (mark->stack)
			return (struct origin){ mark, mark->start, until };
	}
	return (struct origin){};
}

/* What is needed to turn the shares of a wait into steps, in the way that they become marks. */
struct sharing {
	struct hist_thread thread;
	struct walk *walk;
	const struct mark *whole;
	struct origin origin;
};

static void add_share(struct hist_thread *thread, const struct hist_stretch *stretch)
{
	const struct sharing *sharing = container_of(thread, struct sharing, thread);
	struct mark mark = mark_of(stretch, 0);

	mark.pid = sharing->whole->pid;
	mark.phase = HIST_QUEUED;
	memcpy(mark.comm, sharing->whole->comm, COMM_SIZE);
	add_step(sharing->walk, &mark, stretch->time, sharing->origin);
}

/*
 * Adds what lies between @from and @to of the wait for a CPU that has the mark @index, and returns
 * the index after its last share. The shares of a whole wait do not tell who took a part of it.
 */
static size_t add_queueing(struct walk *walk, const struct trail *trail, size_t index, u64 from,
			   u64 to)
{
	struct sharing sharing = { { add_share }, walk, trail_at(trail, index) };
	const struct task *task = walk->tasks[walk->depth];
	size_t first = index, last = index;
	const struct hist_blame *blame;
	bool is_held = false;

	while (first && trail_at(trail, first - 1)->goes_on)
		first--;
	while (last + 1 < trail->nr && trail_at(trail, last)->goes_on)
		last++;
	sharing.origin = last_switch(trail, last);
	if (trail_at(trail, first)->start >= from && trail_at(trail, last)->end <= to) {
		for (size_t i = first; i <= last; i++) {
			const struct mark *mark = trail_at(trail, i);

			add_step(walk, mark, mark->end - mark->start, sharing.origin);
		}
		return last + 1;
	}
	from = max(from, trail_at(trail, first)->start);
	to = min(to, trail_at(trail, last)->end);
	for (size_t i = first; i <= last; i++)
		is_held |= trail_at(trail, i)->state == HIST_STATE_THROTTLED;
	blame = blocker_shares_on(task, sharing.whole->cpu, from, to, is_held);
	hist_thread_begin(&sharing.thread, &(struct hist_departure){}, from);
	hist_thread_arrive(&sharing.thread, blame, to);
	return last + 1;
}

static bool is_on_path(const struct walk *walk, s32 pid)
{
	for (unsigned int depth = 0; depth <= walk->depth; depth++)
		if (walk->tasks[depth] && walk->tasks[depth]->pid == pid)
			return true;
	return false;
}

/* A wait that outlasts @to has held up nobody on the path. */
static void add_sleep(struct walk *walk, const struct mark *mark, u64 from, u64 to)
{
	s32 waker = mark->culprit_pid;
	u64 end = min(mark->end, to);

	add_step(walk, mark, end - from, (struct origin){ mark, mark->start, mark->end });
	if (waker <= 0 || mark->end > to || end - from < walk->least || is_on_path(walk, waker) ||
	    walk->depth == PATH_MAX_DEPTH || walk->path.nr >= MOST_STEPS)
		return;
	walk->depth++;
	walk_task(walk, waker, from, end);
	walk->depth--;
}

/* Each task on the path has a trail of its own, so a deeper walk adds nothing to this one. */
static void walk_trail(struct walk *walk, const struct trail *trail, u64 from, u64 to)
{
	size_t index = trail ? trail_seek(trail, from) : 0;
	struct origin timer = {};

	while (trail && index < trail->nr && from < to && trail_at(trail, index)->start < to) {
		const struct mark *mark = trail_at(trail, index);
		u64 begin = max(from, mark->start), time = min(mark->end, to) - begin;

		add_unknown(walk, from, begin);
		if (mark->state == HIST_STATE_UNKNOWN || mark->state == HIST_STATE_INTERRUPTED) {
			add_step(walk, mark, time, (struct origin){});
		} else if (mark->phase == HIST_QUEUED) {
			index = add_queueing(walk, trail, index, begin, to) - 1;
		} else if (mark->phase == HIST_ASLEEP) {
			add_sleep(walk, mark, begin, to);
		} else {
			bool has_timer = timer.mark && timer.mark->end >= mark->end;

			if (walk->tasks[walk->depth] && !has_timer)
				timer = next_timer(walk, trail, index, to);
			add_step(walk, mark, time, timer);
		}
		from = min(trail_at(trail, index++)->end, to);
	}
	add_unknown(walk, from, to);
}

/* A later task with the same id has a trail that begins later, and so tells nothing. */
static void walk_task(struct walk *walk, s32 pid, u64 from, u64 to)
{
	struct task *task = task_find(pid);

	walk->tasks[walk->depth] = task;
	if (task && task->trail && task->trail->end < to)
		state_events_catch_up(task, walk->now);
	walk_trail(walk, task ? task->trail : NULL, from, to);
}

/*
 * An engine in the kernel reads its clock a little after the switch that ends a wait for a CPU has
 * been recorded. The task does not have the CPU yet, as the record of the end is another's.
 */
static u64 lag_behind_switch(const struct record *end, s32 pid)
{
	const struct last_switch *last = &last_switches[end->cpu];

	return last->time && last->next.pid == pid && record_pid(end) != pid ?
		end->time - min(last->time, end->time) : 0;
}

static void lengthen_last(struct path *path, u64 time)
{
	size_t last = path->nr - 1;

	for (unsigned int depth = 0; depth <= path->steps[last].depth; depth++) {
		size_t step = last;

		while (path->steps[step].depth != depth)
			step--;
		path->steps[step].time += time;
	}
}

struct path path_find(const struct record *end, int32_t pid, uint64_t latency)
{
	struct walk walk = { .now = end->time, .least = latency / LEAST_PART };
	u64 known = min(latency, end->time), from = end->time - known;
	u64 lag = pid > 0 ? lag_behind_switch(end, pid) : 0;

	add_unknown(&walk, known, latency);
	if (lag >= known)
		lag = 0;
	if (pid > 0)
		walk_task(&walk, pid, from, end->time - lag);
	else
		walk_trail(&walk, state_events_cpu_trail(end->cpu, record_pid(end), end->time),
			   from, end->time);
	if (lag)
		lengthen_last(&walk.path, lag);
	return walk.path;
}

/* Some kernels record a uprobe with a preempt count of -1, which sets all flags. */
bool path_ends_in_interrupt(const struct record *end)
{
	const struct record_common *common = common_of(end);

	return common->preempt_count != U8_MAX &&
	       (common->flags & (IN_HARDIRQ | IN_SOFTIRQ | IN_NMI));
}

void path_free(struct path *path)
{
	for (size_t i = 0; i < path->nr; i++)
		if (path->steps[i].stack)
			shared_stack_put((void *)path->steps[i].stack -
					 offsetof(struct shared_stack, frames));
	free(path->steps);
	*path = (struct path){};
}

void paths_ask(void)
{
	hist_user_cpus = recording_reader() ? reader_cpus(recording_reader()) :
					      (unsigned int)get_nprocs_conf();
	states_keep_trails();
}
