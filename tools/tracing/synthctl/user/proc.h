/* SPDX-License-Identifier: GPL-2.0 */
/* Reads what /proc says of threads. Ids are those of /proc. Any thread may call these. */
#ifndef USER_PROC_H
#define USER_PROC_H

#include "user/tasks.h"

/**
 * struct proc_thread - what a thread's file stat says
 * @tgid: its process
 * @pid: its id
 * @parent: the parent of its process
 * @comm: its name as the kernel keeps it, which is not always what /proc shows
 * @state: as sched_switch would have it in prev_state
 * @prio: as sched_switch would have it in prev_prio
 * @cpu: where it runs or waits, or ran last
 * @is_kernels: it is a thread of the kernel or of io_uring, and makes no system call
 * @has_execed: its process has run execve since it was forked
 * @ticks: the CPU time that it has had, in the unit of times(2)
 * @born: on the monotonic clock, give or take %PROC_TICK_NS
 */
struct proc_thread {
	s32 tgid, pid, parent;
	char comm[COMM_SIZE];
	s32 state, prio;
	u32 cpu;
	bool is_kernels, has_execed;
	u64 ticks, born;
};

#define PROC_TICK_NS 10000000

/* Visits the first thread of each process before its others. */
void proc_visit(void (*visit)(const struct proc_thread *thread, void *data), void *data);

/* Reads @thread anew, of which only the ids must be set. Returns false if it has gone. */
bool proc_read_thread(struct proc_thread *thread);

/* One of the thread's files, to be freed; or NULL. */
char *proc_text(const struct proc_thread *thread, const char *file);
u32 proc_uid(const struct proc_thread *thread);
bool proc_is_compat(const struct proc_thread *thread);

/* The inode of a namespace, such as "self/ns/pid"; or 0. */
u32 proc_namespace(const char *link);

#endif /* USER_PROC_H */
