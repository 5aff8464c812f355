/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Users ask for columns by name, such as comm, cpu or device. This finds the field of an
 * event that such a name stands for, and turns that field's values into the cells of a
 * result.
 */
#ifndef PLAN_COLUMN_SOURCE_H
#define PLAN_COLUMN_SOURCE_H

#include "result/result.h"
#include "system/names.h"
#include "tracefs/event.h"

/* The kernel allows a hist trigger this many keys and values. */
#define MAX_KEYS	3
#define MAX_VALUES	8
#define MAX_SOURCES	24

/* With by(), its rows can have more. The user may ask for this many. */
#define MAX_ROW_KEYS	6

/* A latency is measured between two events, and a field can come from either. */
enum side {
	AT_END,
	AT_START,
};

/**
 * struct column_source - a column of a result, and where its values come from
 * @name: the name of the column
 * @field_name: the name of the event's field that holds the values
 * @side: which event of a pair has that field
 * @naming: how the field's numbers are turned into names, if they are
 * @formula: an expression that makes the column's value from that field and the latency,
 *	which are its first and second "%s"; or NULL if the value is the field itself
 * @field: the type of the value
 * @is_dear: the formula costs so much that it is worked out only where it is needed
 * @is_optional: a worst case or a slow sample leaves the column out when it is 0
 * @labelled: the name of a number is shown beside it, instead of replacing it
 * @flags: the COLUMN_* flags of the column
 * @modifier: the trigger's modifier for the field, such as "log2", or NULL
 * @slot: the expression by which the histogram of samples gets the value
 * @variable: the variable in which a start keeps the value, or NULL if it does not
 * @labels: the names of its numbers, if they are few and fixed; or NULL
 * @with: a field of the last start, which @formula gets in place of the latency; or NULL
 * @is_caller: its field is a stack, of which only the function that asked for a lock is shown
 *
 * A recipe sets the members up to @flags and those from @labels on, but @field only with a
 * formula. source_find() fills in the rest.
 */
struct column_source {
	const char *name;
	const char *field_name;
	enum side side;
	enum naming naming;
	const char *formula;
	struct field field;
	bool is_dear;
	bool is_optional;
	bool labelled;
	unsigned int flags;
	const char *modifier;
	const char *slot;
	const char *variable;
	const struct label *labels;
	const char *with;
	bool is_caller;
};

/* The types that a formula can have. */
#define SIGNED_RESULT	{ .size = sizeof(int64_t), .is_signed = true }
#define UNSIGNED_RESULT	{ .size = sizeof(uint64_t) }
#define STACK_ID_RESULT	{ .kind = FIELD_STACK, .size = sizeof(uint64_t) }
#define COMM_RESULT	{ .kind = FIELD_STRING, .size = 16 }
#define IP_RESULT	{ .kind = FIELD_STRING, .size = 48 }

/* The type of a return value of which nobody has said whether it is an int or a long. */
#define RETURN_TYPE	"int or long"

/* A 32-bit program has its own numbers for system calls, so bit 32 tells them apart. */
#define SYSCALL_FORMULA	"syscall_nr(%s)"

struct column_sources {
	struct column_source at[MAX_SOURCES];
	size_t nr;
};

/**
 * struct scope - the places in which the name of a column is looked up
 * @title: what messages call the measurement or the event
 * @named: the columns that a recipe defines, ending with one that has no name; or NULL
 * @start: the event that starts a sample, or NULL if there is only one event
 * @end: the event that completes a sample
 * @start_task: the field of @start that holds the thread which the sample is about, or
 *	NULL if that is the current thread
 * @task_at_start: columns such as pid and comm describe the thread that was running at
 *	@start, not at @end
 */
struct scope {
	const char *title;
	const struct column_source *named;
	const struct event *start;
	const struct event *end;
	const char *start_task;
	bool task_at_start;
};

/* From now on "stack" has its frames in the rows, where a reader of the file hist finds them. */
void sources_keep_frames(void);

const struct column_source *source_named(const struct scope *scope, const char *name);
struct column_source source_find(const struct scope *scope, const char *spec);
struct column_source source_find_tested(const struct scope *scope, const char *name);
const char *source_value(const struct column_source *source, const char *field,
			 const char *latency);
bool source_is_plain(const struct column_source *source);
bool source_is_few(const struct column_source *source);
bool source_has_user_frames(const struct column_source *source);
const char *source_key(const struct column_source *source);
void source_cell(const struct column_source *source, struct cell from, struct cell *owner);

#endif /* PLAN_COLUMN_SOURCE_H */
