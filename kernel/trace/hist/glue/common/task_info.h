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

/**
 * struct hist_task_info - the facts of a task at one moment
 * @pid: its id in the initial namespace, or -1 if the task is not known
 * @tgid: the same for its process
 * @uid: its effective user
 * @cgroup: its cgroup2 group, or NULL
 * @comm: its name, padded with NULs
 * @nested: its ids in the pid namespaces below the initial one, outermost first
 * @nested.ns: the namespace's inode number, or 0 past the task's own namespace
 * @nested.pid: the id there
 */
struct hist_task_info {
	pid_t pid, tgid;
	kuid_t uid;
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

void hist_task_copy_comm(char *comm, const struct task_struct *task);
void hist_task_info_of_current(struct hist_task_info *info);
void hist_task_info_hold(struct hist_task_info *info);
void hist_task_info_release(struct hist_task_info *info);

struct task_struct *hist_task_find_live(s64 pid);
struct task_struct *hist_task_find(s64 pid, struct hist_task_info *info);
void hist_task_recall(s64 pid, struct hist_task_info *info);

/**
 * struct hist_stand_in - facts that answer in place of their task while one event runs
 * @info: the facts
 * @context: the interrupt level of that event. An interrupt on top of it sees the real task.
 * @outer: the stand-in of the code that this event interrupted, or NULL
 */
struct hist_stand_in {
	const struct hist_task_info *info;
	unsigned char context;
	const struct hist_stand_in *outer;
};

void hist_task_stand_in(struct hist_stand_in *stand_in, const struct hist_task_info *info);
void hist_task_stand_down(const struct hist_stand_in *stand_in);

/* These two may sleep. */
int hist_task_exits_get(void);
void hist_task_exits_put(void);

#endif /* _HIST_TASK_INFO_H */
