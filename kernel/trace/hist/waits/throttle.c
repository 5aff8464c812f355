// SPDX-License-Identifier: GPL-2.0
/* Records when groups were throttled on one CPU. */
#include <linux/math64.h>
#include <linux/minmax.h>
#include <linux/string.h>

#include "throttle.h"

static u64 last_end(const struct hist_throttle_log *log)
{
	return log->nr_spans ? log->spans[log->nr_spans - 1].end : 0;
}

static unsigned int index_of(const struct hist_throttles *throttles, u64 group)
{
	unsigned int i = 0;

	while (i < throttles->nr_groups && throttles->groups[i] != group)
		i++;
	return i;
}

/* A new group takes a free log, or else that of the group that was throttled longest ago. */
static struct hist_throttle_log *claim_log(struct hist_throttles *throttles, u64 group)
{
	unsigned int index = index_of(throttles, group);

	if (index < throttles->nr_groups)
		return &throttles->logs[index];
	if (index < HIST_THROTTLE_GROUPS) {
		throttles->nr_groups++;
	} else {
		index = 0;
		for (unsigned int i = 1; i < HIST_THROTTLE_GROUPS; i++) {
			if (last_end(&throttles->logs[i]) < last_end(&throttles->logs[index]))
				index = i;
		}
	}
	throttles->groups[index] = group;
	throttles->logs[index].nr_spans = 0;
	return &throttles->logs[index];
}

/* Merges the two neighbours that are shortest for their age, which blurs a wait least. */
static void make_room(struct hist_throttle_log *log, u64 now)
{
	struct hist_throttle_span *span, *best = log->spans, *end = log->spans + log->nr_spans;
	u64 best_ratio = 0;

	for (span = log->spans; span + 1 < end - HIST_THROTTLE_EXACT; span++) {
		u64 ratio = div64_u64(16 * (now - span[1].end), span[1].end - span->begin);

		if (ratio > best_ratio) {
			best_ratio = ratio;
			best = span;
		}
	}
	best->end = best[1].end;
	best->time += best[1].time;
	memmove(best + 1, best + 2, (end - (best + 2)) * sizeof(*best));
	log->nr_spans--;
}

/**
 * hist_throttles_add - record a throttling
 * @throttles: of the CPU
 * @group: tells the group from all others
 * @cgroup: the id by which users know it
 * @begin: when it was throttled
 * @end: until when. A throttling that goes on may be recorded again with a later end.
 */
void hist_throttles_add(struct hist_throttles *throttles, u64 group, u64 cgroup, u64 begin, u64 end)
{
	struct hist_throttle_log *log = claim_log(throttles, group);

	if (end <= max(begin, last_end(log)))
		return;
	log->cgroup = cgroup;
	throttles->latest = max(throttles->latest, end);
	if (log->nr_spans && begin <= last_end(log)) {
		struct hist_throttle_span *last = &log->spans[log->nr_spans - 1];

		last->time += end - last->end;
		last->end = end;
		return;
	}
	if (log->nr_spans == HIST_THROTTLE_SPANS)
		make_room(log, end);
	log->spans[log->nr_spans++] = (struct hist_throttle_span){ begin, end, end - begin };
}

/**
 * hist_throttles_find - look a group up
 * @throttles: of the CPU
 * @group: as for hist_throttles_add()
 *
 * Return: its log, or NULL.
 */
const struct hist_throttle_log *hist_throttles_find(const struct hist_throttles *throttles,
						    u64 group)
{
	unsigned int index = index_of(throttles, group);

	return index < throttles->nr_groups ? &throttles->logs[index] : NULL;
}

/**
 * hist_throttled_time - tell how long a group was throttled in a stretch of time
 * @log: the group's
 * @from: where the stretch begins
 * @to: where it ends
 *
 * A merged span that lies partly outside counts in proportion. Only a wait that
 * outlasts several throttlings meets one, and a quota that bites so often is steady.
 *
 * Return: the time.
 */
u64 hist_throttled_time(const struct hist_throttle_log *log, u64 from, u64 to)
{
	u64 time = 0;

	for (unsigned int i = log->nr_spans; i-- && log->spans[i].end > from;) {
		const struct hist_throttle_span *span = &log->spans[i];
		u64 begin = max(span->begin, from), end = min(span->end, to);
		u64 length = span->end - span->begin;

		if (begin >= end)
			continue;
		if (span->time == length)
			time += end - begin;
		else
			time += mul_u64_u64_div_u64(span->time, end - begin, length);
	}
	return time;
}

/**
 * hist_throttle_before - find the last span that begins before a time
 * @log: of a group
 * @to: the time
 *
 * Return: the span, or NULL.
 */
const struct hist_throttle_span *hist_throttle_before(const struct hist_throttle_log *log, u64 to)
{
	for (unsigned int i = log->nr_spans; i--;) {
		if (log->spans[i].begin < to)
			return &log->spans[i];
	}
	return NULL;
}

/**
 * hist_throttle_after - find the first span that ends after a time
 * @log: of a group
 * @from: the time
 *
 * Return: the span, or NULL.
 */
const struct hist_throttle_span *hist_throttle_after(const struct hist_throttle_log *log, u64 from)
{
	for (unsigned int i = 0; i < log->nr_spans; i++) {
		if (log->spans[i].end > from)
			return &log->spans[i];
	}
	return NULL;
}
