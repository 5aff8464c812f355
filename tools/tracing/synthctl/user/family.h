/* SPDX-License-Identifier: GPL-2.0 */
/* Has the kernel leave out the system calls of other tasks, where that changes no result. */
#ifndef USER_FAMILY_H
#define USER_FAMILY_H

/*
 * Call it after target_start(), and only if the scheduler's events are not being watched.
 * Returns 0, or -1 with the cause in last_error().
 */
int family_filter_start(void);

#endif /* USER_FAMILY_H */
