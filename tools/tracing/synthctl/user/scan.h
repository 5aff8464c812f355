/* SPDX-License-Identifier: GPL-2.0 */
/* Fills the table of tasks from /proc. */
#ifndef USER_SCAN_H
#define USER_SCAN_H

/* Reads the facts of @needs, a set of enum need. It needs the reader's lock. */
void scan_tasks(unsigned int needs, bool is_first);

#endif /* USER_SCAN_H */
