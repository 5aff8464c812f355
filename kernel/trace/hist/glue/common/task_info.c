// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the task behind an id.
 *
 * An exiting task gives up its ids before it leaves the CPU for the last time. In between
 * it can be preempted and be chosen again, so events still name it. Therefore each task
 * leaves a copy of its facts in a table when it begins to exit, for as long as any trigger
 * asks about tasks. The copy stays until another exit needs its slot.
 */
#include <linux/mm.h>
#include <linux/pid_namespace.h>
#include <linux/sched/task.h>
#include <linux/vmalloc.h>
#include <trace/events/sched.h>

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
static DEFINE_PER_CPU(char [TASK_COMM_LEN], idle_names);

DEFINE_PER_CPU(const struct hist_stand_in *, hist_stand_ins);
struct task_struct *hist_recent_tasks[HIST_RECENT_TASKS];

/**
 * hist_task_copy_comm - copy a task's name, which may be changing or have been
 * @to: gets TASK_COMM_LEN bytes, padded with NULs
 * @comm: the name
 */
void hist_task_copy_comm(char *to, const char *comm)
{
	size_t length;

	memcpy(to, comm, TASK_COMM_LEN);
	length = strnlen(to, TASK_COMM_LEN - 1);
	memset(to + length, 0, TASK_COMM_LEN - length);
}

/**
 * hist_task_copy_nested - copy a task's ids in the pid namespaces below the initial one
 * @info: the result
 * @pid: the task's
 */
void hist_task_copy_nested(struct hist_task_info *info, const struct pid *pid)
{
	info->nr_nested = min_t(unsigned int, pid->level, HIST_TASK_NS_LEVELS);
	for (unsigned int i = 0; i < info->nr_nested; i++) {
		info->nested[i].ns = pid->numbers[i + 1].ns->ns.inum;
		info->nested[i].pid = pid->numbers[i + 1].nr;
	}
}

static void forget_recent(pid_t pid)
{
	WRITE_ONCE(hist_recent_tasks[(u32)pid % HIST_RECENT_TASKS], NULL);
}

static void forget_old_id(void *unused, struct task_struct *task, pid_t old_pid,
			  struct linux_binprm *program)
{
	forget_recent(old_pid);
}

/* If an exec fails after it has changed the task's id, a signal ends it, and no event tells. */
static void forget_all_ids(const struct task_struct *task)
{
	forget_recent(task->pid);
	if (!(task->flags & PF_SIGNALED) || task->pid != task->tgid)
		return;
	for (unsigned int i = 0; i < HIST_RECENT_TASKS; i++) {
		if (READ_ONCE(hist_recent_tasks[i]) == task)
			forget_recent(i);
	}
}

static void remember_exit(void *table, struct task_struct *task)
{
	struct exit_slot *slot = (struct exit_slot *)table + task->pid % EXIT_SLOTS;

	forget_all_ids(task);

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
	HIST_FOLLOWER(sched_process_exec, forget_old_id, TRACEPOINT_DEFAULT_PRIO),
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
 * hist_task_search - find_task_by_pid_ns(), less its demand for rcu_read_lock()
 * @nr: an id in the initial namespace
 *
 * Context: any, with preemption off.
 * Return: the task, or NULL if none has that id any more.
 */
struct task_struct *hist_task_search(s64 nr)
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
		if (IS_ENABLED(CONFIG_SMP))
			scnprintf(per_cpu(idle_names, cpu), TASK_COMM_LEN, "swapper/%u", cpu);
		else
			strscpy(per_cpu(idle_names, cpu), "swapper", TASK_COMM_LEN);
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
	const struct hist_stand_in *stand_in = raw_cpu_read(hist_stand_ins);
	struct task_struct *task;

	if (stand_in && stand_in->info->pid == pid &&
	    stand_in->context == hist_task_context()) {
		*info = *stand_in->info;
		return NULL;
	}
	task = hist_task_find_live(pid);
	if (task)
		return task;
	if (pid)
		hist_task_recall(pid, info);
	else
		describe_idle_task(info);
	return NULL;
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
		exits = vzalloc(array_size(EXIT_SLOTS, sizeof(*exits)));
		if (!exits || hist_follow(followers, exits)) {
			vfree(exits);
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
	for (unsigned int i = 0; i < HIST_RECENT_TASKS; i++)
		forget_recent(i);
	hist_unfollow(followers, exits);
	for (unsigned int i = 0; i < EXIT_SLOTS; i++)
		hist_task_info_release(&exits[i].info);
	vfree(exits);
}
