/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A histogram as the binder gives it: every name resolved, and every term with a
 * type. It does not change once the histogram exists, and a reader's snapshot
 * keeps it for longer than the histogram and its events may live.
 */
#ifndef _HIST_SPEC_H
#define _HIST_SPEC_H

#include <linux/refcount.h>

#include "../data/layout.h"
#include "../parse/syntax.h"
#include "modifier.h"

struct hist;
struct hist_trigger;
struct synth_def;
struct trace_event_file;

#define HIST_COMM_SIZE 16

enum hist_class {
	HIST_NUMBER,
	HIST_STRING,
	/* Unsigned longs: the number of frames, the frames, and zeroes */
	HIST_STACK,
};

/* Where the value of a field comes from */
enum hist_origin {
	HIST_FROM_RECORD,
	/* The record has its length and offset, from the record's start */
	HIST_FROM_LOCATOR,
	/* The same, from the locator's end */
	HIST_FROM_RELATIVE,
	HIST_FROM_CLOCK,
	HIST_FROM_CPU,
	HIST_FROM_UNWINDER,
	HIST_FROM_COMM,
	HIST_FROM_TGID,
	HIST_FROM_CGROUP,
	HIST_FROM_HITCOUNT,
};

/**
 * struct hist_type - the type of a field or a term
 * @name: as a format file has it
 * @class: number, string or stack
 * @size: in bytes; the most that it can be for a string
 * @is_signed: of a number, and what the format file says for the others
 */
struct hist_type {
	const char *name;
	enum hist_class class;
	unsigned int size;
	bool is_signed;
};

/**
 * struct hist_field - a field of one event, or of all
 * @name: its name
 * @type: its type
 * @origin: where its value comes from
 * @offset: in the record
 */
struct hist_field {
	const char *name;
	struct hist_type type;
	enum hist_origin origin;
	unsigned int offset;
};

enum hist_term_kind {
	HIST_CONSTANT,
	HIST_FIELD,
	HIST_OWN_VAR,
	HIST_READ_VAR,
	HIST_OPERATION,
};

/**
 * struct hist_term - an expression
 * @kind: which
 * @type: of its value
 * @name: what a row and sort= call it
 * @text: what is read back
 * @mod: its modifier
 * @width: of .buckets
 * @usecs: it is a time in microseconds
 * @number: of a %HIST_CONSTANT
 * @field: of a %HIST_FIELD, on the event that the histogram was made for
 * @source: of a %HIST_READ_VAR, an index in the spec's sources
 * @var: an index in the variables of the histogram, or of the source
 * @sign: of a %HIST_OPERATION: one of "+-*" or '/'
 * @left: its first operand; NULL for a unary minus
 * @right: its other operand
 */
struct hist_term {
	enum hist_term_kind kind;
	struct hist_type type;
	const char *name, *text;
	enum hist_mod mod;
	u64 width;
	bool usecs;
	u64 number;
	struct hist_field field;
	unsigned int source, var;
	char sign;
	const struct hist_term *left, *right;
};

struct hist_var {
	const char *name;
	const struct hist_term *term;
};

/**
 * struct hist_source - another histogram, whose variables this one reads
 * @hist: that histogram; NULL for a field histogram that is still to be made
 * @needs: a bit for each variable that is read
 * @consumes: those of them that are consumed
 * @paired_with: for a field histogram, the source whose starts it follows, or NULL
 * @site: for a field histogram, the event that has the field
 * @field: the name of that field
 * @keys_from: the trigger on @site whose keys, size and filter it takes
 *
 * @site and @keys_from are valid only while the command runs.
 */
struct hist_source {
	struct hist *hist;
	u16 needs, consumes;
	const struct hist_source *paired_with;
	struct trace_event_file *site;
	const char *field;
	const struct hist_trigger *keys_from;
};

/**
 * struct hist_action - a handler and its action
 * @syntax: as it was written
 * @subject: the variable of onmax() or onchange()
 * @matched: the event of onmatch(); valid only while the command runs
 * @synth: the event to emit, which is held
 * @params: as many as in @syntax
 */
struct hist_action {
	const struct hist_action_syntax *syntax;
	const struct hist_term *subject;
	struct trace_event_file *matched;
	struct synth_def *synth;
	const struct hist_term **params;
};

/**
 * struct hist_sort - one level of the order of rows
 * @term: a key or a value, or NULL for the hitcount
 * @index: of @term among the keys or the values
 * @by_key: @term is a key
 * @descending: the greatest comes first
 */
struct hist_sort {
	const struct hist_term *term;
	unsigned int index;
	bool by_key, descending;
};

/**
 * struct hist_spec - a histogram
 * @refs: the histogram and its snapshots
 * @pool: owns all that this points to, but for @sources and the synthetic events
 * @syntax: the command, which also has the number of keys, values, @vars and @actions
 * @text: the command as it is read back, without a filter
 * @keys: what makes a row
 * @values: what a row sums up
 * @vars: in the order written
 * @var_order: indices in @vars, such that none needs a later one
 * @nr_sources: the size of @sources
 * @sources: in the order in which they are read; valid while the histogram exists
 * @actions: in the order written
 * @save_action: the one of @actions that saves fields, or NULL
 * @snapshot_action: the one of @actions that takes a snapshot, or NULL
 * @nr_sorts: at least one
 * @sorts: the order of rows
 * @timed: a term reads the clock
 * @usecs: all such terms give microseconds
 * @layout: where it all lies in memory
 */
struct hist_spec {
	refcount_t refs;
	struct hist_pool pool;
	struct hist_syntax syntax;
	const char *text;
	const struct hist_term *keys[HIST_MAX_KEYS];
	const struct hist_term *values[HIST_MAX_VALUES];
	struct hist_var vars[HIST_MAX_VARS];
	u8 var_order[HIST_MAX_VARS];
	unsigned int nr_sources;
	struct hist_source sources[HIST_MAX_REFS];
	struct hist_action actions[HIST_MAX_ACTIONS];
	const struct hist_action *save_action, *snapshot_action;
	unsigned int nr_sorts;
	struct hist_sort sorts[HIST_MAX_SORTS];
	bool timed, usecs;
	struct hist_layout layout;
};

static inline const struct hist_source *hist_sources_end(const struct hist_spec *spec)
{
	return spec->sources + spec->nr_sources;
}

static inline bool hist_in_record(const struct hist_field *field)
{
	return field->origin <= HIST_FROM_RELATIVE;
}

struct hist_spec *hist_spec_create(void);
void hist_spec_put(struct hist_spec *spec);
int hist_spec_find_var(const struct hist_spec *spec, const char *name);

unsigned int hist_term_words(const struct hist_term *term);
void hist_lay_out(struct hist_spec *spec);

void hist_describe_term(struct hist_pool *pool, struct hist_term *term,
			const struct hist_node *node, enum hist_place place);
const char *hist_describe_keys(struct hist_pool *pool, const struct hist_spec *spec);
void hist_describe(struct hist_spec *spec);

bool hist_same_value(const struct hist_term *a, const struct hist_term *b);
bool hist_same_field(const struct hist_field *a, const struct hist_field *b);
bool hist_same_spec(const struct hist_spec *a, const struct hist_spec *b);

#endif /* _HIST_SPEC_H */
