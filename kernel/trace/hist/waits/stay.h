/* SPDX-License-Identifier: GPL-2.0 */
/* A stay is the part of a wait that a task spent on one CPU's queue and in one group. */
#ifndef _HIST_STAY_H
#define _HIST_STAY_H

#include "history.h"
#include "throttle.h"

#define HIST_STAY_QUOTAS 4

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

#endif /* _HIST_STAY_H */
