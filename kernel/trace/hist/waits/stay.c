// SPDX-License-Identifier: GPL-2.0
/*
 * Divides a stay among quotas and tasks. While one of its groups is throttled a
 * task could not run even on an idle CPU, so that time is the quota's, whoever
 * had the CPU.
 */
#include <linux/kernel.h>
#include <linux/minmax.h>

#include "stay.h"

/**
 * hist_stay_blame_group - report the time for which one of the task's groups was throttled
 * @stay: the stay
 * @group: the task's own group or an ancestor, each at most once
 */
void hist_stay_blame_group(struct hist_stay *stay, u64 group)
{
	const struct hist_throttle_log *log = hist_throttles_find(stay->throttles, group);
	u64 time = log ? hist_throttled_time(log, stay->from, stay->to) : 0;

	if (!time)
		return;
	hist_blame_quota(stay->blame, group, log->cgroup, time);
	if (stay->nr_logs < HIST_STAY_QUOTAS)
		stay->logs[stay->nr_logs++] = log;
}

/* Of the spans that overlap the stay before @to, this gives the one that ends last. */
static const struct hist_throttle_span *last_span(const struct hist_stay *stay, u64 to)
{
	const struct hist_throttle_span *last = NULL;

	for (unsigned int i = 0; i < stay->nr_logs; i++) {
		const struct hist_throttle_span *span = hist_throttle_before(stay->logs[i], to);

		if (span && span->end > (last ? last->end : stay->from))
			last = span;
	}
	return last;
}

/*
 * Where the throttlings are too many to cut out one by one, no task is blamed for
 * more than the time between them. The CPU was idle only because of them.
 */
static void blame_roughly(const struct hist_stay *stay, u64 to)
{
	u64 throttled = 0;

	for (unsigned int i = 0; i < stay->nr_logs; i++)
		throttled = max(throttled, hist_throttled_time(stay->logs[i], stay->from, to));
	hist_blame_part(stay->blame, to - stay->from - throttled, true);
	hist_history_blame(stay->history, stay->from, to, stay->blame);
	hist_blame_part(stay->blame, U64_MAX, false);
}

/**
 * hist_stay_blame_tasks - report who had the CPU while the task was not throttled
 * @stay: the stay, whose groups have been reported
 */
void hist_stay_blame_tasks(const struct hist_stay *stay)
{
	u64 to = stay->to;

	for (unsigned int cuts = 0; to > stay->from; cuts++) {
		const struct hist_throttle_span *span = last_span(stay, to);
		u64 released = span ? min(span->end, to) : stay->from;

		hist_history_blame(stay->history, released, to, stay->blame);
		if (!span)
			return;
		if (cuts == HIST_THROTTLE_EXACT || span->time < span->end - span->begin) {
			blame_roughly(stay, released);
			return;
		}
		to = span->begin;
	}
}

/* Of the groups' spans that end after @time, this gives the one that begins first. */
static const struct hist_throttle_span *next_span(const struct hist_throttles *throttles,
						  const u64 *groups, unsigned int count, u64 time)
{
	const struct hist_throttle_span *next = NULL;

	for (unsigned int i = 0; i < count; i++) {
		const struct hist_throttle_log *log = hist_throttles_find(throttles, groups[i]);
		const struct hist_throttle_span *span = log ? hist_throttle_after(log, time) : NULL;

		if (span && (!next || span->begin < next->begin))
			next = span;
	}
	return next;
}

/* Returns when the stay's first throttling ends, with all others that overlap it. */
static u64 find_release(const struct hist_stay *stay, const u64 *groups, unsigned int nr_groups)
{
	const struct hist_throttle_span *span;
	u64 release = stay->from;

	span = next_span(stay->throttles, groups, nr_groups, release);
	while (span) {
		release = span->end;
		span = next_span(stay->throttles, groups, nr_groups, release);
		if (span && span->begin > release)
			break;
	}
	return min(release, stay->to);
}

/**
 * hist_stay_blame - report all shares of a stay
 * @stay: the stay, which is used up
 * @groups: the task's own group and its ancestors, or those of them that were throttled
 * @nr_groups: the number of @groups
 * @hold: which of their throttlings held the task
 */
void hist_stay_blame(struct hist_stay *stay, const u64 *groups, unsigned int nr_groups,
		     enum hist_hold hold)
{
	if (likely(!nr_groups && !stay->nr_logs)) {
		hist_history_blame(stay->history, stay->from, stay->to, stay->blame);
		return;
	}
	if (nr_groups && hold == HIST_HELD_AT_FIRST) {
		u64 release = find_release(stay, groups, nr_groups);

		hist_history_blame(stay->history, release, stay->to, stay->blame);
		stay->to = release;
	}
	for (unsigned int i = 0; i < nr_groups && hold != HIST_NOT_HELD; i++)
		hist_stay_blame_group(stay, groups[i]);
	hist_stay_blame_tasks(stay);
}
