/* SPDX-License-Identifier: GPL-2.0 */
/* Facets: what can be said about a sample, such as its task, its CPU or its device. */
#ifndef PLAN_FACET_H
#define PLAN_FACET_H

#include "result/result.h"
#include "system/names.h"
#include "tracefs/event.h"

/* Of a hist trigger. */
#define MAX_KEYS	3
#define MAX_VALUES	8
#define MAX_FACETS	8

enum side {
	AT_END,
	AT_START,
};

/**
 * struct facet - a column of a result, and where it comes from
 * @name: of the column
 * @source: the name of the event's field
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
struct facet {
	const char *name;
	const char *source;
	enum side side;
	enum naming naming;
	bool labelled;
	unsigned int flags;
	const char *modifier;
	struct field field;
	const char *slot;
};

struct facets {
	struct facet at[MAX_FACETS];
	size_t nr;
};

/**
 * struct scope - where the name of a facet is looked up
 * @title: for messages
 * @named: a recipe's own facets, ending with one that has no name; may be NULL
 * @start: NULL if there is one event only
 * @end: the event that completes a sample
 * @task: the field of @end with the thread that it is about; NULL for the current one
 * @task_at_start: the current thread that matters is that of @start
 */
struct scope {
	const char *title;
	const struct facet *named;
	const struct event *start;
	const struct event *end;
	const char *task;
	bool task_at_start;
};

const struct facet *facet_named(const struct scope *scope, const char *name);
struct facet facet_find(const struct scope *scope, const char *spec);
bool facet_is_looked_up(const struct facet *facet);
bool facet_is_execname(const struct facet *facet);
const char *facet_key(const struct facet *facet);
void facet_cell(const struct facet *facet, struct cell from, struct cell *owner);

#endif /* PLAN_FACET_H */
