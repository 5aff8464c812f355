/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What is known of each task at the time of the current record. Ids are those that events
 * carry, which belong to the initial pid namespace. All of this needs the reader's lock.
 */
#ifndef USER_TASKS_H
#define USER_TASKS_H

#define COMM_SIZE	16
#define TASK_BUCKETS	65536
#define NO_UID		UINT32_MAX

/* What sched_switch has in prev_state for a task's last switch, and one that it never has. */
#define STATE_GONE	48
#define STATE_ON_CPU	(-1)

/* Whether the user or the cgroup of a task puts it in the target. */
enum verdict { UNJUDGED, OUTSIDE, INSIDE };

/**
 * struct task - a thread
 * @next: the next in its bucket
 * @pid: its id
 * @tgid: that of its process, or -1 if it is not known
 * @vpid: its id in our own pid namespace, or 0. It is kept only if that is not the initial one.
 * @uid: its effective user, or %NO_UID
 * @cgroup: the id of its cgroup2 group, or 0
 * @identity: tells it from all other tasks, whatever execve does to its id
 * @comm: its name, padded with NULs; empty if it is not known
 * @is_member: it is in the target because it was named, or descends from one that was
 * @joins_at_exec: its process becomes a member by its next execve
 * @is_listed: we have written it to set_event_pid
 * @reuses_id: another task that is remembered had its id
 * @is_compat: it runs a 32-bit program
 * @execs_compat: the program that it is loading is one
 * @has_just_execed: it has not yet returned from execve
 * @moves_one_thread: it is moving a thread to a cgroup, and not a whole process
 * @verdict: an enum verdict, which is undone by a change of @tgid, @uid or @cgroup
 * @state: %STATE_ON_CPU, or the prev_state with which it is off the CPU
 * @prio: its priority
 * @cpu: where it runs or waits, or ran last
 * @switches: how often it has left a CPU
 * @stopped_at: the value of @switches after the last one that a CPU quota forced on it, or 0
 * @syscall: the system call that it is in, or -1 if there is none or it is not known
 * @futex_op: the operation of its last call of futex() that could wait
 * @futex_word: the value that this call expected
 * @has_futex: those two are known
 * @stalls: how many stalls for memory it is in
 * @thread: its state for task_time while it is followed, from malloc(); or NULL
 * @trail: its latest stretches, if those are kept; or NULL
 * @placed: when the last event told its @state; 0 if none has
 * @noticed: when it was born, or first found in /proc
 * @scanned: when its facts were last read from /proc, which is later than the records that were
 *	then still to be delivered; or 0
 * @threads: a ring through all that are known of its process
 * @gone: its place among the tasks that have exited; empty while it lives
 */
struct task {
	struct task *next;
	s32 pid, tgid, vpid;
	u32 uid;
	u64 cgroup, identity;
	char comm[COMM_SIZE];
	bool is_member, joins_at_exec, is_listed, reuses_id;
	bool is_compat, execs_compat, has_just_execed;
	bool moves_one_thread;
	u8 verdict;
	s32 state, prio;
	u32 cpu, switches, stopped_at;
	s32 syscall;
	u32 futex_op, futex_word;
	bool has_futex;
	u8 stalls;
	struct hist_thread *thread;
	struct trail *trail;
	u64 placed, noticed, scanned;
	struct list_head threads, gone;
};

extern struct task *task_buckets[TASK_BUCKETS];

static inline struct task *task_find(s64 pid)
{
	struct task *task = task_buckets[(u64)pid % TASK_BUCKETS];

	while (task && task->pid != pid)
		task = task->next;
	return task;
}

/* Returns a task of which nothing is known yet. An earlier one with that id is gone. */
struct task *task_new(s32 pid);

static inline struct task *task_get(s32 pid)
{
	struct task *task = task_find(pid);

	return likely(task) ? task : task_new(pid);
}

static inline bool task_has_exited(const struct task *task)
{
	return !list_empty(&task->gone);
}

static inline struct task *task_next_thread(const struct task *task)
{
	return list_entry(task->threads.next, struct task, threads);
}

static inline void task_set_cgroup(struct task *task, u64 cgroup)
{
	task->cgroup = cgroup;
	task->verdict = UNJUDGED;
}

static inline void task_set_uid(struct task *task, u32 uid)
{
	task->uid = uid;
	task->verdict = UNJUDGED;
}

void task_set_comm(struct task *task, const char *comm);
void task_join(struct task *task, struct task *sibling);
void task_exit(struct task *task);
void task_revive(struct task *task);

/* @visit may neither add a task nor let one exit. */
void tasks_visit(void (*visit)(struct task *task, void *data), void *data);
void tasks_forget(void);

#endif /* USER_TASKS_H */
