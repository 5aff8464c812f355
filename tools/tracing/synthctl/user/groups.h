/* SPDX-License-Identifier: GPL-2.0 */
/* The tree of cgroup2 groups, and which task is in which. */
#ifndef USER_GROUPS_H
#define USER_GROUPS_H

#include "user/tasks.h"

#define ROOT_GROUP 1

/* Returns 0, or -1 with the cause in last_error(). */
int groups_start(void);
void groups_stop(void);

/* Reads the tree and the groups' members from the file system. */
void groups_scan(void);

/* Finds the group of a new task that clone3() has put elsewhere than in its creator's. */
void groups_place_clone(struct task *task);

/* If set, this is called before a task changes its group. */
extern void (*groups_on_move)(struct task *task, u64 time);

bool group_is_known(u64 id);
/* Returns 0 for the root, and for a group that is not known. */
u64 group_parent(u64 id);
bool group_is_within(u64 id, u64 ancestor);

#endif /* USER_GROUPS_H */
