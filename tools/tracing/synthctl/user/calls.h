/* SPDX-License-Identifier: GPL-2.0 */
/* Follows what a task is in the middle of: a system call, a futex's wait, a stall for memory. */
#ifndef USER_CALLS_H
#define USER_CALLS_H

#include "user/proc.h"

/* Every system call is recorded only with @needs_numbers. A kernel may lack any of the events. */
void calls_start(bool needs_numbers);

/* Reads the call of @thread, whose id in events is @pid. It needs the reader's lock. */
void calls_read(const struct proc_thread *thread, s32 pid);

/* For a gap, in which the call of @task may have ended. */
void calls_forget(struct task *task);

#endif /* USER_CALLS_H */
