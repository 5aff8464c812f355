// SPDX-License-Identifier: GPL-2.0
/*
 * Half of the room goes to the keys that come first, the heaviest of an interval before the
 * others. The rest is kept for keys that last, since a burst of short-lived tasks would take
 * all of it for good.
 */
#include "util/util.h"
#include "view/series.h"

/* A key lasts if it comes in this many intervals on end. The briefest task can touch two. */
#define LASTING 3

size_t series_limit(const struct report_options *options)
{
	return options->series ?: SERIES_USUAL_KEYS;
}

/* Any bucket may come late, so the ranges have their own limit and need not last. */
static bool has_room_for_range(struct series *series, const struct cell *range, size_t limit)
{
	return series->ranges->nr_rows < limit ? result_row(series->ranges, range) :
						 result_find(series->ranges, range);
}

static bool admit(struct series *series, struct result *waiting, const struct cell *key,
		  size_t limit)
{
	size_t taken = series->keys->nr_rows;
	const struct row *before;
	uint64_t streak;

	if (result_find(series->keys, key))
		return true;
	if (taken >= limit)
		return false;
	before = result_find(series->waiting, key);
	streak = before ? before->count + 1 : 1;
	if (2 * taken < limit || streak >= LASTING)
		return result_append(series->keys, key);
	result_row(waiting, key)->count = streak;
	return false;
}

/* The ranges of a distribution become the buckets of one series, so they are one key. */
static struct row *row_for(struct series *series, struct result *waiting, const struct view *view,
			   const struct row *from, size_t limit)
{
	struct cell key[RESULT_MAX_KEYS] = {};
	int range = view->range_key;

	memcpy(key, from->keys, view->result->nr_keys * sizeof(*key));
	if (range >= 0)
		key[range] = (struct cell){};
	if (from->is_other || !admit(series, waiting, key, limit) ||
	    (range >= 0 && !has_room_for_range(series, &from->keys[range], SERIES_USUAL_KEYS)))
		return result_other(series->total);
	return result_row(series->total, from->keys);
}

static void begin(struct series *series, const struct result *shape)
{
	series->total = result_new_like(shape);
	series->keys = result_new_like(shape);
	series->waiting = result_new_like(shape);
	series->ranges = result_new(RESULT_COUNT, NULL);
	result_add_key(series->ranges, "range", 0);
}

/* All intervals must have the same shape. */
void series_add(struct series *series, const struct result *interval, size_t limit)
{
	static const struct report_options usual;
	struct result *waiting = result_new_like(interval), facts = *interval;
	struct view view;

	if (!series->total)
		begin(series, interval);
	view_build(&view, interval, &usual);
	for (const struct line *line = view.lines; line < view.lines + view.nr_lines; line++)
		row_merge(interval, row_for(series, waiting, &view, line->row, limit), line->row);
	view_clear(&view);
	result_free(series->waiting);
	series->waiting = waiting;
	facts.nr_rows = 0;
	result_merge(series->total, &facts);
}

void series_clear(struct series *series)
{
	result_free(series->total);
	result_free(series->keys);
	result_free(series->ranges);
	result_free(series->waiting);
	*series = (struct series){};
}
