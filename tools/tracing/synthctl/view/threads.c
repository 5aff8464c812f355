// SPDX-License-Identifier: GPL-2.0
/* Adding up the rows of "why" by thread and state. */
#include <sys/param.h>

#include "result/human.h"
#include "result/idle.h"
#include "result/states.h"
#include "util/text.h"
#include "util/util.h"
#include "view/threads.h"

static int by_busy_time(const void *left, const void *right, void *result)
{
	const struct row *a = *(const struct row **)left, *b = *(const struct row **)right;
	int sign = num_compare(row_busy(result, b).num, row_busy(result, a).num) ?:
		   cell_compare(&b->values[LATENCY_TOTAL], &a->values[LATENCY_TOTAL]);

	for (size_t i = 0; !sign && i < ((struct result *)result)->nr_keys; i++)
		sign = cell_compare(&a->keys[i], &b->keys[i]);
	return sign;
}

static int by_busy_part(const void *left, const void *right)
{
	const struct thread_part *a = left, *b = right;
	uint64_t x = a->total - a->idle, y = b->total - b->idle;

	return (x < y) - (x > y) ?: strcmp(a->state, b->state);
}

/* "nginx 412" */
static char *name_of_thread(const struct result *names, const struct row *row)
{
	char *name = must_copy(row->is_other ? TEXT_OTHER : names->nr_keys ? "" : "all");

	for (size_t i = 0; !row->is_other && i < names->nr_keys; i++) {
		autofree char *key = human_cell(&row->keys[i], &names->keys[i], " ");
		autofree char *before = name;

		name = must_format("%s%s%s", before, i ? " " : "", key);
	}
	return name;
}

static struct thread_part *part_for(struct thread *thread, const char *state)
{
	for (size_t i = 0; i < thread->nr_parts; i++)
		if (!strcmp(thread->parts[i].state, state))
			return &thread->parts[i];
	if (thread->nr_parts >= THREAD_MAX_PARTS - 1 && strcmp(state, "unknown"))
		return part_for(thread, "unknown");
	thread->parts[thread->nr_parts] = (struct thread_part){ state, .culprit = "" };
	return &thread->parts[thread->nr_parts++];
}

/* @key has the state of @row, and its culprit too if @has_culprit. */
static void add_row(struct thread *thread, const struct result *sums, const struct row *row,
		    const struct cell *key, bool has_culprit)
{
	struct thread_part *part = part_for(thread, key[0].text ?: "unknown");
	uint64_t total = row->values[LATENCY_TOTAL].num.bits;

	thread->total += total;
	part->total += total;
	part->idle += total - MIN(row_busy(sums, row).num.bits, total);
	if (has_culprit && total > part->blamed) {
		part->culprit = key[1].text ?: "";
		part->blamed = total;
	}
}

/* Names the threads, and leaves in the count of each row of @names its place among them. */
static void rank(struct threads *threads, struct result *names)
{
	qsort_r(names->rows, names->nr_rows, sizeof(*names->rows), by_busy_time, names);
	/* Its index may lack the last rows, which have now moved. */
	names->nr_indexed = 0;
	threads->nr = MIN(names->nr_rows, countof(threads->at));
	for (size_t i = 0; i < names->nr_rows; i++)
		names->rows[i]->count = MIN(i, THREADS_MAX);
	for (size_t i = 0; i < threads->nr; i++)
		threads->at[i].name = i == THREADS_MAX && names->nr_rows > threads->nr ?
				      must_format("%zu more", names->nr_rows - i) :
				      name_of_thread(names, names->rows[i]);
}

static size_t add_key(const struct result *result, const char *name, size_t *keys, size_t nr)
{
	int key = result_find_key(result, name);

	keys[nr] = key;
	return nr + (key >= 0);
}

struct threads *threads_new(const struct view *view)
{
	const struct result *result = view->result;
	size_t keys[RESULT_MAX_KEYS], nr_names, nr;
	struct threads *threads;
	struct result *names;

	if (!result_has_states(result) || result_find_key(result, KEY_STATE) < 0 ||
	    !view->total->values[LATENCY_TOTAL].num.bits)
		return NULL;
	nr = add_key(result, KEY_COMM, keys, 0);
	nr_names = add_key(result, result_find_key(result, "pid") < 0 ? "tgid" : "pid", keys, nr);
	nr = add_key(result, KEY_CULPRIT, keys, add_key(result, KEY_STATE, keys, nr_names));
	threads = must_zalloc(1, sizeof(*threads));
	threads->sums = view_regroup(view, keys, nr);
	names = view_regroup(view, keys, nr_names);
	rank(threads, names);
	for (size_t i = 0; i < threads->sums->nr_rows; i++) {
		const struct row *row = threads->sums->rows[i];
		size_t place = result_find(names, row->keys)->count;

		add_row(&threads->at[place], threads->sums, row, row->keys + nr_names,
			nr > nr_names + 1 && place < THREADS_MAX);
	}
	result_free(names);
	for (struct thread *thread = threads->at; thread < threads->at + threads->nr; thread++)
		qsort(thread->parts, thread->nr_parts, sizeof(*thread->parts), by_busy_part);
	return threads;
}

void threads_free(struct threads *threads)
{
	for (size_t i = 0; i < threads->nr; i++)
		free(threads->at[i].name);
	result_free(threads->sums);
	free(threads);
}
