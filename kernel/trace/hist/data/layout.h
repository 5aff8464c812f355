/* SPDX-License-Identifier: GPL-2.0 */
/* Where the parts of a histogram lie in its keys, rows and starts, in 64-bit words. */
#ifndef _HIST_LAYOUT_H
#define _HIST_LAYOUT_H

#include "key.h"

/* The name of the task that made a row */
#define HIST_LABEL_WORDS 2

/* A row's statistics are cells of 64 bits. The first is its count. */
enum hist_aggregate_kind {
	/* One cell, which wraps */
	HIST_SUM,
	/* One cell with the greatest of value ^ flip, so that it can start at 0 */
	HIST_EXTREME,
	/* Two cells for a sum of 128 bits; two more for what is below zero */
	HIST_WIDE_SUM,
	/* No cell, but counters in the table of sketches */
	HIST_SKETCH,
};

#define HIST_MAX_CELLS	(1 + 4 * HIST_MAX_VALUES)

/**
 * struct hist_aggregate - one statistic that each event updates
 * @kind: which
 * @value: the index of the value that it measures
 * @cell: its first cell; or the number of its sketch
 * @is_signed: the value is
 * @flip: of a %HIST_EXTREME
 */
struct hist_aggregate {
	enum hist_aggregate_kind kind;
	u8 value, cell;
	bool is_signed;
	u64 flip;
};

/**
 * struct hist_column - the aggregates that one value is worked out from
 * @main: its sum, extreme or sketch
 * @least: for a quantile, the minimum, if the histogram keeps that anyway; or NULL
 * @most: likewise the maximum
 */
struct hist_column {
	const struct hist_aggregate *main, *least, *most;
};

/**
 * struct hist_layout - the sizes and places
 * @rows: the size of the table
 * @shape: of a key
 * @key_at: where each key lies in the flat form
 * @labelled: a key has .execname, so a label follows the key in a row
 * @trackers_at: where a row has a word for each action, if any has onmax() or onchange()
 * @cells_at: where a row has the cells that all CPUs share
 * @nr_cells: how many
 * @nr_sketches: values with quantiles
 * @nr_aggregates: the size of @aggregates
 * @aggregates: sketches first
 * @columns: one for each value
 * @var_at: where each variable lies in a start's payload
 * @payload_words: the size of that payload
 * @saved_words: the size of the fields that save() keeps
 */
struct hist_layout {
	u32 rows;
	struct hist_shape shape;
	u16 key_at[HIST_MAX_KEYS];
	bool labelled;
	u16 trackers_at, cells_at, nr_cells;
	u16 nr_sketches, nr_aggregates;
	struct hist_aggregate aggregates[HIST_MAX_VALUES];
	struct hist_column columns[HIST_MAX_VALUES];
	u16 var_at[HIST_MAX_VARS];
	u16 payload_words, saved_words;
};

#endif /* _HIST_LAYOUT_H */
