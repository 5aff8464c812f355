/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Events name a task by its id, and this finds out about the task behind one. A live task
 * is asked directly. A copy of its facts answers for a task that has exited, and for the
 * submitter of an I/O that is issued later.
 */
#ifndef _HIST_TASK_INFO_H
#define _HIST_TASK_INFO_H

#include <linux/cgroup.h>
#include <linux/cred.h>
#include <linux/sched.h>

#define HIST_TASK_NS_LEVELS 4
#define HIST_RECENT_TASKS 1024

/**
 * struct hist_task_info - the facts of a task at one moment
 * @pid: its id in the initial namespace, or -1 if the task is not known
 * @tgid: the same for its process
 * @uid: its effective user
 * @nr_nested: how many of @nested are in use
 * @cgroup: its cgroup2 group, or NULL
 * @comm: its name, for hist_task_copy_comm()
 * @nested: its ids in the pid namespaces below the initial one, outermost first
 * @nested.ns: the namespace's inode number
 * @nested.pid: the id there
 */
struct hist_task_info {
	pid_t pid, tgid;
	kuid_t uid;
	unsigned int nr_nested;
	struct cgroup *cgroup;
	char comm[TASK_COMM_LEN];
	struct {
		unsigned int ns;
		pid_t pid;
	} nested[HIST_TASK_NS_LEVELS];
};

#define HIST_TASK_UNKNOWN { .pid = -1, .tgid = -1, .uid = { -1 } }

/*
 * Everything from here to hist_task_stand_in() needs preemption off or the RCU read lock,
 * which keeps tasks, credentials and cgroups from being freed. It takes no lock of its own,
 * because the event may come from lockdep or from RCU.
 */
static inline kuid_t hist_task_uid(const struct task_struct *task)
{
	return rcu_dereference_raw(task->real_cred)->euid;
}

static inline struct cgroup *hist_task_group(const struct task_struct *task)
{
#ifdef CONFIG_CGROUPS
	return rcu_dereference_raw(task->cgroups)->dfl_cgrp;
#else
	return NULL;
#endif
}

/* During a switch this still holds for the task that leaves, and not yet for the next. */
static inline bool hist_task_on_cpu(const struct task_struct *task)
{
#ifdef CONFIG_SMP
	return READ_ONCE(task->on_cpu);
#else
	return task == current;
#endif
}

static inline u64 hist_group_id(const struct cgroup *cgroup)
{
	return cgroup ? cgroup_id(cgroup) : 0;
}

static inline bool hist_group_within(struct cgroup *cgroup, struct cgroup *ancestor)
{
#ifdef CONFIG_CGROUPS
	return cgroup && cgroup_is_descendant(cgroup, ancestor);
#else
	return false;
#endif
}

void hist_task_copy_nested(struct hist_task_info *info, const struct pid *pid);

/* Copies the facts of the running task. The copy does not hold its cgroup yet. */
static __always_inline void hist_task_info_of_current(struct hist_task_info *info)
{
	const struct task_struct *task = current;
	const struct pid *pid = READ_ONCE(task->thread_pid);

	info->pid = task->pid;
	info->tgid = task->tgid;
	info->uid = hist_task_uid(task);
	info->cgroup = hist_task_group(task);
	memcpy(info->comm, task->comm, TASK_COMM_LEN);
	info->nr_nested = 0;
	if (pid && pid->level)
		hist_task_copy_nested(info, pid);
}

/* Lets a copy outlast the RCU section in which it was made, until hist_task_info_release(). */
static __always_inline void hist_task_info_hold(struct hist_task_info *info)
{
#ifdef CONFIG_CGROUPS
	if (info->cgroup && !cgroup_tryget(info->cgroup))
		info->cgroup = NULL;
#endif
}

/* Readers that have the copy may use its cgroup until their RCU section ends. */
static __always_inline void hist_task_info_release(struct hist_task_info *info)
{
#ifdef CONFIG_CGROUPS
	if (info->cgroup)
		cgroup_put(info->cgroup);
#endif
}

void hist_task_copy_comm(char *to, const char *comm);

/*
 * Tasks that have run lately, by their ids. A task enters only itself, and takes itself out when
 * it exits, so an entry is as safe to use as the result of a search would be.
 */
extern struct task_struct *hist_recent_tasks[HIST_RECENT_TASKS];

/* @task is the current one. The caller holds hist_task_exits_get(). */
static __always_inline void hist_task_remember(struct task_struct *task)
{
	struct task_struct **slot = &hist_recent_tasks[(u32)task->pid % HIST_RECENT_TASKS];

	if (unlikely(READ_ONCE(*slot) != task) && task->pid && !(task->flags & PF_EXITING))
		WRITE_ONCE(*slot, task);
}

struct task_struct *hist_task_search(s64 pid);

/* Returns the task that has this id in the initial namespace, or NULL if none has it any more. */
static __always_inline struct task_struct *hist_task_find_live(s64 pid)
{
	struct task_struct *task = READ_ONCE(hist_recent_tasks[(u32)pid % HIST_RECENT_TASKS]);

	if (task && task->pid == pid)
		return task;
	return pid == current->pid ? current : hist_task_search(pid);
}

struct task_struct *hist_task_find(s64 pid, struct hist_task_info *info);
void hist_task_recall(s64 pid, struct hist_task_info *info);

/**
 * struct hist_stand_in - facts that answer in place of their task while one event runs
 * @info: the facts
 * @context: hist_task_context() of that event. An interrupt on top of it sees the real task.
 * @outer: the stand-in of the code that this event interrupted, or NULL
 */
struct hist_stand_in {
	const struct hist_task_info *info;
	unsigned int context;
	const struct hist_stand_in *outer;
};

DECLARE_PER_CPU(const struct hist_stand_in *, hist_stand_ins);

static __always_inline unsigned int hist_task_context(void)
{
	return preempt_count() & (NMI_MASK | HARDIRQ_MASK | SOFTIRQ_OFFSET);
}

/* Has hist_task_find() give @info in place of its task. Preemption stays off meanwhile. */
static __always_inline void hist_task_stand_in(struct hist_stand_in *stand_in,
					       const struct hist_task_info *info)
{
	stand_in->info = info;
	stand_in->context = hist_task_context();
	stand_in->outer = raw_cpu_read(hist_stand_ins);
	/* An interrupt must find it complete. */
	barrier();
	raw_cpu_write(hist_stand_ins, stand_in);
}

static __always_inline void hist_task_stand_down(const struct hist_stand_in *stand_in)
{
	raw_cpu_write(hist_stand_ins, stand_in->outer);
}

/* These two may sleep. */
int hist_task_exits_get(void);
void hist_task_exits_put(void);

#endif /* _HIST_TASK_INFO_H */
