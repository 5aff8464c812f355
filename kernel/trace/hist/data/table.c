// SPDX-License-Identifier: GPL-2.0
/* Makes tables, and adds rows to them. */
#include <linux/errno.h>
#include <linux/log2.h>
#include <linux/string.h>

#include "../base/memory.h"
#include "table.h"

static u32 index_size(u32 limit)
{
	return roundup_pow_of_two(4 * limit);
}

/* Row 0 is never used, and one more row follows the last. */
static u64 rows_bytes(u32 limit, u32 row_words)
{
	return (limit + 2ULL) * row_words * sizeof(u64);
}

/**
 * hist_table_bytes - the memory of a table
 * @limit: its number of rows
 * @row_words: the size of each
 *
 * Return: a number of bytes.
 */
u64 hist_table_bytes(u32 limit, u32 row_words)
{
	return index_size(limit) * sizeof(u32) + rows_bytes(limit, row_words);
}

/**
 * hist_table_init - make an empty table
 * @table: all zeroes; needs hist_table_destroy() even after a failure
 * @limit: its number of rows
 * @row_words: the size of each
 *
 * Return: 0 or -ENOMEM.
 */
int hist_table_init(struct hist_table *table, u32 limit, u32 row_words)
{
	table->mask = index_size(limit) - 1;
	table->row_bytes = row_words * sizeof(u64);
	table->limit = limit;
	table->index = hist_alloc(index_size(limit) * sizeof(u32));
	table->rows = hist_alloc(rows_bytes(limit, row_words));
	return table->index && table->rows ? 0 : -ENOMEM;
}

/**
 * hist_table_destroy - free a table's memory
 * @table: no event can reach it
 */
void hist_table_destroy(struct hist_table *table)
{
	hist_free(table->index);
	hist_free(table->rows);
}

/**
 * hist_table_reset - empty a table
 * @table: no event can reach it
 */
void hist_table_reset(struct hist_table *table)
{
	size_t row_bytes = table->row_bytes;
	u32 used = atomic_read(&table->used);

	if (!used)
		return;
	hist_zero(table->index, (table->mask + 1) * sizeof(u32));
	hist_zero(hist_table_row(table, 1), used * row_bytes);
	hist_zero(hist_table_row(table, table->limit + 1), row_bytes);
	atomic_set(&table->used, 0);
	atomic_set(&table->spare, 0);
}

static u32 take_row(struct hist_table *table)
{
	int used = atomic_read(&table->used);

	if (atomic_read(&table->spare)) {
		u32 spare = atomic_xchg(&table->spare, 0);

		if (spare)
			return spare;
	}
	do {
		if (used == table->limit)
			return 0;
	} while (!atomic_try_cmpxchg(&table->used, &used, used + 1));
	return used + 1;
}

/**
 * hist_table_add - add a key that hist_table_find() did not find
 * @table: where to
 * @key: the key
 * @words: how much of @key.words starts the row; it may go on past the key
 *
 * Context: any.
 * Return: the number of the key's row, whoever added it; or 0 if there is no room.
 */
u32 hist_table_add(struct hist_table *table, struct hist_key key, unsigned int words)
{
	u32 fresh = take_row(table);

	/* Another context may have used the last row for this very key. */
	if (!fresh)
		return hist_table_find(table, key);
	memcpy(hist_table_row(table, fresh), key.words, words * sizeof(u64));

	for (u32 at = key.hash;; at++) {
		u32 *place = &table->index[at & table->mask];
		u32 row = READ_ONCE(*place) ?: cmpxchg(place, 0, fresh);

		if (!row)
			return fresh;
		if (hist_key_equals(key, hist_table_row(table, row))) {
			/* If there is a spare already, this row stays empty, and so unseen. */
			atomic_cmpxchg(&table->spare, 0, fresh);
			return row;
		}
	}
}
