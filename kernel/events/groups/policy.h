/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the scheduler does when something happens to a PMU. The kernel calls these
 * from the core_*.c files, and the host tests call them from a model.
 *
 * The policy takes no lock and allocates nothing. Its caller runs on the PMU's CPU
 * with interrupts off, holds the locks of the CPU's context and of the task's, and
 * has brought their clocks up to date. Exceptions are noted at the functions.
 *
 * Between two calls that may add groups, the caller lets the PMU be enabled.
 */
#ifndef _KERNEL_EVENTS_GROUPS_POLICY_H
#define _KERNEL_EVENTS_GROUPS_POLICY_H

#include "choose.h"

/* Beside an over-committed CPU, a task goes first in one of this many ticks. */
#define PERF_POLICY_TASK_TURN		4
/* A task is restless once it has left this often in a row, each time this soon after the last. */
#define PERF_POLICY_RESTLESS_VISITS	4
#define PERF_POLICY_RESTLESS_NS		250000

void perf_policy_reschedule(struct perf_group_pmu *pmu, bool task, bool pinned);
void perf_policy_tick(struct perf_group_pmu *pmu);
void perf_policy_switch_cgroup(struct perf_group_pmu *pmu);
void perf_policy_task_in(struct perf_group_pmu *pmu);
void perf_policy_task_out(struct perf_group_pmu *pmu);
void perf_policy_task_left(struct perf_group_pmu *pmu);

/*
 * Does the multiplexing timer have to run? It does for a misfit too, because a
 * driver can stop refusing a group without telling us. This needs no lock.
 */
static inline bool perf_policy_need_tick(const struct perf_group_pmu *pmu)
{
	return pmu->cpu_queue->left_out || (pmu->task_queue && pmu->task_queue->left_out);
}

#endif /* _KERNEL_EVENTS_GROUPS_POLICY_H */
