/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The result model, which every reader fills and every format is written from.
 *
 * A result is a table. Each row has a key, a count, and one cell per value
 * column. A latency result is the same with a fixed set of value columns:
 *
 *	result = result_new_latency("wakeup");
 *	result_add_key(result, "pid", 0);
 *	for each row "from" of a histogram "hist" that was read from the kernel:
 *		row = result_row(result, &from->keys[0]);
 *		row_add_latency(row, hist, from, "lat");
 *
 * All columns are added before the first row. Every string is copied. Running
 * out of memory ends the program through exit().
 */
#ifndef RESULT_RESULT_H
#define RESULT_RESULT_H

#include "result/dist.h"

#define RESULT_MAX_KEYS		8
#define RESULT_MAX_VALUES	32
#define RESULT_MAX_NOTES	64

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
 * struct column - a key or a value
 * @name: as users and JSON know it
 * @flags: COLUMN_*
 * @field: values only: what it is a statistic of ("lat" for "lat.p99")
 * @stat: values only
 * @permille: for STAT_QUANTILE, 990 for p99
 * @dist: index of @field's distribution in a row's dists, or -1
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
	LATENCY_MAX,
	LATENCY_AVG,
	LATENCY_TOTAL,
};

struct saved_field {
	char *name;
	struct cell cell;
};

/*
 * What an onmax() or onchange() handler kept. In a latency result a row has at
 * most one: its worst case.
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
 * Read values with row_value(), which works out the means and quantiles.
 *
 * The row "(other)" has the events for which the kernel had no room. All its keys are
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

enum loss {
	LOST_DROPPED,		/* no room for the row */
	LOST_UNMATCHED,		/* an end without a start */
	LOST_OVERWRITTEN,	/* a start replaced before an end read it */
	LOST_EVICTED,		/* a start pushed out of a full pairing store */
	LOST_TOO_DEEP,		/* an emission past the nesting limit */
	LOST_NEGATIVE,		/* an end earlier than its start */
	LOST_MISSED,		/* an event that a probe of the kernel's missed */
	NR_LOSSES
};

extern const char *const loss_names[NR_LOSSES];

enum result_kind {
	RESULT_HIST,		/* a histogram as the kernel gave it */
	RESULT_COUNT,
	RESULT_LATENCY,
	RESULT_DIFF,
};

/* A hist file's note of the snapshot that a handler took. */
struct snapshot {
	struct tracked tracked;
	struct cell key[RESULT_MAX_KEYS];
};

/**
 * struct result - a table with what is known about it
 * @kind: decides the shape of the JSON and the default order of rows
 * @name: the recipe ("wakeup", "pair", "count"); NULL for RESULT_HIST
 * @revision: of the recipe, raised when it comes to measure something else; 0 is the first
 * @event: what was measured, as text for the heading; may be NULL
 * @trigger: RESULT_HIST: the trigger, without its [active] or [paused]
 * @paused: RESULT_HIST
 * @regrouped: the rows are no longer in the order of @trigger's sort=
 * @no_counts: the text had no hit counts (nohitcount), so each row's is 0
 * @hits: RESULT_HIST: the kernel's total
 * @entries: RESULT_HIST: the kernel's total
 * @waiting: starts that no end has read yet
 * @displaced: RESULT_HIST: starts that a full store gave up after an end had read them
 * @lost: events that could not be counted or paired, by cause
 * @lost_known: bit N is set if the kernel counts @lost[N], so that 0 means none
 * @lost_complete: no event can have been lost without a count in @lost
 * @open: the waits that have not ended, in any order; the value is the age, saved the key
 * @nr_open: how many
 * @nr_open_more: how many more there were than are in @open
 * @interval: 1, 2, ... for the results of a run with intervals, otherwise 0
 * @start_ns: when measuring began, on CLOCK_REALTIME; 0 if not known
 * @duration_ns: for how long; 0 if not known
 * @notes: sentences for the reader, such as what a kernel cannot promise
 * @nr_notes: how many
 * @snapshot: NULL if none was taken
 * @keys: the key columns
 * @nr_keys: how many, possibly none
 * @values: the value columns
 * @nr_values: how many
 * @dists: the columns of each row's distributions; a latency result has one
 * @nr_dists: how many
 * @rows: in the order in which they were added
 * @nr_rows: how many
 * @index: private: hash table of @rows
 * @index_size: private
 * @nr_indexed: private
 *
 * Strings are from malloc() and are freed with the result.
 */
struct result {
	enum result_kind kind;
	char *name;
	uint64_t revision;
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

/* result.c: columns and the set of rows */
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
void result_add_note(struct result *result, const char *note);
void result_lose(struct result *result, enum loss cause, uint64_t count);

/* A name such as "n#2.max" in the other spelling, "n.max#2"; or NULL. The caller frees it. */
char *value_alias(const char *name);

/* row.c: one row */
int result_find_stat(const struct result *result, const char *field, enum statistic stat);
struct row *row_new(const struct result *result, const struct cell *key);
void row_free(const struct result *result, struct row *row);
struct cell row_value(const struct result *result, const struct row *row, size_t column);
void row_merge(const struct result *result, struct row *row, const struct row *other);
struct tracked *row_track(struct row *row, const char *variable, struct num value);
void tracked_save(struct tracked *tracked, const char *name, struct cell cell);
void tracked_clear(struct tracked *tracked);
void tracked_copy(struct tracked *tracked, const struct tracked *from);

/* latency.c: filling the rows of a latency result */
void row_add_latency(struct row *row, const struct result *hist, const struct row *from,
		     const char *field);
void row_add_sketch(struct row *row, const struct result *hist, const struct row *from,
		    const char *field);
struct tracked *row_offer_worst(struct row *row, uint64_t ns);

/* combine.c: results of the same shape, taken together */
bool result_same_shape(const struct result *a, const struct result *b);
void result_merge(struct result *total, const struct result *other);
struct result *result_since(const struct result *now, struct result *earlier);
struct result *result_copy(const struct result *result);
struct result *result_regroup(const struct result *result, const size_t *keys, size_t nr_keys);

/* The names of the keys, joined. The caller frees them. */
char *result_key_names(const struct result *result, const char *separator);

#endif /* RESULT_RESULT_H */
