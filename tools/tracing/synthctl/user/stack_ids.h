/* SPDX-License-Identifier: GPL-2.0 */
/* The ids of stacks, and the functions that give them to triggers. */
#ifndef USER_STACK_IDS_H
#define USER_STACK_IDS_H

#include <hist/glue/user/user.h>
#include <hist/stacks/store.h>

#include "record/reader.h"
#include "user/walks.h"

extern const struct hist_function stack_functions[];

/* @kernel may be NULL. A @walk that is NULL has been lost. */
u64 stack_id_in_kernel(struct hist_stacks *stacks, const unsigned long *kernel);
u64 stack_id_with(struct hist_stacks *stacks, const unsigned long *kernel, const struct walk *walk,
		  u64 time);

/* These are as user_stack_id() and full_stack_id(), for the record that is being delivered. */
u64 stack_id_in_user(struct hist_stacks *stacks, const struct record *record);
u64 stack_id_in_full(struct hist_stacks *stacks, const struct record *record,
		     const unsigned long *kernel);

#endif /* USER_STACK_IDS_H */
