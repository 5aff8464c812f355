/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The recorder keeps each CPU's turns, the throttling of groups, and the moves of waiting
 * tasks, for as long as a trigger asks for a blocker.
 *
 * The scheduler writes and reads it with interrupts off. The locks are bare ones, because
 * lockdep has events whose triggers could come back here. Only one is held at a time.
 */
#ifndef _HIST_RECORDER_H
#define _HIST_RECORDER_H

#include "../../waits/moves.h"
#include "quota.h"

struct hist_instance;

#define HIST_MOVE_SETS 4096

static_assert(sizeof_field(struct hist_holder, comm) == TASK_COMM_LEN);

/**
 * struct hist_cpu_record - what is recorded for one CPU
 * @lock: protects @running, @history and @throttles, which other CPUs use for tasks that
 *	move. The other members are the CPU's own.
 * @searched: whether @blocker has been worked out since the latest switch
 * @searching: that is being done, so an event that it causes must get no answer
 * @running: the task that the latest switch gave the CPU to, or NULL if that is not known yet
 * @now: the time of that switch
 * @wait: the length of the wait for which @blocker holds
 * @blocker: the answer
 * @history: the CPU's turns
 * @throttles: its throttled groups
 * @moves: room for a search
 * @blame: likewise
 */
struct hist_cpu_record {
	arch_spinlock_t lock;
	bool searched, searching;
	struct task_struct *running;
	u64 now, wait;
	struct hist_blocker blocker;
	struct hist_history history;
	struct hist_throttles throttles;
	struct hist_move moves[HIST_SET_MOVES];
	struct hist_blame blame;
};

struct hist_move_set {
	arch_spinlock_t lock;
	struct hist_moves moves;
};

struct hist_recorder {
	struct hist_move_set sets[HIST_MOVE_SETS];
	struct hist_cpu_record *cpus[];
};

void *hist_recorder_get(struct hist_instance *instance);
void hist_recorder_put(void *recorder);

struct hist_cpu_record *hist_record_so_far(struct hist_recorder *recorder,
					   struct task_struct *task);

/* blocker.c */
const struct hist_blame *hist_shares_get(struct hist_recorder *recorder, struct task_struct *task,
					 u64 wait);
const struct hist_blame *hist_shares_get_so_far(struct hist_recorder *recorder,
						struct task_struct *task, u64 now, u64 wait);
void hist_shares_put(struct hist_recorder *recorder);

void hist_note_throttling(unsigned int cpu, struct cgroup_subsys_state *group, u64 begin);
void hist_note_group_change(struct task_struct *task, struct cgroup_subsys_state *old_group);

static inline struct hist_move_set *hist_moves_of(struct hist_recorder *recorder,
						  const struct task_struct *task)
{
	return &recorder->sets[(u32)task->pid % HIST_MOVE_SETS];
}

/* Returns @group if a quota can apply to @task there, and otherwise NULL. */
static inline struct cgroup_subsys_state *hist_quota_group(const struct task_struct *task,
							   struct cgroup_subsys_state *group)
{
#ifdef CONFIG_CFS_BANDWIDTH
	/* Neither the root nor the group of a session has a parent, and neither has a quota. */
	if (task->prio >= MAX_RT_PRIO && group->parent)
		return group;
#endif
	return NULL;
}

/* Returns a number that no other group has ever had. */
static inline u64 hist_group_number(const struct cgroup_subsys_state *group)
{
#ifdef CONFIG_CFS_BANDWIDTH
	return group->serial_nr;
#else
	return 0;
#endif
}

/* Returns the next group above @group that can have a quota for @task, or NULL. */
static inline struct cgroup_subsys_state *hist_quota_above(const struct task_struct *task,
							   struct cgroup_subsys_state *group)
{
#ifdef CONFIG_CFS_BANDWIDTH
	return hist_quota_group(task, group->parent);
#else
	return NULL;
#endif
}

#endif /* _HIST_RECORDER_H */
