// SPDX-License-Identifier: GPL-2.0
/* Feeds the recorder from two tracepoints, and from what the home reports of CPU quotas. */
#include <linux/mm.h>
#include <linux/vmalloc.h>
#include <trace/events/sched.h>

#include "../../base/memory.h"
#include "clock.h"
#include "follow.h"
#include "recorder.h"
#include "task_info.h"

/* The lock of commands protects both. Probes and hooks read the first with preemption off. */
static struct hist_recorder __rcu *active_recorder;
static unsigned int nr_users;

static __always_inline void end_turn(struct hist_cpu_record *record,
				     const struct task_struct *task, u64 now)
{
	struct hist_turn *turn = hist_history_next(&record->history);

	memcpy(turn->holder.comm, task->comm, sizeof(turn->holder.comm));
	turn->holder.pid = task->pid;
	turn->holder.prio = task->prio;
	hist_history_end_turn(&record->history, turn, now);
}

static void record_switch(void *unused, bool preempt, struct task_struct *prev,
			  struct task_struct *next, unsigned int prev_state)
{
	struct hist_recorder *recorder = rcu_dereference_sched(active_recorder);
	struct hist_cpu_record *record;

	if (unlikely(!recorder))
		return;
	record = recorder->cpus[smp_processor_id()];
	record->now = hist_global_clock();
	record->searched = false;
	arch_spin_lock(&record->lock);
	end_turn(record, prev, record->now);
	/* An event that interrupts this must not find @next before its wait is recorded. */
	barrier();
	WRITE_ONCE(record->running, next);
	arch_spin_unlock(&record->lock);
	hist_task_remember(prev);
}

/**
 * hist_note_throttling - record that a group has been throttled on a CPU until now
 * @cpu: the CPU
 * @group: the group whose own quota is used up
 * @begin: since when, by hist_global_clock(). It may be before the first trigger was added.
 *
 * Context: interrupts are off.
 */
void hist_note_throttling(unsigned int cpu, struct cgroup_subsys_state *group, u64 begin)
{
	struct hist_recorder *recorder = rcu_dereference_sched(active_recorder);
	struct hist_cpu_record *record;
	u64 now, id = 0;

	if (!recorder)
		return;
	record = recorder->cpus[cpu];
	now = hist_global_clock();
#ifdef CONFIG_CFS_BANDWIDTH
	/* The ids of a version 1 hierarchy would name some unrelated cgroup. */
	if (group->cgroup->root == &cgrp_dfl_root)
		id = cgroup_id(group->cgroup);
#endif
	arch_spin_lock(&record->lock);
	hist_throttles_add(&record->throttles, hist_group_number(group), id, begin, now);
	arch_spin_unlock(&record->lock);
}

/* Records the throttlings that a task is about to leave behind, and gives the last group. */
static u64 note_open_throttlings(const struct task_struct *task, unsigned int cpu,
				 struct cgroup_subsys_state *group)
{
	u64 last = 0;

	for (group = hist_quota_group(task, group); group; group = hist_quota_above(task, group)) {
		u64 begin = hist_throttled_since(cpu, group);

		if (begin) {
			hist_note_throttling(cpu, group, begin);
			last = hist_group_number(group);
		}
	}
	return last;
}

/* A turn is recorded when it ends. This records it as far as it has gone, and returns the time. */
static u64 split_turn(struct hist_cpu_record *record)
{
	u64 now;

	arch_spin_lock(&record->lock);
	now = hist_global_clock();
	if (record->running)
		end_turn(record, record->running, now);
	arch_spin_unlock(&record->lock);
	return now;
}

/**
 * hist_record_so_far - bring the record of the CPU for which a task waits up to date
 * @recorder: the recorder
 * @task: the task
 *
 * Context: interrupts are off.
 * Return: that record.
 */
struct hist_cpu_record *hist_record_so_far(struct hist_recorder *recorder, struct task_struct *task)
{
	unsigned int cpu = task_cpu(task);

	note_open_throttlings(task, cpu, hist_sched_group(task));
	split_turn(recorder->cpus[cpu]);
	return recorder->cpus[cpu];
}

/* A task that moves away leaves in the middle of a turn, and its wait may be over first. */
static void record_move(struct hist_recorder *recorder, struct task_struct *task,
			struct cgroup_subsys_state *group, bool changes_group)
{
	struct hist_move_set *set = hist_moves_of(recorder, task);
	unsigned int cpu = task_cpu(task);
	struct hist_move move = {
		.throttled_group = note_open_throttlings(task, cpu, group),
		.pid = task->pid,
		.wait = task->nvcsw + task->nivcsw,
		.cpu = cpu,
		.changes_group = changes_group,
		.hold = hist_quota_hold(task),
	};

	move.time = split_turn(recorder->cpus[cpu]);
	arch_spin_lock(&set->lock);
	hist_moves_add(&set->moves, &move);
	arch_spin_unlock(&set->lock);
}

/**
 * hist_note_group_change - record that a task is moved to another group
 * @task: the task
 * @old_group: the group that it leaves
 *
 * Context: interrupts are off.
 */
void hist_note_group_change(struct task_struct *task, struct cgroup_subsys_state *old_group)
{
	struct hist_recorder *recorder = rcu_dereference_sched(active_recorder);

	if (recorder && READ_ONCE(task->on_rq) && !hist_task_on_cpu(task))
		record_move(recorder, task, old_group, true);
}

/* A task that is not queued is being woken, and has not yet waited anywhere. */
static void record_migration(void *unused, struct task_struct *task, int new_cpu)
{
	struct hist_recorder *recorder = rcu_dereference_sched(active_recorder);

	if (recorder && READ_ONCE(task->on_rq) && task_cpu(task) != new_cpu)
		record_move(recorder, task, hist_sched_group(task), false);
}

static const struct hist_follower followers[] = {
	HIST_FOLLOWER(sched_switch, record_switch, HIST_BEFORE_TRIGGERS),
	HIST_FOLLOWER(sched_migrate_task, record_migration, HIST_BEFORE_TRIGGERS),
	{}
};

static void free_recorder(struct hist_recorder *recorder)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		vfree(recorder->cpus[cpu]);
	hist_free(recorder);
}

/* kvmalloc() would round each CPU's record up to a power of two. */
static struct hist_recorder *allocate_recorder(void)
{
	struct hist_recorder *recorder = hist_alloc(struct_size(recorder, cpus, nr_cpu_ids));
	unsigned int cpu;

	if (!recorder)
		return NULL;
	for (unsigned int i = 0; i < HIST_MOVE_SETS; i++)
		recorder->sets[i].lock = (arch_spinlock_t)__ARCH_SPIN_LOCK_UNLOCKED;
	for_each_possible_cpu(cpu) {
		struct hist_cpu_record *record = NULL;

		if (hist_memory_fits_copy(sizeof(*record)))
			record = vzalloc_node(sizeof(*record), cpu_to_node(cpu));
		if (!record) {
			free_recorder(recorder);
			return NULL;
		}
		record->lock = (arch_spinlock_t)__ARCH_SPIN_LOCK_UNLOCKED;
		recorder->cpus[cpu] = record;
	}
	return recorder;
}

/* A hog may have had its CPU since before the recorder began. */
static void find_running_task(void *data)
{
	struct hist_recorder *recorder = data;
	struct hist_cpu_record *record = recorder->cpus[smp_processor_id()];

	arch_spin_lock(&record->lock);
	record->running = current;
	arch_spin_unlock(&record->lock);
}

static int start_recording(void)
{
	struct hist_recorder *recorder = allocate_recorder();
	unsigned int cpu;
	int err;

	if (!recorder)
		return -ENOMEM;
	err = hist_task_exits_get();
	if (err)
		goto free;
	err = hist_quotas_watch();
	if (err)
		goto put_exits;
	err = hist_follow(followers, NULL);
	if (err)
		goto unwatch;
	/* The probes do nothing yet, so that no turn covers the time that it took to add them. */
	for_each_possible_cpu(cpu)
		hist_history_init(&recorder->cpus[cpu]->history, hist_time_now());
	rcu_assign_pointer(active_recorder, recorder);
	on_each_cpu(find_running_task, recorder, true);
	return 0;

unwatch:
	hist_quotas_unwatch();
put_exits:
	hist_task_exits_put();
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
	hist_unfollow(followers, NULL);
	hist_quotas_unwatch();
	hist_task_exits_put();
	free_recorder(recorder);
}
