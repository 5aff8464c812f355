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
#define MAX_SOURCES	8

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
 * @labelled: such a name is shown beside the number, instead of replacing it
 * @flags: the COLUMN_* flags of the column
 * @modifier: the trigger's modifier for the field, such as "log2", or NULL
 * @field: the type of the field
 * @slot: the field's name in the event that carries the histogram. It can differ from
 *	@field_name when that event is a synthetic one.
 *
 * A recipe sets only the first four members, and source_find() fills in the rest.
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
 * struct scope - the places in which the name of a column is looked up
 * @title: what messages call the measurement or the event
 * @named: the columns that a recipe defines, ending with one that has no name; or NULL
 * @start: the event that starts a sample, or NULL if there is only one event
 * @end: the event that completes a sample
 * @task: the field of @end that holds the thread which the sample is about, or NULL if
 *	that is the current thread
 * @task_at_start: columns such as pid and comm describe the thread that was running at
 *	@start, not at @end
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
