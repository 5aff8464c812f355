/* SPDX-License-Identifier: GPL-2.0 */
/* Follows each task's effective user. */
#ifndef USER_UIDS_H
#define USER_UIDS_H

/* Returns 0, or -1 with the cause in last_error(). */
int uids_start(void);

#endif /* USER_UIDS_H */
