/* SPDX-License-Identifier: GPL-2.0 */
/* A stay is the part of a wait that a task spent on one CPU's queue and in one group. */
#ifndef _HIST_STAY_H
#define _HIST_STAY_H

#include "history.h"
#include "throttle.h"

#define HIST_STAY_QUOTAS 4

/**
 * enum hist_hold - which throttlings of its groups keep a waiting task from the CPU
 * @HIST_HELD_BY_ALL: each one does, as the scheduler takes the whole group off its queue
 * @HIST_HELD_AT_FIRST: the scheduler stops tasks one by one, when they return to user mode,
 *	and has stopped this one. Once it is released, it keeps its place in the queue.
 * @HIST_NOT_HELD: none does, because such a scheduler has not stopped it
 */
enum hist_hold { HIST_HELD_BY_ALL, HIST_HELD_AT_FIRST, HIST_NOT_HELD };

/**
 * struct hist_stay - a stay
 * @history: of its CPU
 * @throttles: likewise
 * @from: when it began
 * @to: when it ended
 * @blame: gets the shares
 * @nr_logs: how many of @logs are in use; starts as 0
 * @logs: those of the task's groups that were throttled during the stay
 */
struct hist_stay {
	const struct hist_history *history;
	const struct hist_throttles *throttles;
	u64 from, to;
	struct hist_blame *blame;
	unsigned int nr_logs;
	const struct hist_throttle_log *logs[HIST_STAY_QUOTAS];
};

/* If this is false, there is no need for hist_stay_blame_group(). */
static inline bool hist_stay_saw_throttling(const struct hist_stay *stay)
{
	return stay->throttles->latest > stay->from;
}

void hist_stay_blame_group(struct hist_stay *stay, u64 group);
void hist_stay_blame_tasks(const struct hist_stay *stay);
void hist_stay_blame(struct hist_stay *stay, const u64 *groups, unsigned int nr_groups,
		     enum hist_hold hold);

#endif /* _HIST_STAY_H */
