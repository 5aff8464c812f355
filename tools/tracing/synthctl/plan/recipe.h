/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A recipe describes one kind of latency: which events start the clock, which event
 * stops it, and how an end finds its start.
 */
#ifndef PLAN_RECIPE_H
#define PLAN_RECIPE_H

#include "plan/measure.h"

#define MAX_STARTS	3
#define BOTH_LOSSES	(LOSS(LOST_UNMATCHED) | LOSS(LOST_OVERWRITTEN))

/**
 * struct edge - the part that one event plays in a recipe
 * @event: the event as SYSTEM:NAME, or NULL if the recipe has no such part
 * @key: the fields whose values are the same in a start and in its end
 * @filter: an event filter that selects the occurrences that count, or NULL
 * @time: the field that holds the time in nanoseconds, or NULL to use the event's
 *	timestamp
 */
struct edge {
	const char *event;
	const char *key;
	const char *filter;
	const char *time;
};

/* Which task a sample belongs to. A target selects samples by that task. */
enum subject {
	OF_KEY_TASK,	/* The key is a thread's id, and the sample is about that thread. */
	OF_STARTER,	/* The sample belongs to the thread in which it started. */
	OF_NO_TASK,
};

/**
 * struct recipe - one kind of latency
 * @name: what the user types
 * @summary: a line that describes it, for lists and for the help
 * @starts: each of these events starts the clock
 * @cancel: this event takes a start back, so that no sample comes of it
 * @end: this event stops the clock
 * @subject: which task a sample belongs to
 * @ignores_command: COMMAND is not the target, and only decides how long the run lasts
 * @task_at_start: see &struct scope
 * @restarts: a start that a filter or the target leaves out still cancels the earlier
 *	start that has its key
 * @columns: the columns that the recipe defines; see @named in &struct scope
 * @by: the keys of its rows, unless --by gives others
 * @context: the columns that describe a row's worst case
 * @losses: the LOSS() bits of LOST_UNMATCHED and LOST_OVERWRITTEN. A bit is left out
 *	where such events are normal, and so are no loss.
 * @stock_rows: the size of the tables that pair events on a stock kernel, or 0 for the
 *	size that suits a table of tasks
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

/* The recipes of "synthctl latency". The last entry has no name. */
extern const struct recipe recipes[];

/* Plans a whole latency measurement, starting with the triggers that pair its events. */
void pairing_plan(struct measurement *m, const struct recipe *recipe);

/* Plans the histograms that count the samples which those triggers emit. */
void samples_plan(struct measurement *m);

#endif /* PLAN_RECIPE_H */
