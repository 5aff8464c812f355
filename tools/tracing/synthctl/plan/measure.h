/* SPDX-License-Identifier: GPL-2.0 */
/* A measurement: its plan, and how its tables become a result. */
#ifndef PLAN_MEASURE_H
#define PLAN_MEASURE_H

#include "plan/column_source.h"
#include "plan/options.h"
#include "plan/plan.h"
#include "plan/target.h"

/* The field of a sample that holds its time in nanoseconds. */
#define LATENCY "latency"

/* A table of minima tracks the maximum of this less the latency. */
#define MINIMUM_BASE INT64_MAX

/**
 * struct measurement - what latency, pair, count or sql has worked out
 * @options: as given
 * @plan: what to write and to read
 * @target: whose events count
 * @shape: a result with no rows
 * @keys: of its rows
 * @values: of a count
 * @context: of a latency: what describes a row's worst case
 * @counted: the event of a count
 * @sample: the event that carries the tables of samples
 * @filter: which of those events count
 * @events: the events that make a sample, as SYSTEM:NAME
 */
struct measurement {
	const struct options *options;
	struct plan plan;
	struct target target;
	struct result *shape;
	struct column_sources keys;
	struct column_sources values;
	struct column_sources context;
	const struct event *counted;
	struct event *sample;
	const char *filter;
	struct words events;
};

/* count.c */
void count_event(struct measurement *m, struct event *event, const char *keys, const char *sums,
		 const char *filter);

/* switch.c */
void switches_plan(struct measurement *m);

#endif /* PLAN_MEASURE_H */
