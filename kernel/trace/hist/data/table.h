/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A hash table that only grows, and never waits. A row starts with its key. It
 * is filled in first and then published by one cmpxchg in the index, so a hit
 * needs no atomic operation. The index is at most a quarter full, which keeps a
 * miss in a full table as short as a hit.
 */
#ifndef _HIST_TABLE_H
#define _HIST_TABLE_H

#include <linux/atomic.h>

#include "key.h"

/**
 * struct hist_table - rows by key
 * @index: row numbers, by linear probing; 0 is an empty place
 * @rows: numbered from 1, and zero until they are used
 * @mask: the size of @index, less one
 * @row_words: the size of a row
 * @limit: the number of rows
 * @used: how many have been handed out
 * @spare: a row that lost the race for its key, or 0
 */
struct hist_table {
	u32 *index;
	u64 *rows;
	u32 mask, row_words, limit;
	atomic_t used, spare;
};

static __always_inline u64 *hist_table_row(const struct hist_table *table, u32 row)
{
	return table->rows + (size_t)row * table->row_words;
}

/* Gives the number of the row, or 0. */
static __always_inline u32 hist_table_find(const struct hist_table *table, struct hist_key key)
{
	for (u32 at = key.hash;; at++) {
		/* The row's address depends on this. Pairs with the cmpxchg that adds it. */
		u32 row = READ_ONCE(table->index[at & table->mask]);

		if (!row || hist_key_equals(key, hist_table_row(table, row)))
			return row;
	}
}

static __always_inline bool hist_table_is_full(const struct hist_table *table)
{
	return atomic_read(&table->used) == table->limit && !atomic_read(&table->spare);
}

u64 hist_table_bytes(u32 limit, u32 row_words);
int hist_table_init(struct hist_table *table, u32 limit, u32 row_words);
void hist_table_destroy(struct hist_table *table);
u32 hist_table_add(struct hist_table *table, struct hist_key key, unsigned int words);

#endif /* _HIST_TABLE_H */
