/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Choosing the groups that run on one PMU, and what that needs from the layer
 * below: core_driver.c in the kernel, and a model of a PMU in the host tests.
 */
#ifndef _KERNEL_EVENTS_GROUPS_CHOOSE_H
#define _KERNEL_EVENTS_GROUPS_CHOOSE_H

#include "store.h"

/* A search ends when this many groups have failed. It also retries this many misfits. */
#define PERF_POLICY_MAX_FAILURES	8

/**
 * struct perf_group_pmu - one PMU of one CPU, and who competes for it
 * @unit: What the scheduler remembers about the PMU.
 * @cpu_queue: The CPU's groups.
 * @task_queue: The running task's groups, or NULL.
 * @pmu: The PMU.
 * @cgroup: The running cgroup, or NULL if the CPU has no enabled cgroup event.
 * @now: The time, in nanoseconds.
 * @tick: The period of the multiplexing timer, in nanoseconds.
 * @cpu: The CPU.
 * @ordered: The driver has counters, and may depend on the order of its events.
 * @turn: The task's flexible groups go before the CPU's. The policy sets this.
 */
struct perf_group_pmu {
	struct perf_group_unit	*unit;
	struct perf_group_queue	*cpu_queue;
	struct perf_group_queue	*task_queue;
	struct pmu		*pmu;
	struct perf_cgroup	*cgroup;
	u64			now;
	u64			tick;
	int			cpu;
	bool			ordered;
	bool			turn;
};

/**
 * enum perf_group_rank - the classes of groups, from the highest priority down
 * @PERF_RANK_CPU_PINNED: The pinned groups of the CPU and of the running cgroups.
 * @PERF_RANK_TASK_PINNED: The task's pinned groups.
 * @PERF_RANK_FIRST_FLEXIBLE: The CPU's flexible groups, or in its turn the task's.
 * @PERF_RANK_LAST_FLEXIBLE: The flexible groups of the other of the two.
 * @PERF_RANKS: The number of ranks.
 */
enum perf_group_rank {
	PERF_RANK_CPU_PINNED,
	PERF_RANK_TASK_PINNED,
	PERF_RANK_FIRST_FLEXIBLE,
	PERF_RANK_LAST_FLEXIBLE,
	PERF_RANKS,
};

struct perf_group *__perf_group_merge(const struct perf_group_pmu *pmu, struct rb_root *tree,
				      bool task);
void perf_group_choose(struct perf_group_pmu *pmu, enum perf_group_rank from, bool at_switch);
void perf_group_adopt(struct perf_group_unit *unit, struct perf_group_queue *queue,
		      struct perf_group *group);

/*
 * Starts a merge of the pinned or the flexible groups of @queue that are enabled
 * and may count here and now. Returns NULL if there are none.
 */
static __always_inline struct perf_group *
perf_group_merge(const struct perf_group_pmu *pmu, struct perf_group_queue *queue, bool pinned)
{
	if (!queue->store || RB_EMPTY_ROOT(perf_group_tree(queue, pinned)))
		return NULL;
	return __perf_group_merge(pmu, perf_group_tree(queue, pinned), queue != pmu->cpu_queue);
}

/* Whoever takes a group's leader off the hardware calls this, be it the core itself. */
static inline void perf_group_stopped(struct perf_group *group)
{
	list_del_init(&group->link);
	list_del_init(&group->stack);
}

/* Whoever takes one of its other events off calls this. */
static inline void perf_group_member_stopped(struct perf_group *group)
{
	group->position = -1;
}

/*
 * The layer below supplies the following. They are direct calls because they are
 * made at each context switch, where an indirect call would need a retpoline.
 *
 * The first three may disable a group that they are given, but no other.
 */

/*
 * Puts a batch of groups, linked by &perf_group.next, on the hardware. Either
 * all go on and it returns true, or none. It sets their size and kind.
 */
bool perf_group_hw_add(struct perf_group_pmu *pmu, struct perf_group *batch);
/* Takes @group off the hardware, and calls perf_group_stopped(). */
void perf_group_hw_del(struct perf_group_pmu *pmu, struct perf_group *group);
/* Puts a pinned group that does not fit into the error state. */
void perf_group_hw_reject(struct perf_group *group);
/* Returns for how many nanoseconds @group, which is on the hardware, has run in all. */
u64 perf_group_hw_time(struct perf_group *group);
/* Brings an event's mapped page up to date. If it has none, takes @node out of its tree. */
void perf_group_hw_refresh(struct perf_group_node *node);
/* Returns the parent of @cgroup, or NULL for the root. */
struct perf_cgroup *perf_group_cgroup_parent(struct perf_cgroup *cgroup);

#endif /* _KERNEL_EVENTS_GROUPS_CHOOSE_H */
