/* SPDX-License-Identifier: GPL-2.0 */
/* Copies of the latest records, within a limit of memory. */
#ifndef RUN_HISTORY_H
#define RUN_HISTORY_H

#include <stddef.h>

#include "record/reader.h"

struct history_block;

/* Blocks of records, the oldest first. */
struct history_list {
	struct history_block *first;
	struct history_block *last;
};

/**
 * struct history - zeroed but for @limit, it is empty
 * @limit: how many bytes @recent may take. @kept takes no more than that either.
 * @size: how many it takes
 * @recent: the latest records
 * @kept: older ones, which are kept because they lie between @from and @until
 * @from: the beginning of the time that history_keep() has asked for
 * @until: its end
 */
struct history {
	size_t limit;
	size_t size;
	struct history_list recent;
	struct history_list kept;
	uint64_t from;
	uint64_t until;
};

/* Copies @record, but not its stack. */
void history_add(struct history *history, const struct record *record);
/* Keeps what there still is of this time, and no longer what an earlier call asked for. */
void history_keep(struct history *history, uint64_t from, uint64_t until);
/* Goes through all records in the order in which they were added. */
void history_visit(const struct history *history,
		   void (*visit)(void *data, const struct record *record), void *data);
void history_clear(struct history *history);

#endif /* RUN_HISTORY_H */
