// SPDX-License-Identifier: GPL-2.0
/* Feeds the recorder from two tracepoints and from the hooks in the fair scheduler. */
#include <linux/mm.h>
#include <linux/sched/clock.h>
#include <trace/events/sched.h>

#include "../../base/memory.h"
#include "../../sched_hook.h"
#include "recorder.h"

/* The lock of commands protects both. Probes and hooks read the first with preemption off. */
static struct hist_recorder __rcu *active_recorder;
static unsigned int nr_users;

static void record_switch(void *unused, bool preempt, struct task_struct *prev,
			  struct task_struct *next, unsigned int prev_state)
{
	struct hist_recorder *recorder = rcu_dereference_sched(active_recorder);
	struct hist_holder holder = { .pid = prev->pid, .prio = prev->prio };
	struct hist_cpu_record *record;

	if (unlikely(!recorder))
		return;
	record = recorder->cpus[smp_processor_id()];
	WRITE_ONCE(record->next, NULL);
	barrier();
	record->now = local_clock();
	record->searched = false;
	memcpy(holder.comm, prev->comm, sizeof(holder.comm));
	arch_spin_lock(&record->lock);
	hist_history_add(&record->history, &holder, record->now);
	arch_spin_unlock(&record->lock);
	barrier();
	WRITE_ONCE(record->next, next);
}

/*
 * A turn is recorded when it ends, but a task that moves away leaves in the middle
 * of one, and its wait may be over first. So the turn so far is recorded now.
 *
 * Context: holds the lock of the task's run queue, so the turn cannot end meanwhile.
 */
static void record_move(struct hist_recorder *recorder, struct task_struct *task,
			bool changes_group, u64 throttled_group)
{
	struct hist_move_set *set = hist_moves_of(recorder, task);
	struct hist_cpu_record *record = recorder->cpus[task_cpu(task)];
	struct task_struct *running = rcu_dereference_protected(task_rq(task)->curr, true);
	struct hist_holder holder = { .pid = running->pid, .prio = running->prio };
	struct hist_move move = {
		.time = cpu_clock(task_cpu(task)),
		.throttled_group = throttled_group,
		.pid = task->pid,
		.wait = task->nvcsw + task->nivcsw,
		.cpu = task_cpu(task),
		.changes_group = changes_group,
	};

	memcpy(holder.comm, running->comm, sizeof(holder.comm));
	arch_spin_lock(&record->lock);
	hist_history_add(&record->history, &holder, move.time);
	arch_spin_unlock(&record->lock);

	arch_spin_lock(&set->lock);
	hist_moves_add(&set->moves, &move);
	arch_spin_unlock(&set->lock);
}

#ifdef CONFIG_CFS_BANDWIDTH

/**
 * hist_note_throttling - record for how long a group has been throttled on a CPU
 * @cfs_rq: the group's queue there, whose throttled_clock is set
 *
 * The scheduler starts that clock when the queue is both throttled and not empty,
 * which may be before the first trigger was added.
 */
void hist_note_throttling(struct cfs_rq *cfs_rq)
{
	struct hist_recorder *recorder = rcu_dereference_sched(active_recorder);
	struct cgroup *cgroup = cfs_rq->tg->css.cgroup;
	struct rq *rq = rq_of(cfs_rq);
	struct hist_cpu_record *record;
	u64 now, id;

	if (!recorder)
		return;
	record = recorder->cpus[cpu_of(rq)];
	now = cpu_clock(cpu_of(rq));
	/* The ids of a version 1 hierarchy would name some unrelated cgroup. */
	id = cgroup->root == &cgrp_dfl_root ? cgroup_id(cgroup) : 0;
	arch_spin_lock(&record->lock);
	hist_throttles_add(&record->throttles, hist_group_of(cfs_rq), id,
			   cfs_rq->throttled_clock, now);
	arch_spin_unlock(&record->lock);
}

/* Records the throttlings that a task is about to leave behind, and gives the last group. */
static u64 note_open_throttlings(struct task_struct *task)
{
	u64 group = 0;

	for (struct sched_entity *se = hist_quota_entity(task); se; se = se->parent) {
		if (se->cfs_rq->throttled_clock) {
			hist_note_throttling(se->cfs_rq);
			group = hist_group_of(se->cfs_rq);
		}
	}
	return group;
}

/**
 * hist_note_group_change - record that a task is moved to another group
 * @task: whose entity still belongs to the old one
 */
void hist_note_group_change(struct task_struct *task)
{
	struct hist_recorder *recorder = rcu_dereference_sched(active_recorder);

	if (recorder && task_on_rq_queued(task) && !task_curr(task))
		record_move(recorder, task, true, note_open_throttlings(task));
}

#else

static u64 note_open_throttlings(struct task_struct *task)
{
	return 0;
}

#endif /* CONFIG_CFS_BANDWIDTH */

/* A task that is not queued is being woken, and has not yet waited anywhere. */
static void record_migration(void *unused, struct task_struct *task, int new_cpu)
{
	struct hist_recorder *recorder = rcu_dereference_sched(active_recorder);

	if (!recorder || !READ_ONCE(task->on_rq) || task_cpu(task) == new_cpu)
		return;
	note_open_throttlings(task);
	record_move(recorder, task, false, 0);
}

static void free_recorder(struct hist_recorder *recorder)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		hist_free(recorder->cpus[cpu]);
	hist_free(recorder);
}

static struct hist_recorder *allocate_recorder(void)
{
	struct hist_recorder *recorder = hist_alloc(struct_size(recorder, cpus, nr_cpu_ids));
	unsigned int cpu;

	if (!recorder)
		return NULL;
	for (unsigned int i = 0; i < HIST_MOVE_SETS; i++)
		recorder->sets[i].lock = (arch_spinlock_t)__ARCH_SPIN_LOCK_UNLOCKED;
	for_each_possible_cpu(cpu) {
		recorder->cpus[cpu] = hist_alloc(sizeof(struct hist_cpu_record));
		if (!recorder->cpus[cpu]) {
			free_recorder(recorder);
			return NULL;
		}
		recorder->cpus[cpu]->lock = (arch_spinlock_t)__ARCH_SPIN_LOCK_UNLOCKED;
	}
	return recorder;
}

static int start_recording(void)
{
	struct hist_recorder *recorder = allocate_recorder();
	unsigned int cpu;
	int err;

	if (!recorder)
		return -ENOMEM;
	/* The turn must be recorded before the triggers of the same switch ask for it. */
	err = register_trace_prio_sched_switch(record_switch, NULL, TRACEPOINT_DEFAULT_PRIO + 1);
	if (err)
		goto free;
	err = register_trace_sched_migrate_task(record_migration, NULL);
	if (err)
		goto unregister;
	/* The probes do nothing yet, so that no turn covers the time that it took to add them. */
	for_each_possible_cpu(cpu)
		hist_history_init(&recorder->cpus[cpu]->history, local_clock());
	rcu_assign_pointer(active_recorder, recorder);
	return 0;

unregister:
	unregister_trace_sched_switch(record_switch, NULL);
free:
	free_recorder(recorder);
	return err;
}

/**
 * hist_recorder_get - start recording, unless that has been done
 * @instance: not used, since all instances share the recorder
 *
 * Context: holds the lock of commands.
 * Return: the recorder, or an ERR_PTR().
 */
void *hist_recorder_get(struct hist_instance *instance)
{
	int err = nr_users ? 0 : start_recording();

	if (err)
		return ERR_PTR(err);
	nr_users++;
	return rcu_dereference_protected(active_recorder, nr_users);
}

/**
 * hist_recorder_put - stop recording if this was the last user
 * @recorder: from hist_recorder_get()
 *
 * Context: holds the lock of commands.
 */
void hist_recorder_put(void *recorder)
{
	if (--nr_users)
		return;
	RCU_INIT_POINTER(active_recorder, NULL);
	unregister_trace_sched_migrate_task(record_migration, NULL);
	unregister_trace_sched_switch(record_switch, NULL);
	tracepoint_synchronize_unregister();
	free_recorder(recorder);
}
