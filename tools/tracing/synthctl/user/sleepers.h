/* SPDX-License-Identifier: GPL-2.0 */
/* For a census, finds the stack that each task had at its last switch. */
#ifndef USER_SLEEPERS_H
#define USER_SLEEPERS_H

#include "user/proc.h"

struct hist_stacks;

/*
 * The first reads the stack of @thread, whose id in events is @pid. The second then reads the user
 * stacks of all that had @in_user. Call them without the reader's lock.
 */
void sleepers_read(const struct proc_thread *thread, s32 pid, bool in_user);
void sleepers_walk(void);

/*
 * These need the lock, and all records so far. The first fills in the number of frames and the
 * frames, unless the stack was not read; it needs HIST_DEEP_WORDS of room. The second gives the id
 * of the user stack, and the third ends the census.
 */
void sleepers_stack(s32 pid, unsigned long *stack);
u64 sleepers_user_stack(s32 pid, struct hist_stacks *stacks);
void sleepers_forget(void);

#endif /* USER_SLEEPERS_H */
