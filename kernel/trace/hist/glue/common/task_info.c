// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the task behind an id.
 *
 * An exiting task gives up its ids before it leaves the CPU for the last time. In between
 * it can be preempted and be chosen again, so events still name it. Therefore each task
 * leaves a copy of its facts in a table when it begins to exit, for as long as any trigger
 * asks about tasks. The copy stays until another exit needs its slot.
 */
#include <linux/pid_namespace.h>
#include <linux/sched/task.h>
#include <linux/slab.h>

#include "follow.h"
#include "task_info.h"

#define EXIT_SLOTS	4096
#define SLOT_BUSY	(-1)

/**
 * struct exit_slot - the last task that exited, of those whose ids map to this slot
 * @pid: its id, 0 if there was none, or SLOT_BUSY while @info changes
 * @info: its facts, which hold its cgroup
 */
struct exit_slot {
	pid_t pid;
	struct hist_task_info info;
};

static struct exit_slot *exits;
static unsigned int exits_users;
static DEFINE_MUTEX(exits_lock);
static DEFINE_PER_CPU(const struct hist_stand_in *, stand_ins);
static DEFINE_PER_CPU(char [TASK_COMM_LEN], idle_names);

/**
 * hist_task_copy_comm - copy a task's name, which may be changing
 * @comm: gets TASK_COMM_LEN bytes, padded with NULs
 * @task: the task
 */
void hist_task_copy_comm(char *comm, const struct task_struct *task)
{
	size_t length;

	memcpy(comm, task->comm, TASK_COMM_LEN);
	length = strnlen(comm, TASK_COMM_LEN - 1);
	memset(comm + length, 0, TASK_COMM_LEN - length);
}

/**
 * hist_task_info_of_current - copy the facts of the running task
 * @info: the result, which does not hold its cgroup yet
 */
void hist_task_info_of_current(struct hist_task_info *info)
{
	const struct pid *pid = READ_ONCE(current->thread_pid);
	unsigned int levels = pid ? min(pid->level, HIST_TASK_NS_LEVELS) : 0;

	*info = (struct hist_task_info){
		.pid = current->pid,
		.tgid = current->tgid,
		.uid = hist_task_uid(current),
		.cgroup = hist_task_group(current),
	};
	hist_task_copy_comm(info->comm, current);
	for (unsigned int i = 0; i < levels; i++) {
		info->nested[i].ns = pid->numbers[i + 1].ns->ns.inum;
		info->nested[i].pid = pid->numbers[i + 1].nr;
	}
}

/**
 * hist_task_info_hold - let a copy outlast the RCU section in which it was made
 * @info: the copy, which needs hist_task_info_release() from now on
 */
void hist_task_info_hold(struct hist_task_info *info)
{
#ifdef CONFIG_CGROUPS
	if (info->cgroup && !cgroup_tryget(info->cgroup))
		info->cgroup = NULL;
#endif
}

/**
 * hist_task_info_release - undo hist_task_info_hold()
 * @info: the copy. Readers that have it may use its cgroup until their RCU section ends.
 */
void hist_task_info_release(struct hist_task_info *info)
{
#ifdef CONFIG_CGROUPS
	if (info->cgroup)
		cgroup_put(info->cgroup);
#endif
}

static void remember_exit(void *table, struct task_struct *task)
{
	struct exit_slot *slot = (struct exit_slot *)table + task->pid % EXIT_SLOTS;

	guard(preempt_notrace)();
	/* The exchange is a full barrier, whose partner is smp_rmb() in hist_task_recall(). */
	if (xchg(&slot->pid, SLOT_BUSY) == SLOT_BUSY)
		return;
	hist_task_info_release(&slot->info);
	hist_task_info_of_current(&slot->info);
	hist_task_info_hold(&slot->info);
	/* Pairs with smp_load_acquire() in hist_task_recall(). */
	smp_store_release(&slot->pid, task->pid);
}

static const struct hist_follower followers[] = {
	HIST_LOOSE_FOLLOWER(sched_process_exit, remember_exit, TRACEPOINT_DEFAULT_PRIO),
	{}
};

/**
 * hist_task_recall - get the facts of a task that has begun to exit
 * @pid: its id in the initial namespace
 * @info: the result, or HIST_TASK_UNKNOWN
 *
 * Context: the caller holds hist_task_exits_get().
 */
void hist_task_recall(s64 pid, struct hist_task_info *info)
{
	const struct exit_slot *slot = exits + (u32)pid % EXIT_SLOTS;

	/* Pairs with smp_store_release() in remember_exit(). */
	if (pid > 0 && smp_load_acquire(&slot->pid) == pid) {
		/* Another exit may be overwriting it. */
		*info = data_race(slot->info);
		/* Pairs with xchg() in remember_exit(): a torn copy fails the next test. */
		smp_rmb();
		if (READ_ONCE(slot->pid) == pid)
			return;
	}
	*info = (struct hist_task_info)HIST_TASK_UNKNOWN;
}

/**
 * hist_task_find_live - find_task_by_pid_ns(), less its demand for rcu_read_lock()
 * @nr: an id in the initial namespace
 *
 * Context: any, with preemption off.
 * Return: the task, or NULL if none has that id any more.
 */
struct task_struct *hist_task_find_live(s64 nr)
{
	struct pid *pid = nr > 0 && nr < PID_MAX_LIMIT ? find_pid_ns(nr, &init_pid_ns) : NULL;

	if (!pid)
		return NULL;
	return hlist_entry_safe(rcu_dereference_raw(hlist_first_rcu(&pid->tasks[PIDTYPE_PID])),
				struct task_struct, pid_links[PIDTYPE_PID]);
}

/* A module cannot reach the idle tasks, but they differ from the first only in their names. */
static void describe_idle_task(struct hist_task_info *info)
{
	*info = (struct hist_task_info){
		.uid = GLOBAL_ROOT_UID,
		.cgroup = hist_task_group(&init_task),
	};
	memcpy(info->comm, raw_cpu_ptr(idle_names), TASK_COMM_LEN);
}

static void name_idle_tasks(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		snprintf(per_cpu(idle_names, cpu), TASK_COMM_LEN,
			 IS_ENABLED(CONFIG_SMP) ? "swapper/%u" : "swapper", cpu);
}

/**
 * hist_task_find - find the task that an event names
 * @pid: its id in the initial namespace. 0 is this CPU's idle task.
 * @info: is filled in only if the result is NULL
 *
 * Context: any, with preemption off. The caller holds hist_task_exits_get().
 * Return: the task; or NULL, and then @info has what is known of it.
 */
struct task_struct *hist_task_find(s64 pid, struct hist_task_info *info)
{
	const struct hist_stand_in *stand_in = raw_cpu_read(stand_ins);
	struct task_struct *task;

	if (stand_in && stand_in->info->pid == pid &&
	    stand_in->context == interrupt_context_level()) {
		*info = *stand_in->info;
		return NULL;
	}
	task = pid == current->pid ? current : hist_task_find_live(pid);
	if (task)
		return task;
	if (pid)
		hist_task_recall(pid, info);
	else
		describe_idle_task(info);
	return NULL;
}

/**
 * hist_task_stand_in - make hist_task_find() give a copy in place of its task
 * @stand_in: on the caller's stack
 * @info: the copy
 *
 * Context: preemption stays off until hist_task_stand_down().
 */
void hist_task_stand_in(struct hist_stand_in *stand_in, const struct hist_task_info *info)
{
	stand_in->info = info;
	stand_in->context = interrupt_context_level();
	stand_in->outer = raw_cpu_read(stand_ins);
	/* An interrupt must find it complete. */
	barrier();
	raw_cpu_write(stand_ins, stand_in);
}

/**
 * hist_task_stand_down - undo hist_task_stand_in()
 * @stand_in: as given there
 */
void hist_task_stand_down(const struct hist_stand_in *stand_in)
{
	raw_cpu_write(stand_ins, stand_in->outer);
}

/**
 * hist_task_exits_get - begin to remember the tasks that exit
 *
 * Return: 0 or -ENOMEM.
 */
int hist_task_exits_get(void)
{
	guard(mutex)(&exits_lock);
	if (!exits_users) {
		exits = kvcalloc(EXIT_SLOTS, sizeof(*exits), GFP_KERNEL);
		if (!exits || hist_follow(followers, exits)) {
			kvfree(exits);
			return -ENOMEM;
		}
		name_idle_tasks();
	}
	exits_users++;
	return 0;
}

/**
 * hist_task_exits_put - undo hist_task_exits_get()
 */
void hist_task_exits_put(void)
{
	guard(mutex)(&exits_lock);
	if (--exits_users)
		return;
	hist_unfollow(followers, exits);
	for (unsigned int i = 0; i < EXIT_SLOTS; i++)
		hist_task_info_release(&exits[i].info);
	kvfree(exits);
}
