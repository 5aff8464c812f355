/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A spec describes one histogram. The binder makes it from a parsed command, by resolving
 * every name and giving every expression a type.
 *
 * A spec does not change once its histogram exists. A reader's copy holds a reference to it,
 * so it may outlive both the histogram and its events. It therefore has its own copies of
 * all names.
 */
#ifndef _HIST_SPEC_H
#define _HIST_SPEC_H

#include <linux/refcount.h>

#include "../data/layout.h"
#include "../parse/syntax.h"
#include "modifier.h"

struct hist;
struct hist_function;
struct hist_site;
struct hist_trigger;
struct synth_def;

#define HIST_COMM_SIZE 16

/* The size in the type of common_user_stack. No other stack has one as large. */
#define HIST_USER_STACK_SIZE ((1 + HIST_MAX_USER_DEPTH) * sizeof(long))

/* The kinds of value that the engine handles. */
enum hist_class {
	HIST_NUMBER,
	HIST_STRING,
	/* An array of unsigned long: the number of frames, the frames, and then zeroes. */
	HIST_STACK,
};

/* Where the value of a field comes from. The first three are in the event's record. */
enum hist_origin {
	/* The value lies at a fixed offset. */
	HIST_FROM_RECORD,
	/* A locator (__data_loc) gives its length, and its offset from the record's start. */
	HIST_FROM_LOCATOR,
	/* The locator (__rel_loc) gives the offset from its own end instead. */
	HIST_FROM_RELATIVE,
	HIST_FROM_CLOCK,
	HIST_FROM_CPU,
	HIST_FROM_UNWINDER,
	HIST_FROM_USER_STACK,
	HIST_FROM_COMM,
	HIST_FROM_TGID,
	HIST_FROM_CGROUP,
	HIST_FROM_HITCOUNT,
};

/**
 * struct hist_type - the type of a field or a term
 * @name: the type as an event's format file spells it
 * @class: whether it is a number, a string or a stack
 * @size: the size in bytes. For a string it is the greatest possible size.
 * @is_signed: whether a number is signed. Other types keep what the format file says.
 */
struct hist_type {
	const char *name;
	enum hist_class class;
	unsigned int size;
	bool is_signed;
};

/**
 * struct hist_field - a field of one event, or one that all events have, such as common_cpu
 * @name: its name
 * @type: its type
 * @origin: where its value comes from
 * @offset: the offset of the value, or of its locator, in the record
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
	/* A variable that this histogram sets. */
	HIST_OWN_VAR,
	/* A variable of another histogram, which is read from that one's pairing store. */
	HIST_READ_VAR,
	HIST_OPERATION,
	HIST_CALL,
};

/**
 * struct hist_term - an expression whose names are resolved and whose type is known
 * @kind: what kind of expression it is
 * @type: the type of its value
 * @name: what it is called in a printed row and in sort=
 * @text: how it is spelled when the trigger is read back
 * @mod: its modifier
 * @width: the N of .buckets=N
 * @usecs: whether it is a time in microseconds
 * @number: the value of a %HIST_CONSTANT
 * @field: the field of a %HIST_FIELD, as it is on the event that the histogram was made for.
 *	For a variable with a modifier, it has only the type before that modifier.
 * @source: for a %HIST_READ_VAR, the index in the spec's sources of the histogram to read
 * @var: the index of the variable among those of this histogram, or of the source
 * @sign: the operator of a %HIST_OPERATION: one of "+-*" or '/'
 * @left: the first operand, or NULL for a unary minus
 * @right: the second operand
 * @function: what a %HIST_CALL calls; NULL for min() and max(), whose @sign is '<' or '>'
 * @nr_args: how many arguments it has
 * @args: those arguments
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
	const struct hist_function *function;
	unsigned int nr_args;
	const struct hist_term *args[HIST_MAX_ARGS];
};

struct hist_var {
	const char *name;
	const struct hist_term *term;
};

/**
 * struct hist_source - another histogram, whose variables this one reads
 * @hist: that histogram. It is NULL for a field histogram that has yet to be made.
 * @needs: a mask of the variables that are read
 * @consumes: a mask of those that the read consumes, so that no later end gets them
 * @paired_with: for a field histogram, the source whose start must come from the same event;
 *	or NULL
 * @site: for a field histogram, the event that has the field; otherwise NULL
 * @field: the name of that field
 * @keys_from: the trigger on @site whose keys, size and filter the field histogram takes
 *
 * An action may pass on a field of the event that onmatch() names, which is long gone when
 * the action runs. So the engine adds a field histogram to that event, whose only variable
 * is the field, and reads it like any other source.
 *
 * @site and @keys_from are valid only while the command runs.
 */
struct hist_source {
	struct hist *hist;
	u16 needs, consumes;
	const struct hist_source *paired_with;
	struct hist_site *site;
	const char *field;
	const struct hist_trigger *keys_from;
};

/**
 * struct hist_action - a handler, such as onmax(), and the action that it runs
 * @syntax: the two as they were written
 * @subject: the variable that onmax() or onchange() tracks, or NULL for onmatch()
 * @matched: the event that onmatch() names. It is valid only while the command runs.
 * @synth: the synthetic event to emit, or NULL. We hold it until hist_unbind().
 * @params: the action's parameters. @syntax has their number.
 */
struct hist_action {
	const struct hist_action_syntax *syntax;
	const struct hist_term *subject;
	struct hist_site *matched;
	struct synth_def *synth;
	const struct hist_term **params;
};

/**
 * struct hist_sort - one field of sort=
 * @term: the key or value to sort by, or NULL for the hitcount
 * @index: the index of @term among the keys or among the values
 * @by_key: whether @term is a key
 * @descending: whether the greatest comes first
 */
struct hist_sort {
	const struct hist_term *term;
	unsigned int index;
	bool by_key, descending;
};

/**
 * struct hist_spec - the description of a histogram
 * @refs: counts the command that makes the spec, the histogram and each reader's copy
 * @pool: owns all that the spec points to, except other histograms and synthetic events
 * @syntax: the parsed command. It has the numbers of @keys, @values, @vars and @actions.
 * @text: the command as the trigger file reads it back, without the filter
 * @guards: the expressions of only() and unless()
 * @nonnegative: the expression of nonnegative(), or NULL
 * @pair_keys: with by(), the expressions that select the start
 * @keys: the expressions that select a row. Without by() they select the start as well.
 * @values: the expressions that a row sums up or keeps statistics of
 * @vars: the variables, in the order in which they were written
 * @var_order: indices in @vars, in an order in which no variable needs a later one
 * @nr_sources: how many of @sources are in use
 * @sources: the histograms whose variables this one reads, in the order of reading. They are
 *	valid only while this histogram exists.
 * @actions: the actions, in the order in which they were written
 * @save_action: the one of @actions that is save(), or NULL
 * @snapshot_action: the one of @actions that is snapshot(), or NULL
 * @nr_sorts: how many of @sorts are in use, which is at least one
 * @sorts: the order in which rows are printed
 * @timed: whether any term reads the clock
 * @usecs: whether the clock is read in microseconds. This holds for all such terms at once.
 * @layout: where the histogram keeps what in memory
 */
struct hist_spec {
	refcount_t refs;
	struct hist_pool pool;
	struct hist_syntax syntax;
	const char *text;
	const struct hist_term *guards[HIST_MAX_GUARDS];
	const struct hist_term *nonnegative;
	const struct hist_term *pair_keys[HIST_MAX_KEYS];
	const struct hist_term *keys[HIST_MAX_ROW_KEYS];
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

/* With by(), a trigger's variables are only for itself. */
static inline bool hist_keeps_starts(const struct hist_spec *spec)
{
	return spec->syntax.nr_vars && !spec->syntax.nr_pair_keys;
}

/* Returns whether each trigger that shares this histogram's name has its own expressions. */
static inline bool hist_shares_loosely(const struct hist_spec *spec)
{
	return spec->syntax.no_rows || spec->syntax.nr_pair_keys;
}

static inline bool hist_in_record(const struct hist_field *field)
{
	return field->origin <= HIST_FROM_RELATIVE;
}

/* The most frames that a stack of this type can have */
static inline unsigned int hist_stack_depth(const struct hist_type *type)
{
	return type->size == HIST_USER_STACK_SIZE ? HIST_MAX_USER_DEPTH : HIST_MAX_STACK_DEPTH;
}

struct hist_spec *hist_spec_create(void);
void hist_spec_put(struct hist_spec *spec);
int hist_spec_find_var(const struct hist_spec *spec, const char *name);

/* layout.c */
unsigned int hist_term_words(const struct hist_term *term);
bool hist_is_long_string(const struct hist_term *term);
struct hist_shape hist_shape_keys(const struct hist_term *const *keys, unsigned int count,
				  u16 *key_at);
void hist_lay_out(struct hist_spec *spec);

/* readback.c */
void hist_describe_term(struct hist_pool *pool, struct hist_term *term,
			const struct hist_node *node, enum hist_place place);
const char *hist_describe_keys(struct hist_pool *pool, const struct hist_spec *spec);
void hist_describe(struct hist_spec *spec);

/* compare.c */
bool hist_same_value(const struct hist_term *a, const struct hist_term *b);
bool hist_same_field(const struct hist_field *a, const struct hist_field *b);
bool hist_same_spec(const struct hist_spec *a, const struct hist_spec *b);
bool hist_can_share(const struct hist_spec *a, const struct hist_spec *b);

#endif /* _HIST_SPEC_H */
