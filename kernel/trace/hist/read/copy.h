/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A copy of a histogram, with the shards of all CPUs merged. It is taken under the
 * lock of commands, and is sorted and printed without.
 */
#ifndef _HIST_COPY_H
#define _HIST_COPY_H

#include <linux/math64.h>

#include "../core/hist.h"

struct seq_file;

/**
 * struct hist_copy - what one trigger shows
 * @node: in the list of a site's copies
 * @spec: the histogram
 * @filter: of the trigger, or NULL
 * @paused: the trigger is
 * @hits: the events in the rows
 * @waiting: the starts that are unread
 * @lost: by enum hist_loss
 * @entries: the number of @rows
 * @rows: each is a row of the table with a flat key, and then what follows here
 * @values_at: a word for each value
 * @saved_at: whether save() has run, its value, and its fields
 * @totals: of each value over all rows
 * @maxima: likewise
 * @peak: what snapshot() saw: the value, and then a flat key with its label; or NULL
 * @memory: holds the rows
 * @pool: owns the small parts
 */
struct hist_copy {
	struct list_head node;
	struct hist_spec *spec;
	const char *filter;
	bool paused;
	u64 hits, waiting, lost[HIST_NR_LOSSES];
	u32 entries;
	u64 **rows;
	u32 values_at, saved_at;
	u64 totals[HIST_MAX_VALUES], maxima[HIST_MAX_VALUES];
	u64 *peak;
	u64 *memory;
	struct hist_pool pool;
};

static inline u64 hist_row_count(const struct hist_copy *copy, const u64 *row)
{
	return row[copy->spec->layout.cells_at];
}

/* Gives the saved fields, or NULL if there are none yet. */
static inline const u64 *hist_row_saved(const struct hist_copy *copy, const u64 *row)
{
	const u64 *saved = row + copy->saved_at;

	return copy->spec->save_action && *saved ? saved + 2 : NULL;
}

/* copy.c */
struct hist_copy *hist_copy_take(const struct hist_trigger *trigger,
				 const struct hist_tally *tally);
void hist_copy_free(struct hist_copy *copy);

/* order.c */
void hist_copy_sort(struct hist_copy *copy);

/**
 * struct hist_format - a way to print copies
 * @between: goes between two
 * @head: prints what comes before the rows
 * @row: prints the row at an index
 * @foot: prints what comes after
 */
struct hist_format {
	const char *between;
	void (*head)(struct seq_file *m, const struct hist_copy *copy);
	void (*row)(struct seq_file *m, const struct hist_copy *copy, u32 index);
	void (*foot)(struct seq_file *m, const struct hist_copy *copy);
};

extern const struct hist_format hist_text, hist_json;

void hist_print_trigger(struct seq_file *m, const struct hist_spec *spec, const char *filter,
			bool paused);
void hist_print_program(struct seq_file *m, const struct hist_trigger *trigger);

/* Gives the last number of the .buckets or .loglin row that starts at @low. */
static inline u64 hist_range_top(const struct hist_term *key, u64 low)
{
	bool is_signed = key->type.is_signed;
	u64 room = (is_signed ? S64_MAX : U64_MAX) - low, rest;

	if (key->mod == HIST_LOGLIN)
		return hist_loglin_range(hist_loglin_bucket(low, is_signed)).high;
	if (!is_signed || low != S64_MIN)
		return low + min(key->width - 1, room);
	/* The lowest bucket may be cut short. */
	div64_u64_rem(low - 1, key->width, &rest);
	return low + rest;
}

static inline const char *hist_row_label(const struct hist_spec *spec, const u64 *row, u64 pid)
{
	return pid ? (const char *)(row + spec->layout.shape.words) : "<idle>";
}

#endif /* _HIST_COPY_H */
