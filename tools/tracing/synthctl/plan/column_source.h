/* SPDX-License-Identifier: GPL-2.0 */
/* Columns: what can be said about a sample, such as its task, its CPU or its device. */
#ifndef PLAN_COLUMN_SOURCE_H
#define PLAN_COLUMN_SOURCE_H

#include "result/result.h"
#include "system/names.h"
#include "tracefs/event.h"

/* Of a hist trigger. */
#define MAX_KEYS	3
#define MAX_VALUES	8
#define MAX_SOURCES	8

enum side {
	AT_END,
	AT_START,
};

/**
 * struct column_source - a column of a result, and where it comes from
 * @name: of the column
 * @field_name: the name of the event's field
 * @side: which event of a pair has it
 * @naming: how its numbers become text
 * @labelled: that text goes beside the number and not in its place
 * @flags: COLUMN_*
 * @modifier: such as "log2"; may be NULL
 * @field: the source's type
 * @slot: its name in the event that carries the histogram
 *
 * A recipe sets the first four.
 */
struct column_source {
	const char *name;
	const char *field_name;
	enum side side;
	enum naming naming;
	bool labelled;
	unsigned int flags;
	const char *modifier;
	struct field field;
	const char *slot;
};

struct column_sources {
	struct column_source at[MAX_SOURCES];
	size_t nr;
};

/**
 * struct scope - where the name of a column is looked up
 * @title: for messages
 * @named: a recipe's own columns, ending with one that has no name; may be NULL
 * @start: NULL if there is one event only
 * @end: the event that completes a sample
 * @task: the field of @end with the thread that it is about; NULL for the current one
 * @task_at_start: the current thread that matters is that of @start
 */
struct scope {
	const char *title;
	const struct column_source *named;
	const struct event *start;
	const struct event *end;
	const char *task;
	bool task_at_start;
};

const struct column_source *source_named(const struct scope *scope, const char *name);
struct column_source source_find(const struct scope *scope, const char *spec);
bool source_is_looked_up(const struct column_source *source);
bool source_is_execname(const struct column_source *source);
const char *source_key(const struct column_source *source);
void source_cell(const struct column_source *source, struct cell from, struct cell *owner);

#endif /* PLAN_COLUMN_SOURCE_H */
