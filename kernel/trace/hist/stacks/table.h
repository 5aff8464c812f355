/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A set of stacks that only grows. An entry is filled in first, and then published by one cmpxchg
 * in an index, so any context can add one. Entries are as long as their stacks.
 */
#ifndef _HIST_STACK_TABLE_H
#define _HIST_STACK_TABLE_H

#include <linux/atomic.h>

#include "stack.h"

/* A use that comes this soon after @last is not noted, so that CPUs seldom share a write. */
#define HIST_STACK_GRAIN_NS 16000

/**
 * struct hist_stack_entry - one stack in a table
 * @id: its id
 * @first: when it was first used since the last drain, or 0 if it was not. What a user address
 *	means can change, but a stack that is all in the kernel sets this only once.
 * @last: when it was last used
 * @drained: what @first was at the last drain
 * @pid: the process of its part in user space
 * @nr_kernel: the number of its frames in the kernel
 * @nr_user: the number of words of its part in user space
 * @words: those frames, and then those words
 */
struct hist_stack_entry {
	u64 id, first, last, drained;
	u32 pid;
	u16 nr_kernel, nr_user;
	u64 words[];
};

/**
 * struct hist_stack_table - the set
 * @bytes: its size, a power of two
 * @mask: one less than the number of places in @index
 * @room: the number of words in @arena
 * @used: how many of them have been handed out
 * @refused: counts the additions for which there was no room
 * @index: each place is 0, or 1 plus the offset of an entry in @arena
 * @arena: the entries
 */
struct hist_stack_table {
	size_t bytes;
	u32 mask, room;
	atomic_t used;
	atomic64_t refused;
	u32 *index;
	u64 arena[];
};

struct hist_stack_table *hist_stack_table_create(size_t bytes);
u64 hist_stack_table_add(struct hist_stack_table *table, u64 seed, const struct hist_stack *stack);

/* Returns the entry in one place of the index, or NULL. */
static inline struct hist_stack_entry *hist_stack_table_at(struct hist_stack_table *table,
							   u32 place)
{
	/* The entry's content depends on this load. Pairs with the cmpxchg that published it. */
	u32 offset = READ_ONCE(table->index[place]);

	return offset ? (struct hist_stack_entry *)(table->arena + offset - 1) : NULL;
}

#endif /* _HIST_STACK_TABLE_H */
