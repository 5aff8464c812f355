/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The model of a result. Every reader fills one in, and every format is written from
 * one.
 *
 * A result is a table. Each row has a key, a count, and one cell for each value column.
 * A latency result is such a table with a fixed set of value columns. It is built like
 * this:
 *
 *	result = result_new_latency("wakeup");
 *	result_add_key(result, "pid", 0);
 *	for each row "from" of a histogram "hist" that was read from the kernel:
 *		row = result_row(result, &from->keys[0]);
 *		row_add_sketch(row, hist, from, "lat");
 *
 * Add all columns before the first row. The result copies every string that it is given.
 * Running out of memory ends the program through exit().
 */
#ifndef RESULT_RESULT_H
#define RESULT_RESULT_H

#include "result/dist.h"
#include "result/explanation.h"

#define RESULT_MAX_KEYS		12
#define RESULT_MAX_VALUES	32
#define RESULT_MAX_NOTES	64
/* Sums that have wrapped in the kernel give shares far above 100%. */
#define RESULT_MAX_PERCENT	1000000000000

/* How a column's numbers are shown. */
enum {
	COLUMN_HEX	= 1 << 0,
	COLUMN_LOG2	= 1 << 1,	/* ranges that JSON names by their exponent */
	COLUMN_NS	= 1 << 2,	/* a time in nanoseconds */
	COLUMN_US	= 1 << 3,	/* a time in microseconds */
	COLUMN_BYTES	= 1 << 4,
	COLUMN_TASK	= 1 << 5,	/* show the number beside its label */
	COLUMN_SYM	= 1 << 6,	/* an address, labelled with its symbol */
	COLUMN_OFFSET	= 1 << 7,	/* the same, with the offset into the symbol */
	COLUMN_SYSCALL	= 1 << 8,	/* a system call's number, labelled with its name */
	COLUMN_CHANGE	= 1 << 9,	/* a difference: has a sign, and sorts by its size */
};

/* What a value column holds, and so how two rows add up. */
enum statistic {
	STAT_SUM,
	STAT_MIN,
	STAT_MAX,
	STAT_AVG,
	STAT_QUANTILE,
	STAT_PERCENT,	/* a hist file's .percent, in hundredths */
	STAT_GRAPH,	/* a hist file's .graph, as the length of the bar */
	STAT_DIST,	/* a hist file's .dist, which is in dists and not in values */
	STAT_OTHER,
};

/**
 * struct column - a key column or a value column
 * @name: its name in tables, in options and in JSON
 * @flags: COLUMN_* flags, which say how its numbers are shown
 * @field: the field that it is a statistic of, such as "lat" for the column "lat.p99"
 * @stat: which statistic of @field it holds
 * @permille: for STAT_QUANTILE, which quantile it is, such as 990 for p99
 * @dist: the index of @field's distribution in each row's dists, or -1 if there is none
 *
 * A key column uses only @name and @flags.
 */
struct column {
	char *name;
	unsigned int flags;
	char *field;
	enum statistic stat;
	unsigned int permille;
	int dist;
};

/* The first value columns of a latency result, in order. result_add_value() adds more. */
enum {
	LATENCY_MIN,
	LATENCY_P50,
	LATENCY_P90,
	LATENCY_P99,
	LATENCY_P999,
	LATENCY_MAX,
	LATENCY_AVG,
	LATENCY_TOTAL,
};

struct saved_field {
	char *name;
	struct cell cell;
};

/*
 * The value that an onmax() or onchange() handler tracked, and the fields that it saved
 * with it. A row of a latency result has at most one, which is its worst case.
 */
struct tracked {
	struct tracked *next;
	bool onchange;
	char *variable;
	struct num value;
	struct saved_field *saved;
	size_t nr_saved;
};

/*
 * One row of a result. Do not read @values directly: row_value() works out the means and
 * the quantiles.
 *
 * The row "(other)" holds the events for which the kernel had no room. All its keys are
 * CELL_OTHER, so it is found, added up and regrouped like any row.
 */
struct row {
	uint64_t count;
	bool is_other;
	struct cell *keys;
	struct cell *values;
	struct dist *dists;
	struct tracked *tracked;
};

extern const struct cell other_key[RESULT_MAX_KEYS];

/* The reasons why an event could not be counted or paired. */
enum loss {
	LOST_DROPPED,		/* no room for the row */
	LOST_UNMATCHED,		/* an end without a start */
	LOST_OVERWRITTEN,	/* a start replaced before an end read it */
	LOST_EVICTED,		/* a start pushed out of a full pairing store */
	LOST_TOO_DEEP,		/* an emission past the nesting limit */
	LOST_NEGATIVE,		/* an end earlier than its start */
	LOST_MISSED,		/* an event that never reached the engine */
	NR_LOSSES
};

extern const char *const loss_names[NR_LOSSES];

enum result_kind {
	RESULT_HIST,		/* a histogram as the kernel gave it */
	RESULT_COUNT,
	RESULT_LATENCY,
	RESULT_DIFF,
};

/*
 * What a hist file says about the last snapshot() action: the value and the row that
 * caused it.
 */
struct snapshot {
	struct tracked tracked;
	struct cell key[RESULT_MAX_KEYS];
};

/**
 * struct result - a table, and what is known about how it was measured
 * @kind: decides the shape of the JSON and the default order of the rows
 * @name: the recipe, such as "wakeup", "pair" or "count". It is NULL for RESULT_HIST.
 * @revision: the version of the recipe, from 0. It goes up when a recipe comes to
 *	measure something else.
 * @engine: the engine that counted, such as "module"; NULL if that is not known
 * @event: what was measured, as text for the heading, or NULL
 * @trigger: for RESULT_HIST, the trigger without its [active] or [paused]
 * @paused: for RESULT_HIST, the trigger was paused
 * @regrouped: rows were added up, so they no longer follow the sort= of @trigger
 * @no_counts: the trigger had nohitcount, so the counts are unknown and each row has 0
 * @hits: for RESULT_HIST, the number of hits that the kernel reported
 * @entries: for RESULT_HIST, the number of rows that the kernel reported
 * @waiting: the number of starts that no end has read yet
 * @displaced: for RESULT_HIST, the number of starts that had been read by an end, and
 *	were then dropped because the kernel's store of starts was full
 * @lost: the number of events that could not be counted or paired, for each cause
 * @lost_known: bit N is set if the kernel counts @lost[N]. Only then does 0 mean that
 *	nothing was lost.
 * @lost_complete: every event that was lost is counted in @lost
 * @open: the waits that have not ended, in any order. Each has its age as the value, and
 *	its key as the saved fields.
 * @nr_open: the number of @open
 * @nr_open_more: how many further waits had not ended, and are not in @open
 * @interval: the number of the interval, from 1, or 0 if the run had no intervals
 * @start_ns: when measuring began, on CLOCK_REALTIME, or 0 if that is not known
 * @duration_ns: how long measuring lasted, or 0 if that is not known
 * @notes: sentences for the reader, such as what this kernel cannot promise
 * @nr_notes: the number of @notes
 * @snapshot: the snapshot that a handler took, or NULL
 * @explanation: the steps of the worst sample, or NULL
 * @keys: the key columns
 * @nr_keys: the number of @keys, which may be 0
 * @values: the value columns
 * @nr_values: the number of @values
 * @dists: describes the distributions that each row has. A latency result has one.
 * @nr_dists: the number of @dists
 * @rows: the rows, in the order in which they were added
 * @nr_rows: the number of @rows
 * @index: a hash table that finds a row by its key; private to result.c
 * @index_size: the number of slots in @index
 * @nr_indexed: how many of @rows have been entered in @index
 *
 * The strings come from malloc(), and result_free() frees them.
 */
struct result {
	enum result_kind kind;
	char *name;
	uint64_t revision;
	char *engine;
	char *event;
	char *trigger;
	bool paused;
	bool regrouped;
	bool no_counts;
	uint64_t hits;
	uint64_t entries;
	uint64_t waiting;
	uint64_t displaced;
	uint64_t lost[NR_LOSSES];
	unsigned int lost_known;
	bool lost_complete;
	struct tracked *open;
	size_t nr_open;
	uint64_t nr_open_more;
	uint64_t interval;
	uint64_t start_ns;
	uint64_t duration_ns;
	char **notes;
	size_t nr_notes;
	struct snapshot *snapshot;
	struct explanation *explanation;
	struct column keys[RESULT_MAX_KEYS];
	size_t nr_keys;
	struct column values[RESULT_MAX_VALUES];
	size_t nr_values;
	struct column dists[RESULT_MAX_VALUES];
	size_t nr_dists;
	struct row **rows;
	size_t nr_rows;
	struct row **index;
	size_t index_size;
	size_t nr_indexed;
};

/* result.c manages the columns and the set of rows. */
struct result *result_new(enum result_kind kind, const char *name);
struct result *result_new_latency(const char *recipe);
struct result *result_new_like(const struct result *model);
void result_free(struct result *result);
struct column *result_add_key(struct result *result, const char *name, unsigned int flags);
void result_rename_key(struct result *result, size_t key, const char *name);
struct column *result_add_value(struct result *result, const char *name, unsigned int flags);
int result_find_dist(const struct result *result, const char *field);
int result_find_key(const struct result *result, const char *name);
int result_find_value(const struct result *result, const char *name);
struct row *result_row(struct result *result, const struct cell *key);
struct row *result_append(struct result *result, const struct cell *key);
struct row *result_find(struct result *result, const struct cell *key);
struct row *result_other(struct result *result);
const struct row *result_find_other(const struct result *result);
const struct row *result_first_row(const struct result *result);
struct tracked *result_add_open(struct result *result, uint64_t age);
const struct tracked *result_longest_open(const struct result *result);
void result_clear_open(struct result *result);
bool result_add_note(struct result *result, const char *note);
void result_lose(struct result *result, enum loss cause, uint64_t count);

/*
 * Returns the other spelling of a value's name, such as "n.max#2" for "n#2.max", or NULL
 * if it has none. The caller frees the string.
 */
char *value_alias(const char *name);

/* row.c works on one row at a time. */
int result_find_stat(const struct result *result, const char *field, enum statistic stat);
struct row *row_new(const struct result *result, const struct cell *key);
void row_free(const struct result *result, struct row *row);
struct cell row_value(const struct result *result, const struct row *row, size_t column);
void row_merge(const struct result *result, struct row *row, const struct row *other);
struct tracked *row_track(struct row *row, const char *variable, struct num value);
void tracked_save(struct tracked *tracked, const char *name, struct cell cell);
void tracked_clear(struct tracked *tracked);
void tracked_copy(struct tracked *tracked, const struct tracked *from);

/* latency.c fills in the rows of a latency result. */
void row_add_sketch(struct row *row, const struct result *hist, const struct row *from,
		    const char *field);
struct tracked *row_offer_worst(struct row *row, uint64_t ns);

/* combine.c adds up and regroups results that have the same columns. */
bool result_same_shape(const struct result *a, const struct result *b);
void result_merge(struct result *total, const struct result *other);
struct result *result_copy(const struct result *result);
struct result *result_regroup(const struct result *result, const size_t *keys, size_t nr_keys);

/* Returns the names of the keys with @separator between them. The caller frees the string. */
char *result_key_names(const struct result *result, const char *separator);

#endif /* RESULT_RESULT_H */
