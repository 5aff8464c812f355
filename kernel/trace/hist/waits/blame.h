/* SPDX-License-Identifier: GPL-2.0 */
/* Adds up what each task and each CPU quota took of one wait for a CPU. */
#ifndef _HIST_BLAME_H
#define _HIST_BLAME_H

#include <linux/types.h>

#define HIST_BLAME_TASK_BITS	9
#define HIST_BLAME_QUOTAS	8

/* A task as sched_switch describes it. The idle task of every CPU has pid 0. */
struct hist_holder {
	char comm[16];
	s32 pid, prio;
};

/**
 * struct hist_task_share - what one task took
 * @holder: the task, as it was first reported
 * @time: its total
 * @part: the last part of the wait in which it was reported
 * @time_in_part: what it took of that part
 * @earlier: the share that this wait got before, or NULL
 */
struct hist_task_share {
	struct hist_holder holder;
	u64 time, part, time_in_part;
	const struct hist_task_share *earlier;
};

/**
 * struct hist_quota_share - what the quota of one scheduler group took
 * @group: tells the group from all others
 * @cgroup: the id by which users know it
 * @time: how long it was throttled
 */
struct hist_quota_share {
	u64 group, cgroup, time;
};

/**
 * struct hist_blame - the shares of one wait. It starts as zeroes, and is used again.
 * @waiter: the pid of the task that waited, which is never blamed
 * @spare_idle: the idle task is not blamed for the present part
 * @limit: the most that one task is blamed for in the present part
 * @part: counts the parts of all waits
 * @first_part: that of this wait. A share from an earlier part is a free slot, so
 *	@tasks never has to be cleared.
 * @longest: the greatest of @tasks, or NULL
 * @latest: the share that this wait got last, which leads to all others; or NULL
 * @nr_quotas: how many of @quotas are in use
 * @quotas: the quotas' shares
 * @tasks: a hash table by pid
 */
struct hist_blame {
	s32 waiter;
	bool spare_idle;
	u64 limit, part, first_part;
	const struct hist_task_share *longest, *latest;
	unsigned int nr_quotas;
	struct hist_quota_share quotas[HIST_BLAME_QUOTAS];
	struct hist_task_share tasks[1 << HIST_BLAME_TASK_BITS];
};

/**
 * struct hist_blocker - what took the most of a wait
 * @holder: a task; or "throttled" with pid 0; or no name and pid -1 if nothing is known
 * @time: how much it took
 * @cgroup: whose quota it was, or 0
 */
struct hist_blocker {
	struct hist_holder holder;
	u64 time, cgroup;
};

void hist_blame_begin(struct hist_blame *blame, s32 waiter);
void hist_blame_part(struct hist_blame *blame, u64 limit, bool spare_idle);
void hist_blame_task(struct hist_blame *blame, const struct hist_holder *holder, u64 time);
void hist_blame_quota(struct hist_blame *blame, u64 group, u64 cgroup, u64 time);
void hist_blame_end(const struct hist_blame *blame, struct hist_blocker *blocker);

#endif /* _HIST_BLAME_H */
