/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A reader never prints from the live tables. It takes a copy of the histogram, in which the
 * shards of all CPUs are merged and the statistics are worked out. Only taking the copy
 * needs the lock of commands. Sorting and printing it do not, so a slow reader holds up no
 * command.
 */
#ifndef _HIST_COPY_H
#define _HIST_COPY_H

#include <linux/math64.h>

#include "../core/hist.h"
#include "buckets.h"
#include "json_names.h"

struct seq_file;

/**
 * struct hist_copy - what the hist file shows for one trigger
 * @node: its place in the list of the copies of one event's triggers
 * @spec: the description of the histogram, to which the copy holds a reference
 * @hist: the histogram, which is valid only under the lock of commands
 * @filter: the trigger's filter, or NULL
 * @paused: whether the trigger was paused
 * @hits: the number of events in all rows
 * @waiting: the number of starts that no end has read yet
 * @lost: the loss counters, indexed by enum hist_loss
 * @entries: the number of @rows
 * @rows: pointers to the rows. Each is laid out like a row of the table but has a flat key,
 *	and goes on with the words at @values_at and @saved_at.
 * @other: the row of :other, which has no key; or NULL if no event is in it
 * @buckets: the sketches. The word of a .dist value is the number of its row in these.
 * @names: what JSON calls the members of a row
 * @values_at: the offset in a row of the values to show, one word for each
 * @saved_at: the offset in a row of what save() kept: a word that tells whether it has run,
 *	the tracked value, and the fields
 * @totals: the sum of each value over all rows
 * @maxima: the greatest of each value over all rows
 * @peak: the value that last caused a snapshot(), followed by the flat key and the label of
 *	its row; or NULL
 * @now: for hist_waiting, the time after the starts were copied
 * @memory: the allocation that holds the rows
 * @pool: owns @filter and @peak
 *
 * The copy for hist_waiting has no @rows. Its @memory holds @entries starts, each of them a
 * flat key followed by the variables.
 */
struct hist_copy {
	struct list_head node;
	struct hist_spec *spec;
	const struct hist *hist;
	const char *filter;
	bool paused;
	u64 hits, waiting, lost[HIST_NR_LOSSES];
	u32 entries;
	u64 **rows, *other;
	struct hist_buckets buckets[HIST_MAX_VALUES];
	struct hist_json_names names;
	u32 values_at, saved_at;
	u64 totals[HIST_MAX_VALUES], maxima[HIST_MAX_VALUES];
	u64 *peak;
	u64 now;
	u64 *memory;
	struct hist_pool pool;
};

static inline u64 hist_row_count(const struct hist_copy *copy, const u64 *row)
{
	return row[copy->spec->layout.cells_at];
}

/* Returns the fields that save() kept for @row, or NULL if it has kept none. */
static inline const u64 *hist_row_saved(const struct hist_copy *copy, const u64 *row)
{
	const u64 *saved = row + copy->saved_at;

	return copy->spec->save_action && *saved ? saved + 2 : NULL;
}

/* copy.c */
struct hist_copy *hist_copy_create(const struct hist_trigger *trigger);
struct hist_copy *hist_copy_take(const struct hist_trigger *trigger,
				 const struct hist_tally *tally);
void hist_copy_free(struct hist_copy *copy);

/* waiting.c */
struct hist_copy *hist_copy_starts(const struct hist_trigger *trigger);

/* json.c */
size_t hist_json_widest(const struct hist_trigger *trigger);

/* order.c */
void hist_copy_sort(struct hist_copy *copy);

/**
 * struct hist_format - a way to print copies, such as text or JSON
 * @between: the text that separates two copies
 * @prepare: does what is needed once for a copy before it is printed, such as to sort it
 * @head: prints what comes before the rows
 * @row: prints the row at @index
 * @foot: prints what comes after the rows
 */
struct hist_format {
	const char *between;
	void (*prepare)(struct hist_copy *copy);
	void (*head)(struct seq_file *m, const struct hist_copy *copy);
	void (*row)(struct seq_file *m, const struct hist_copy *copy, u32 index);
	void (*foot)(struct seq_file *m, const struct hist_copy *copy);
};

extern const struct hist_format hist_text, hist_json, hist_waiting;

void hist_print_trigger(struct seq_file *m, const struct hist_spec *spec, const char *filter,
			bool paused);
void hist_print_program(struct seq_file *m, const struct hist_trigger *trigger);

/* Returns the highest number in the row of a .buckets or .loglin key that starts at @low. */
static inline u64 hist_range_top(const struct hist_term *key, u64 low)
{
	bool is_signed = key->type.is_signed;
	u64 room = (is_signed ? S64_MAX : U64_MAX) - low, rest;

	if (key->mod == HIST_LOGLIN)
		return hist_loglin_range(hist_loglin_bucket(low, is_signed)).high;
	if (!is_signed || low != S64_MIN)
		return low + min(key->width - 1, room);
	/* The lowest bucket starts at S64_MIN, and so may be narrower than the others. */
	div64_u64_rem(low - 1, key->width, &rest);
	return low + rest;
}

/* Returns the task name to show for the key @pid, which has .execname. */
static inline const char *hist_row_label(const struct hist_spec *spec, const u64 *row, u64 pid)
{
	return pid ? (const char *)(row + spec->layout.shape.words) : "<idle>";
}

#endif /* _HIST_COPY_H */
