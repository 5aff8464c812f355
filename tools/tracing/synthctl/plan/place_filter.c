// SPDX-License-Identifier: GPL-2.0
/*
 * Where a pair's filter is tested. The start is the best place: it is the cheapest, and
 * the waits that are still open at the end are then only those that pass. What the start
 * cannot know is tested on the sample. Nothing is tested on the end, where an event that
 * is left out would leave its start for the next one.
 */
#include "plan/filter_names.h"
#include "plan/filter_parts.h"
#include "plan/pairing.h"
#include "tracefs/event_filter.h"

enum place {
	ON_EVENT,
	ON_BEGIN,
	ON_SAMPLE,
};

/* The column @name, as the start knows it if it does. A task is the same at both ends. */
static struct column_source find_early(const struct pairing *p, const char *name)
{
	struct scope scope = p->scope;

	scope.task_at_start |= p->recipe->subject == OF_KEY_TASK;
	if (event_own_field(scope.start, name) && source_find_tested(&scope, name).side == AT_END)
		scope.named = NULL;
	return source_find_tested(&scope, name);
}

static enum place place_of_field(const struct pairing *p, const char *name)
{
	struct column_source source;

	/* A task can move to another CPU, and the column shows where it ended. */
	if (!strcmp(name, "cpu") && p->recipe->subject == OF_KEY_TASK && !p->recipe->task_at_start)
		return ON_SAMPLE;
	if (filter_field_is_generic(name) && !source_named(&p->scope, name))
		return ON_EVENT;
	if (!strcmp(name, LATENCY) && !starts_have(p, name))
		return ON_SAMPLE;
	source = find_early(p, name);
	if (source.side == AT_END)
		return ON_SAMPLE;
	return source_is_plain(&source) && starts_have(p, name) ? ON_EVENT : ON_BEGIN;
}

static void place_condition(struct pairing *p, const char *condition)
{
	const char **filters[] = { &p->event_filter, &p->begin_filter, &p->sample_filter };
	struct words fields = filter_fields(condition);
	enum place place = ON_EVENT;

	for (size_t i = 0; i < fields.nr; i++) {
		enum place needed = place_of_field(p, fields.at[i]);

		if (needed > place)
			place = needed;
	}
	/* The return of a call that was left out would take the start of its caller. */
	if (p->nests && !p->ends[0].edge.identity)
		place = ON_SAMPLE;
	*filters[place] = filter_and(*filters[place], condition);
}

/* Deals the user's filter out to the three members of @p that hold its parts. */
void filter_place(struct pairing *p)
{
	const char *filter = filter_resolve(&p->scope, p->m->options->filter);
	struct words conditions;

	/* In a census, the current task and CPU are those of synthctl. */
	if (p->recipe->clip.event)
		filter = filter_renamed(filter_renamed(filter, "COMM", "comm"), "CPU", "cpu");
	conditions = filter_conditions(filter);
	for (size_t i = 0; i < conditions.nr; i++)
		place_condition(p, conditions.at[i]);
	if (p->m->target.is_set)
		p->event_filter = filter_and(p->event_filter, p->recipe->by_task);
}

static const char *relay_tested(const char *name, void *data)
{
	struct column_source source = find_early(data, name);

	return begin_field(data, &source);
}

/* Gives "begin" the columns that its part of the filter tests. */
void filter_begin(struct pairing *p)
{
	p->on_begin.hist.filter = filter_moved(p->begin_filter, relay_tested, p);
}
