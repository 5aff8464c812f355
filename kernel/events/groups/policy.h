/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The interface between the group scheduler's policy, in policy.c, and whatever
 * drives it: core_driver.c in the kernel, a model of a PMU in the host tests.
 *
 * The policy takes no lock and allocates nothing. Its caller holds the lock of
 * the context of each queue that it passes, directly or in a &perf_group_pmu.
 * Only perf_policy_need_tick() and perf_policy_retry_all() do without: it is enough
 * that interrupts are off on the CPU whose queues they are.
 */
#ifndef _KERNEL_EVENTS_GROUPS_POLICY_H
#define _KERNEL_EVENTS_GROUPS_POLICY_H

#include <linux/list.h>
#include <linux/perf_groups.h>
#include <linux/rbtree.h>

/* A pass over the flexible groups ends after this many have not fitted. */
#define PERF_POLICY_MAX_FAILURES	8
/* Beside an over-committed CPU, a task goes first in one of this many ticks. */
#define PERF_POLICY_TASK_TURN		4

/**
 * struct perf_group_pmu - one PMU of one CPU, and who competes for it
 * @cpu_queue: the CPU's groups
 * @task_queue: the running task's groups, or NULL
 * @pmu: the PMU
 * @cgroup: the running cgroup, or NULL if the CPU has no enabled cgroup event
 * @cpu: the CPU
 */
struct perf_group_pmu {
	struct perf_group_queue	*cpu_queue;
	struct perf_group_queue	*task_queue;
	struct pmu		*pmu;
	struct perf_cgroup	*cgroup;
	int			cpu;
};

/* Storage. */
void perf_group_init(struct perf_group *group);
void perf_group_queue_init(struct perf_group_queue *queue);
void perf_group_insert(struct perf_group_queue *queue, struct perf_group *group, bool running);
void perf_group_remove(struct perf_group_queue *queue, struct perf_group *group);
void perf_group_set_enabled(struct perf_group_queue *queue, struct perf_group *group, bool on);
void perf_group_set_seq(struct perf_group_queue *queue, struct perf_group *group, u64 seq);
void perf_group_node_insert(struct rb_root *tree, struct perf_group_node *node);
void perf_group_node_remove(struct rb_root *tree, struct perf_group_node *node);
struct perf_group_node *perf_group_node_first(struct rb_root *tree, int cpu, struct pmu *pmu);
struct perf_group_node *perf_group_node_next(struct perf_group_node *node);

/* Scheduling. */
void perf_policy_add_pinned(struct perf_group_pmu *pmu, struct perf_group_queue *queue);
void perf_policy_add_flexible(struct perf_group_pmu *pmu, struct perf_group_queue *queue);
void perf_policy_age(struct perf_group_queue *queue);
bool perf_policy_need_tick(const struct perf_group_pmu *pmu);
void perf_policy_tick(struct perf_group_pmu *pmu, bool task_too);
void perf_policy_switch_cgroup(struct perf_group_pmu *pmu, struct perf_cgroup *from);
void perf_policy_task_left(struct perf_group_pmu *pmu);

/* Whoever takes a group off the hardware reports it, the policy's caller too. */
static inline void perf_group_stopped(struct perf_group *group)
{
	list_del_init(&group->link);
}

/* The parked groups of @queue get another try at its next pass. */
static inline void perf_policy_retry(struct perf_group_queue *queue)
{
	queue->room.cpu = -1;
}

/* So do those of the CPU, and of each task that comes to run on it. */
static inline void perf_policy_retry_all(struct perf_group_pmu *pmu)
{
	pmu->cpu_queue->epoch++;
}

/*
 * What the driver supplies. These are direct calls because they are made at
 * each context switch, where an indirect one would need a retpoline.
 *
 * The first three may disable the group that they are given, but no other.
 */

/* Puts all of @group on the hardware and returns true, or none of it. */
bool perf_group_hw_add(struct perf_group_pmu *pmu, struct perf_group *group);
/* Takes @group off, and calls perf_group_stopped(). */
void perf_group_hw_del(struct perf_group_pmu *pmu, struct perf_group *group);
/* Disables a pinned group that does not fit. */
void perf_group_hw_reject(struct perf_group *group);
/* Brings an event's mapped page up to date, or takes @node out of its tree. */
void perf_group_hw_refresh(struct perf_group_node *node);
/* Returns NULL for the root. */
struct perf_cgroup *perf_group_cgroup_parent(struct perf_cgroup *cgroup);
/* Is @cgroup @ancestor, or below it? */
bool perf_group_cgroup_within(struct perf_cgroup *cgroup, struct perf_cgroup *ancestor);

#endif /* _KERNEL_EVENTS_GROUPS_POLICY_H */
