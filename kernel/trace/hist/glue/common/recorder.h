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

#include <linux/mmu_context.h>

#include "../../../../sched/sched.h"
#include "../../waits/history.h"
#include "../../waits/moves.h"
#include "../../waits/throttle.h"

struct hist_instance;

#define HIST_MOVE_SETS 4096

static_assert(sizeof_field(struct hist_holder, comm) == TASK_COMM_LEN);

/**
 * struct hist_cpu_record - what is recorded for one CPU
 * @lock: protects @history and @throttles, which other CPUs read for tasks that have
 *	moved to them. The other members are the CPU's own.
 * @next: the task that the latest switch gives the CPU to. It is NULL while this
 *	CPU is at work here, which turns away an NMI or a nested event.
 * @now: the time of that switch
 * @searched: whether @blocker has been worked out since then
 * @wait: for what length of wait
 * @blocker: the answer
 * @history: the CPU's turns
 * @throttles: its throttled groups
 * @moves: room for a search
 * @blame: likewise
 */
struct hist_cpu_record {
	arch_spinlock_t lock;
	struct task_struct *next;
	u64 now;
	bool searched;
	u64 wait;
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

static inline struct hist_move_set *hist_moves_of(struct hist_recorder *recorder,
						  const struct task_struct *task)
{
	return &recorder->sets[task->pid % HIST_MOVE_SETS];
}

#ifdef CONFIG_CFS_BANDWIDTH

/* Gives NULL if no quota applies to the task. The entity's parents lead through its groups. */
static inline struct sched_entity *hist_quota_entity(struct task_struct *task)
{
	return task->sched_class == &fair_sched_class ? &task->se : NULL;
}

/* Gives a number that no other group has ever had. */
static inline u64 hist_group_of(const struct cfs_rq *cfs_rq)
{
	return cfs_rq->tg->css.serial_nr;
}

#endif /* CONFIG_CFS_BANDWIDTH */

#endif /* _HIST_RECORDER_H */
