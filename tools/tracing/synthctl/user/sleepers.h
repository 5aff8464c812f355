/* SPDX-License-Identifier: GPL-2.0 */
/* For a census, finds the stack that each task had at its last switch. */
#ifndef USER_SLEEPERS_H
#define USER_SLEEPERS_H

#include "user/proc.h"

/* Reads the stack of @thread, whose id in events is @pid. Call it without the reader's lock. */
void sleepers_read(const struct proc_thread *thread, s32 pid);

/*
 * These need the lock, and all records so far. The first fills in the number of frames and the
 * frames, unless the stack was not read. The second ends the census.
 */
void sleepers_stack(s32 pid, unsigned long *stack);
void sleepers_forget(void);

#endif /* USER_SLEEPERS_H */
