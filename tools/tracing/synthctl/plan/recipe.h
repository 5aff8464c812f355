/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A recipe describes one kind of latency: which events start the clock, which event
 * stops it, and how an end finds its start.
 */
#ifndef PLAN_RECIPE_H
#define PLAN_RECIPE_H

#include "plan/measure.h"

/* The most starts, cancels or ends of one recipe */
#define MAX_EDGES	8
#define BOTH_LOSSES	(LOSS(LOST_UNMATCHED) | LOSS(LOST_OVERWRITTEN))

/* Writing a number to this file fires an event with it for each task that is off the CPU. */
#define CENSUS		"synthtrace:task_census"
#define CENSUS_FILE	"hist_census"
#define CENSUS_FIRST	"0"
#define CENSUS_LAST	"1"

/**
 * struct edge - the part that one event plays in a recipe
 * @event: the event as SYSTEM:NAME, or NULL if the recipe has no such part
 * @key: the fields whose values are the same in a start and in its end, or NULL if
 *	@identity is enough
 * @filter: an event filter that selects the occurrences that count, or NULL
 * @time: the field that holds the time in nanoseconds, or NULL to use the event's
 *	timestamp
 * @identity: an unsigned 64-bit expression that is one more key, or NULL
 * @guard: a clause, only() or unless(), that the event must pass, or NULL
 * @stand_ins: words of the form NAME=EXPRESSION, or NULL. They supply the fields of the
 *	recipe's first start, or of its first end, that this event lacks or has in another sense.
 *	On that first event they add fields, which are unsigned 64-bit numbers.
 * @is_optional: the recipe does without it on a kernel that lacks the event
 * @probe: the event, if the recipe's @prepare has made it; @event then only describes it
 */
struct edge {
	const char *event;
	const char *key;
	const char *filter;
	const char *time;
	const char *identity;
	const char *guard;
	const char *stand_ins;
	bool is_optional;
	struct event *probe;
};

/* Which task a sample belongs to. A target selects samples by that task. */
enum subject {
	OF_KEY_TASK,	/* The key stands for a thread, and the sample is about that thread. */
	OF_STARTER,	/* The sample belongs to the thread in which it started. */
	OF_NO_TASK,
};

/**
 * struct recipe - one kind of latency
 * @name: what the user types
 * @revision: is raised when the recipe comes to count other events, so that diff can say so
 * @summary: a line that describes it, for lists and for the help
 * @advice: what to try when there was no sample, or NULL
 * @operand: what the help calls the word that must follow @name, or NULL if there is none
 * @prepare: optional; completes a copy of the recipe with what depends on the machine or on
 *	that word
 * @title: what the result says was measured, where @name is not enough; or NULL
 * @watches: what the note of an empty result says was watched; NULL for its events' names
 * @starts: each of these events starts the clock
 * @cancels: each of these takes a start back, so that no sample comes of it. One without a key
 *	has that of a start or of the end.
 * @ends: each of these stops the clock
 * @clip: synthctl causes this event at the end of the run, to end each wait that still lasts
 * @subject: which task a sample belongs to
 * @task: the field of the start that names that task, or NULL for the current task
 * @by_task: a filter for the starts that the current task itself causes, or NULL for all
 * @is_pair: the user gave its events, to "synthctl pair"
 * @ignores_command: COMMAND is not the target, and only decides how long the run lasts
 * @task_at_start: see &struct scope
 * @always_ends: each start has its end, or is cancelled, before its key is used again
 * @from_first: a start may come again before its end, and the first one counts
 * @has_open_keys: the keys of @by can have far more values than there are threads
 * @is_deadline: the start's time tells when the end is due, as that of a timer does
 * @is_syscall: the waits are system calls, of which /proc knows the ones that have begun
 * @columns: the columns that the recipe defines; see @named in &struct scope
 * @by: the keys of its rows, unless --by gives others
 * @context: the columns that describe a row's worst case
 * @earlier: a column with a time in nanoseconds that is shown beside the latency, or NULL
 * @losses: the LOSS() bits of LOST_UNMATCHED and LOST_OVERWRITTEN. A bit is left out
 *	where such events are normal, and so are no loss.
 */
struct recipe {
	const char *name;
	unsigned int revision;
	const char *summary;
	const char *advice;
	const char *operand;
	void (*prepare)(struct recipe *recipe, struct measurement *m);
	const char *title;
	const char *watches;
	struct edge starts[MAX_EDGES];
	struct edge cancels[MAX_EDGES];
	struct edge ends[MAX_EDGES];
	struct edge clip;
	enum subject subject;
	const char *task;
	const char *by_task;
	bool is_pair;
	bool ignores_command;
	bool task_at_start;
	bool always_ends;
	bool from_first;
	bool has_open_keys;
	bool is_deadline;
	bool is_syscall;
	const struct column_source *columns;
	const char *by;
	const char *context;
	const char *earlier;
	unsigned int losses;
};

/* The last entry has no name. */
extern const struct recipe recipes[];

/* The @prepare functions of the recipes, in recipe_probes.c. */
void prepare_function(struct recipe *recipe, struct measurement *m);
void prepare_fault(struct recipe *recipe, struct measurement *m);
void prepare_file(struct recipe *recipe, struct measurement *m);
void prepare_lock(struct recipe *recipe, struct measurement *m);

/* The values of the field "op" that prepare_file() gives its start. */
enum file_operation { FILE_READ, FILE_WRITE, FILE_OPEN, FILE_FSYNC };

/* Plans a whole latency measurement, starting with the triggers that pair its events. */
void pairing_plan(struct measurement *m, const struct recipe *recipe);

/* The table of samples, in samples.c. */
const char *samples_keys(const struct measurement *m);
void samples_set_keys(const struct measurement *m, struct planned_hist *hist);
void samples_prepare(struct measurement *m);
void samples_plan(struct measurement *m, struct planned_hist *hist);
void samples_plan_users(struct measurement *m);

#endif /* PLAN_RECIPE_H */
