/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Says where a histogram keeps what in memory. All sizes and offsets are in 64-bit words.
 *
 * A row of the table holds, in this order:
 *
 *   the key       in its packed form
 *   a label       the name of a task, if a key has .execname
 *   trackers      a word for each action, used by onmax() and onchange()
 *   cells         the counters that events update; the first is the row's count
 *
 * spec/layout.c works out the layout when a histogram is made, and it never changes.
 */
#ifndef _HIST_LAYOUT_H
#define _HIST_LAYOUT_H

#include "key.h"

/* A label is the name of the task that made the row. */
#define HIST_LABEL_WORDS 2

/* An aggregate is one running statistic of a value. Its kind says how it uses cells. */
enum hist_aggregate_kind {
	/*
	 * A count for each log-linear bucket, for quantiles and .dist. These are not in the
	 * row's cells, but in one of the tally's sketches.
	 */
	HIST_SKETCH,
	/* A sum in one cell. It wraps on overflow. */
	HIST_SUM,
	/*
	 * A minimum or maximum. Its cell holds the greatest value ^ flip so far. The flip
	 * maps each order onto that of unsigned numbers, so the cell can start at 0.
	 */
	HIST_EXTREME,
	/* A 128-bit sum in two cells, for a mean. Negative values have two more cells. */
	HIST_WIDE_SUM,
};

#define HIST_MAX_CELLS	(1 + 4 * HIST_MAX_VALUES)

/**
 * struct hist_aggregate - one statistic that each event updates
 * @kind: what it computes
 * @value: the index, among the histogram's values, of the value that it measures
 * @cell: the index of its first cell or, for a %HIST_SKETCH, the number of its sketch
 * @is_signed: whether the value is signed
 * @flip: for a %HIST_EXTREME, the bits to invert before values are compared
 */
struct hist_aggregate {
	enum hist_aggregate_kind kind;
	u8 value, cell;
	bool is_signed;
	u64 flip;
};

/**
 * struct hist_column - the aggregates from which a reader works out one value of a row
 * @main: the sum, extreme or sketch of the value
 * @least: the minimum of the same value if the histogram keeps it anyway, or NULL. A
 *	quantile is an estimate, and is never shown as less than this.
 * @most: likewise the maximum, which a quantile never exceeds
 *
 * Columns may share an aggregate: lat.p50 and lat.p99 need only one sketch.
 */
struct hist_column {
	const struct hist_aggregate *main, *least, *most;
};

/**
 * struct hist_renewal - what a start does to an unread one with its key, under first()
 * @is_partial: the trigger has that clause. Otherwise the new start replaces the old one.
 * @nr: how many variables the clause leaves out. The new start replaces only those.
 * @at: the offset of each in the payload
 * @words: the size of each
 */
struct hist_renewal {
	bool is_partial;
	u8 nr;
	u16 at[HIST_MAX_VARS], words[HIST_MAX_VARS];
};

/**
 * struct hist_layout - the sizes and offsets of one histogram
 * @rows: how many rows the table can hold at first. With :norows it is 1, and stays empty.
 * @slots: how many starts the pairing store can hold, or 0 if there is no store
 * @other: whether :other asks for an extra row
 * @shape: the layout of a key
 * @key_at: the offset of each of the key's fields in the flat form
 * @labelled: whether a label follows the key in a row
 * @nested: whether the starts of one key form a stack, as nest.h describes
 * @trackers_at: the offset of the trackers in a row. Action i has word i of them, and they
 *	end with the last action that has onmax() or onchange().
 * @cells_at: the offset of the cells in a row. All CPUs share these.
 * @nr_cells: the number of cells
 * @nr_sketches: how many of @aggregates are sketches
 * @nr_aggregates: how many of @aggregates are in use
 * @aggregates: what each event updates. They are in the order of their kinds, and so are
 *	their cells.
 * @columns: one for each of the histogram's values
 * @var_at: the offset of each variable in the payload, which is what the pairing store keeps
 *	of a start besides its key
 * @payload_words: the size of the payload
 * @payload_tail: the size of a long string that ends the payload, or 0. Only as much of it is
 *	copied as it uses.
 * @renewal: for first()
 * @saved_words: the size of all the fields that save() keeps
 */
struct hist_layout {
	u32 rows, slots;
	bool other;
	struct hist_shape shape;
	u16 key_at[HIST_MAX_ROW_KEYS];
	bool labelled, nested;
	u16 trackers_at, cells_at, nr_cells;
	u16 nr_sketches, nr_aggregates;
	struct hist_aggregate aggregates[HIST_MAX_VALUES];
	struct hist_column columns[HIST_MAX_VALUES];
	u16 var_at[HIST_MAX_VARS];
	u16 payload_words, payload_tail;
	struct hist_renewal renewal;
	u16 saved_words;
};

#endif /* _HIST_LAYOUT_H */
