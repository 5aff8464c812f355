/* SPDX-License-Identifier: GPL-2.0 */
/* Recipes: how two events make a latency. */
#ifndef PLAN_RECIPE_H
#define PLAN_RECIPE_H

#include "plan/measure.h"

#define MAX_STARTS	3
#define BOTH_LOSSES	(LOSS(LOST_UNMATCHED) | LOSS(LOST_OVERWRITTEN))

/**
 * struct edge - an event's part in a recipe
 * @event: SYSTEM:NAME; NULL if the recipe has no such part
 * @key: the fields that tell which start an end belongs to
 * @filter: may be NULL
 * @time: the field that holds the time in nanoseconds; NULL for the event's own time
 */
struct edge {
	const char *event;
	const char *key;
	const char *filter;
	const char *time;
};

enum subject {
	OF_KEY_TASK,	/* the key is a thread, which the sample is about */
	OF_STARTER,	/* a sample belongs to the thread in which it started */
	OF_NO_TASK,
};

/**
 * struct recipe - one kind of latency
 * @name: as typed
 * @summary: for lists and help
 * @starts: any of these starts the clock
 * @cancel: takes a start back
 * @end: stops the clock
 * @subject: what a target selects
 * @ignores_command: COMMAND is not the target, and only sets the time
 * @task_at_start: see &struct scope
 * @restarts: a start that a filter or a target leaves out still ends the one before
 * @columns: see &struct scope
 * @by: the keys of its rows, unless --by gives others
 * @context: the columns that describe a worst case
 * @losses: LOSS() of LOST_UNMATCHED and LOST_OVERWRITTEN, unless they are normal
 * @stock_rows: the size of stock's pairing tables, if not that for tasks
 */
struct recipe {
	const char *name;
	const char *summary;
	struct edge starts[MAX_STARTS];
	struct edge cancel;
	struct edge end;
	enum subject subject;
	bool ignores_command;
	bool task_at_start;
	bool restarts;
	const struct column_source *columns;
	const char *by;
	const char *context;
	unsigned int losses;
	unsigned int stock_rows;
};

/* Ends with one that has no name. */
extern const struct recipe recipes[];

/* pairing.c */
void pairing_plan(struct measurement *m, const struct recipe *recipe);

/* samples.c */
void samples_plan(struct measurement *m);

#endif /* PLAN_RECIPE_H */
