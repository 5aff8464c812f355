/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A measurement is a plan, together with what is needed to turn the plan's histograms
 * into a result. A "sample" is one thing that it counts: one latency, or one occurrence
 * of the counted event.
 */
#ifndef PLAN_MEASURE_H
#define PLAN_MEASURE_H

#include "plan/column_source.h"
#include "plan/explain.h"
#include "plan/options.h"
#include "plan/plan.h"
#include "plan/target.h"

/* The name of the field or variable that holds a sample's latency, in nanoseconds. */
#define LATENCY "latency"

/* Among the variables of an open wait, this stands for the first key of its start. */
#define FIRST_KEY "$key"

/* The file that has threads followed, and two fields of the event that it causes. */
#define STATES_FILE	"hist_states"
#define STRETCH_WAIT	"wait"
#define STRETCH_CGROUP	"culprit_cgroup"

/**
 * struct open_waits - how to read the starts that have had no end yet
 * @since: the variable with the time of a start; NULL in a count, which lists none
 * @due: the variable with the time from which it is late; NULL if that is @since
 * @are_calls: each is a call whose return a probe should have seen before its task ended
 * @frame: for calls in a program, the variable with the place of one on the stack; else NULL
 * @lists_blocked: the system calls that were waiting before the run are listed too
 * @columns: what describes one
 */
struct open_waits {
	const char *since;
	const char *due;
	bool are_calls;
	const char *frame;
	bool lists_blocked;
	struct column_sources columns;
};

/**
 * struct measurement - what why, latency, pair, count or sql has worked out
 * @options: what the user asked for
 * @plan: what to write to tracefs, and what to read back
 * @is_printed: the plan is for --dry-run, and is not carried out
 * @are_stretches: the samples are the stretches of threads' time that "why" adds up
 * @target: the tasks whose events count
 * @shape: a result that has the right columns, but no rows
 * @keys: the key columns
 * @has_open_keys: a latency's keys can have far more values than there are threads
 * @values: the columns that a count sums, or the times that a latency shows beside its own
 * @context: for a latency, the fields that are saved to describe each row's worst case
 * @saved: their slots and those of the keys, in the order in which they are saved
 * @latency: the slot of the latency
 * @open: for a latency, how to list the waits that have not ended
 * @if_empty: the note that a result gets if it has no row
 * @counted: for a count, the event that the user named
 * @sample: the event that has the table of samples
 * @filter: the event filter that selects among the occurrences of @sample, or NULL
 * @events: the kernel's events that start and end a sample, each as SYSTEM:NAME
 * @explain: for --explain
 */
struct measurement {
	const struct options *options;
	struct plan plan;
	bool is_printed;
	bool are_stretches;
	struct target target;
	struct result *shape;
	struct column_sources keys;
	bool has_open_keys;
	struct column_sources values;
	struct column_sources context;
	struct words saved;
	const char *latency;
	struct open_waits open;
	const char *if_empty;
	const struct event *counted;
	const struct event *sample;
	const char *filter;
	struct words events;
	struct explain_plan explain;
};

/* Call this once the command line is known to be right, before any event is looked up. */
void measurement_choose_engine(const struct measurement *m);

/* Plans all of "why". */
void states_plan(struct measurement *m);

/* Plans the histogram that counts @event. */
void count_event(struct measurement *m, struct event *event, const char *keys, const char *sums,
		 const char *filter);

/* Plans to keep the paths of removed cgroups, if a column shows cgroups. */
void cgroups_plan(struct measurement *m);

const char *hint_for_nothing(const struct measurement *m, const char *watched, const char *advice);

/* Plans --switch-on and --switch-off, if they were given. */
void switches_plan(struct measurement *m);

#endif /* PLAN_MEASURE_H */
