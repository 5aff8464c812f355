/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The triggers that turn a recipe's events into one synthetic event for each sample:
 *
 *	start ----------------> [time, columns] ---> end ---> sample
 *	start ---> "begin" ---^
 *
 * A variable belongs to one trigger, and a trigger to one event. So where a recipe has
 * several starts, each is relayed through a second synthetic event, "begin", and the
 * trigger that keeps the starts is on that one. The same is done where a filter tests
 * a value that only a trigger can work out.
 *
 * pairing.c plans the whole, starts.c the left half, and place_filter.c decides where
 * each part of the user's filter is tested.
 */
#ifndef PLAN_PAIRING_H
#define PLAN_PAIRING_H

#include "plan/recipe.h"

/**
 * struct emitter - a trigger on one of the recipe's events, which emits a synthetic one
 * @edge: that event's part in the recipe
 * @hist: the trigger. Its filter is what gives the event that part.
 * @parameters: of its action
 */
struct emitter {
	struct edge edge;
	struct planned_hist hist;
	struct words parameters;
};

/**
 * struct pairing - the triggers in the making
 * @m: what they are for
 * @recipe: what they follow
 * @scope: of the columns
 * @starts: the start events. Their triggers exist only if there is a @begin.
 * @nr_starts: how many
 * @begin: the event that they emit, or NULL
 * @relayed: for each field of @begin, the expression on the first start that fills it
 * @store: the trigger that keeps the time and the columns of each start
 * @started: its variable with the time that the end subtracts
 * @ends: the recipe's end, and its clip if it has one
 * @nr_ends: how many
 * @latency: the variable with the latency in each of those
 * @nests: a start goes on top of an earlier one with its key
 * @event_filter: the part of the user's filter that the start events can test themselves
 * @begin_filter: the part that tests other columns of the start
 * @sample_filter: the rest
 * @end_filter: the end's own "if", where that too is tested on the sample
 */
struct pairing {
	struct measurement *m;
	const struct recipe *recipe;
	struct scope scope;
	struct emitter starts[MAX_STARTS];
	size_t nr_starts;
	struct event *begin;
	struct words relayed;
	struct planned_hist store;
	const char *started;
	struct emitter ends[2];
	size_t nr_ends;
	const char *latency[2];
	bool nests;
	const char *event_filter;
	const char *begin_filter;
	const char *sample_filter;
	const char *end_filter;
};

/* starts.c */
const char *stand_in(const struct edge *edge, const char *field);
struct words edge_keys(const struct edge *edge, const struct event *event);
struct column_source plain_field(const struct event *event, const char *name);
bool starts_have(const struct pairing *p, const char *field, bool as_it_is);
void starts_prepare(struct pairing *p);
const char *start_value(struct pairing *p, const struct column_source *source);
const char *start_variable(struct pairing *p, const struct column_source *source);
void starts_plan_store(struct pairing *p);
void starts_plan_rest(struct pairing *p);

/* place_filter.c */
void filter_place(struct pairing *p);
void filter_begin(struct pairing *p);

#endif /* PLAN_PAIRING_H */
