/* SPDX-License-Identifier: GPL-2.0 */
/* Says what kept a task from a CPU, from the scheduler's events. */
#ifndef USER_BLOCKER_H
#define USER_BLOCKER_H

#include <hist/waits/blame.h>

#include "record/reader.h"
#include "user/tasks.h"

/* Needs cpus_start(). Returns 0, or -1 with the cause in last_error(). */
int blockers_start(void);
void blockers_stop(void);

/* @pid must be the task that @record, a sched_switch, gives the CPU to after @wait. */
const struct hist_blocker *blocker_of(const struct record *record, s64 pid, u64 wait);

/* Who took what of the @wait of @task that ends @now or still lasts. NULL if @wait is 0. */
const struct hist_blame *blocker_shares(const struct task *task, u64 now, u64 wait);

/*
 * The same for a part of an earlier wait, which @task spent on the queue of @cpu. @is_held says
 * whether a quota had a share of the whole.
 */
const struct hist_blame *blocker_shares_on(const struct task *task, unsigned int cpu, u64 from,
					   u64 to, bool is_held);

/* If set, this is called before a waiting task changes its CPU or its cgroup. */
extern void (*blockers_on_move)(struct task *task, u64 time);

#endif /* USER_BLOCKER_H */
