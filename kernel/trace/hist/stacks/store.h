/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The stacks of one instance, and the file hist_stacks that shows them. All but hist_stacks_add()
 * needs the lock of commands.
 */
#ifndef _HIST_STACK_STORE_H
#define _HIST_STACK_STORE_H

#include <linux/list.h>

#include "table.h"

struct hist_instance;
struct seq_file;

/**
 * struct hist_stacks - the store of one instance
 * @table: gets the stacks. A drain may replace it, and frees the old one after hist_sync().
 * @seed: chooses the hash function
 * @instance: whose it is
 * @node: its place among all stores
 * @users: the calls and watches that use it, and the file between "start" and "stop"
 * @user_walks: how many calls of user_stack_id() are among those
 * @is_started: the file is one of the users
 * @refused: counts the additions that earlier tables had no room for
 * @was_used: how much of @table was used at the last drain
 * @old: the table that the last drain has replaced, or NULL
 */
struct hist_stacks {
	struct hist_stack_table *table;
	u64 seed;
	const struct hist_instance *instance;
	struct list_head node;
	unsigned int users, user_walks;
	bool is_started;
	u64 refused;
	u32 was_used;
	struct hist_stack_table *old;
};

#define HIST_STACKS_USAGE "Write: start, drain, or stop"

struct hist_stacks *hist_stacks_find(const struct hist_instance *instance);
struct hist_stacks *hist_stacks_get(const struct hist_instance *instance);
void hist_stacks_put(struct hist_stacks *stacks);

int hist_stacks_command(const struct hist_instance *instance, const char *text);
void hist_stacks_stop(const struct hist_instance *instance);
bool hist_stacks_are_started(const struct hist_instance *instance);

/* print.c */
void hist_stacks_show(struct seq_file *m, const struct hist_instance *instance);

/* Returns the id of @stack. It works in any context, with preemption off. */
static inline u64 hist_stacks_add(struct hist_stacks *stacks, const struct hist_stack *stack)
{
	/* The table's content depends on this load. Pairs with the release in store.c. */
	return hist_stack_table_add(READ_ONCE(stacks->table), stacks->seed, stack);
}

#endif /* _HIST_STACK_STORE_H */
