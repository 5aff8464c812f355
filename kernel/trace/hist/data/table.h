/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A hash table to which any context can add rows without waiting. No row is ever removed.
 *
 * The rows lie in one array, and each starts with its key. A separate index maps a hash to
 * the number of a row. A new row is filled in first and then published by one cmpxchg in the
 * index, so a lookup needs no atomic operation. The index is never more than a quarter full,
 * so even in a full table a miss is about as quick as a hit.
 */
#ifndef _HIST_TABLE_H
#define _HIST_TABLE_H

#include <linux/atomic.h>

#include "key.h"

/**
 * struct hist_table - rows that are found by their key
 * @index: row numbers, searched by linear probing. 0 marks an empty place.
 * @rows: the rows. They are numbered from 1, and hold zeroes until they are used. Row
 *	@limit + 1 exists too, but is never handed out: it is the row of :other.
 * @mask: the number of places in @index, less one
 * @row_bytes: the size of a row
 * @limit: how many rows the table can hold
 * @used: how many rows have been handed out
 * @spare: a row to hand out again, or 0. When two contexts add the same key at once, the
 *	loser leaves its row here.
 */
struct hist_table {
	u32 *index;
	u64 *rows;
	size_t mask, row_bytes;
	u32 limit;
	atomic_t used, spare;
};

static __always_inline u64 *hist_table_row(const struct hist_table *table, u32 row)
{
	return (void *)table->rows + row * table->row_bytes;
}

/* Returns whether the place that the hash selects, or the next, leads to the @row of @key. */
static __always_inline bool hist_table_glance(const struct hist_table *table, struct hist_key key,
					      u32 *row)
{
	/* As below, these are dependent loads. */
	*row = READ_ONCE(table->index[key.hash & table->mask]);
	if (unlikely(!*row))
		return false;
	if (likely(hist_key_is(key, hist_table_row(table, *row))))
		return true;
	/* The first try is to hold nothing in the CPU's registers for the second. */
	barrier();
	*row = READ_ONCE(table->index[(key.hash + 1) & table->mask]);
	return *row && hist_key_is(key, hist_table_row(table, *row));
}

/* Returns the number of the row that has @key, or 0 if there is none. */
static __always_inline u32 hist_table_find(const struct hist_table *table, struct hist_key key)
{
	for (u32 at = key.hash;; at++) {
		/*
		 * The reads of the row depend on this load for their address, which orders
		 * them. Pairs with the cmpxchg in hist_table_add().
		 */
		u32 row = READ_ONCE(table->index[at & table->mask]);

		if (!row || hist_key_equals(key, hist_table_row(table, row)))
			return row;
	}
}

/* Does the same for a short key, in a table whose @row_words is a constant. */
static __always_inline u32 hist_table_find_short(const struct hist_table *table,
						 struct hist_key key, size_t row_words)
{
	for (size_t at = key.hash;; at++) {
		u32 row = READ_ONCE(table->index[at & table->mask]);

		if (unlikely(!row) || likely(hist_key_is(key, table->rows + row * row_words)))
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
void hist_table_reset(struct hist_table *table);
u32 hist_table_add(struct hist_table *table, struct hist_key key, unsigned int words);

#endif /* _HIST_TABLE_H */
