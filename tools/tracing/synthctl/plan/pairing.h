/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The triggers that turn a recipe's events into the rows of a result:
 *
 *	starts --> ("begin") --> [time, columns] --> ends --> ("sample") --> [rows]
 *
 * The starts keep their time and their columns in one pairing store, which they share by
 * its name. An end takes them from there, and counts the latency in a row.
 *
 * An event filter can test only the fields of an event. So where one must test a value
 * that a trigger works out, the starts or the ends pass their values on in a synthetic
 * event, "begin" or "sample", whose trigger then does their work. Whatever else is to act
 * on single latencies, such as --threshold, acts on "sample" too.
 *
 * pairing.c plans the whole, starts.c the left half and ends.c the right one. edges.c finds the
 * events, and place_filter.c decides where each part of the user's filter is tested.
 */
#ifndef PLAN_PAIRING_H
#define PLAN_PAIRING_H

#include "plan/recipe.h"

/**
 * struct part - the trigger on one of the recipe's events
 * @edge: that event's part in the recipe
 * @hist: the trigger
 * @parameters: of the synthetic event that it emits, if it does
 */
struct part {
	struct edge edge;
	struct planned_hist hist;
	struct words parameters;
};

/**
 * struct pairing - the triggers in the making
 * @m: what they are for
 * @recipe: what they follow
 * @scope: of the columns
 * @starts: the start events
 * @nr_starts: how many
 * @begin: the event that they emit, or NULL
 * @on_begin: its trigger
 * @relayed: for each field of @begin, the expression on the first start that fills it
 * @keepers: the triggers that keep a start, which are @starts or @on_begin
 * @nr_keepers: how many
 * @start_words: how many words they keep for each start, besides its key and its time
 * @started: their variable with the time that the end subtracts
 * @kept_first: their variables that a repeated start leaves as they are
 * @cancels: the events that take a start back
 * @nr_cancels: how many
 * @ends: the recipe's ends, and its clip if it has one
 * @nr_ends: how many
 * @sample: the event that they emit, or NULL
 * @are_calls: the start is the entry of a function, and the end its return
 * @nests: a start goes on top of an earlier one with its key
 * @needs_census: a column needs the first census, even if no start does
 * @event_filter: the part of the user's filter that the start events can test themselves
 * @begin_filter: the part that tests other columns of the start
 * @sample_filter: the rest
 * @end_filter: the end's own "if", where that too is tested on the sample
 */
struct pairing {
	struct measurement *m;
	const struct recipe *recipe;
	struct scope scope;
	struct part starts[MAX_EDGES];
	size_t nr_starts;
	struct event *begin;
	struct part on_begin;
	struct words relayed;
	struct part *keepers;
	size_t nr_keepers;
	unsigned int start_words;
	const char *started;
	struct words kept_first;
	struct part cancels[MAX_EDGES];
	size_t nr_cancels;
	struct part ends[MAX_EDGES + 1];
	size_t nr_ends;
	struct event *sample;
	bool are_calls;
	bool nests;
	bool needs_census;
	const char *event_filter;
	const char *begin_filter;
	const char *sample_filter;
	const char *end_filter;
};

/* edges.c */
const char *stand_in(const struct edge *edge, const char *field);
struct words edge_keys(const struct edge *edge, const struct event *event);
struct column_source plain_field(const struct event *event, const char *name);
bool starts_have(const struct pairing *p, const char *field);
void edges_find(struct pairing *p);

/* starts.c */
void starts_prepare(struct pairing *p);
const char *begin_field(struct pairing *p, const struct column_source *source);
const char *start_time(struct pairing *p);
const char *start_variable(struct pairing *p, const struct column_source *source);
const char *last_start_variable(struct pairing *p, const struct column_source *source);
void starts_plan_store(struct pairing *p);
void starts_plan_rest(struct pairing *p);

/* ends.c */
void ends_prepare(struct pairing *p);
void carry_latency(struct pairing *p, const char *value, struct field type);
void carry(struct pairing *p, struct column_source *source);
void carry_lazily(struct pairing *p, struct column_source *source);
void ends_filter(struct pairing *p);
void ends_plan(struct pairing *p);

/* task_stacks.c */
struct column_source task_stacks_find(struct pairing *p, const char *name);

/* place_filter.c */
void filter_place(struct pairing *p);
void filter_begin(struct pairing *p);

#endif /* PLAN_PAIRING_H */
