// SPDX-License-Identifier: GPL-2.0
/* Finds the events that a recipe names, their keys, and the fields that they have in common. */
#include <assert.h>

#include "engine/engine.h"
#include "plan/filter_parts.h"
#include "plan/pairing.h"
#include "plan/probe.h"
#include "tracefs/event_filter.h"

/* The expression by which @edge gives @field. */
const char *stand_in(const struct edge *edge, const char *field)
{
	struct words stand_ins = words_split(edge->stand_ins, " ");

	return words_after(&stand_ins, textf("%s=", field)) ?: field;
}

/* Does each start have @field itself, so that a filter on the event can test it? */
bool starts_have(const struct pairing *p, const char *field)
{
	for (const struct part *start = p->starts; start < p->starts + p->nr_starts; start++)
		if (stand_in(&start->edge, field) != field ||
		    !event_field(start->hist.event, field))
			return false;
	return true;
}

/* A field that the kernel itself can pair by, or subtract. */
struct column_source plain_field(const struct event *event, const char *name)
{
	struct scope scope = { .title = event_title(event), .end = event };
	struct column_source source = source_find(&scope, name);

	if (source.modifier || source.field.kind == FIELD_STACK)
		die("'%s' cannot pair two events", name);
	source.formula = NULL;
	source.field = *event_field(event, source.field_name);
	return source;
}

/* The keys of a trigger on @event, which is that of @edge. */
struct words edge_keys(const struct edge *edge, const struct event *event)
{
	struct words keys = words_split(edge->key, ",");

	if (keys.nr > MAX_KEYS)
		misuse("--key takes at most %d fields", MAX_KEYS);
	for (size_t i = 0; i < keys.nr; i++)
		keys.at[i] = plain_field(event, keys.at[i]).field_name;
	if (edge->identity)
		words_add(&keys, edge->identity);
	return keys;
}

/* Makes a part of each of @edges that this kernel has, and returns how many those are. */
static size_t take_edges(struct part *parts, const struct edge *edges, struct words *required)
{
	size_t nr = 0;

	for (const struct edge *edge = edges; edge < edges + MAX_EDGES && edge->event; edge++) {
		if (edge->is_optional && !event_read(edge->event))
			continue;
		parts[nr++] = (struct part){ *edge, { edge->probe, .filter = edge->filter } };
		words_add(required, edge->event);
	}
	return nr;
}

/* The same probe twice would be two probes, in an unknown order. */
static const struct event *start_called(const struct pairing *p, const char *spec)
{
	for (size_t i = 0; i < p->nr_starts; i++)
		if (!strcmp(p->starts[i].edge.event, spec) && !strstr(spec, " if "))
			return p->starts[i].hist.event;
	return NULL;
}

static void find_events(struct pairing *p, struct part *parts, size_t nr)
{
	for (struct part *part = parts; part < parts + nr; part++) {
		struct planned_hist *hist = &part->hist;

		hist->event = hist->event ?: start_called(p, part->edge.event) ?:
			      event_or_probe(&p->m->plan, part->edge.event, &hist->filter);
		if (p->recipe->is_pair)
			filter_refuse_local_pids(hist->filter, hist->event);
		if (parts != p->cancels && !words_have(&p->m->events, event_title(hist->event)))
			words_add(&p->m->events, event_title(hist->event));
	}
}

static bool has_fields(const struct event *event, const char *list)
{
	struct words names = words_split(list, ",");

	for (size_t i = 0; i < names.nr; i++)
		if (!event_field(event, names.at[i]))
			return false;
	return true;
}

/* A cancel pairs by the first key whose fields it has. If it has none, the message names one. */
static const char *key_of_cancel(const struct pairing *p, const struct event *cancel)
{
	for (size_t i = 0; i < p->nr_starts; i++)
		if (has_fields(cancel, p->starts[i].edge.key))
			return p->starts[i].edge.key;
	return has_fields(cancel, p->ends[0].edge.key) ? p->ends[0].edge.key :
							 p->starts[0].edge.key;
}

static bool all_give(const struct part *parts, size_t nr, const struct field *field)
{
	for (const struct part *part = parts; part < parts + nr; part++) {
		const struct field *own = event_field(part->hist.event, field->name);

		if (stand_in(&part->edge, field->name) == field->name &&
		    (!own || own->kind != field->kind))
			return false;
	}
	return true;
}

/* The first of @parts as an event that has only the fields which all of them give. */
static struct event *common_event(const struct part *parts, size_t nr)
{
	struct words stand_ins = words_split(parts->edge.stand_ins, " ");
	const struct event *first = parts->hist.event;
	struct event *common = event_new(first->system, first->name);

	*common = *first;
	common->fields = NULL;
	common->nr_fields = 0;
	for (size_t i = 0; i < first->nr_fields; i++)
		if (all_give(parts, nr, &first->fields[i]))
			event_add_field(common, first->fields[i]);
	for (size_t i = 0; i < stand_ins.nr; i++) {
		struct field added = UNSIGNED_RESULT;

		added.name = words_split(stand_ins.at[i], "=").at[0];
		if (!event_field(first, added.name))
			event_add_field(common, added);
	}
	return common;
}

/*
 * The calls of a function nest. The stack pointer tells which entry a return belongs to,
 * even if other returns are missed; only a tail call has that of its caller. Events that name
 * their call need neither that nor a task.
 */
static void find_nesting(struct pairing *p)
{
	const struct event *entry = p->starts[0].hist.event, *exit = p->scope.end;

	p->are_calls = entry->function && !entry->on_return && exit->on_return &&
		       !strcmp(entry->function, exit->function) && p->nr_starts == 1 &&
		       !p->nr_cancels && !p->recipe->from_first;
	p->nests = p->are_calls && !entry->call;
	if (p->are_calls && entry->call) {
		p->starts[0].edge.identity = entry->call;
		p->ends[0].edge.identity = exit->call;
		/* The end finds the stack of its waker by its first key. */
		if (!strstr(p->m->options->by ?: "", "waker_stack")) {
			p->starts[0].edge.key = NULL;
			p->ends[0].edge.key = NULL;
		}
	}
	if (p->nests && entry->frame && exit->frame && !p->starts[0].edge.identity &&
	    edge_keys(&p->ends[0].edge, exit).nr < MAX_KEYS) {
		p->starts[0].edge.identity = textf("0+%s", entry->frame);
		p->ends[0].edge.identity = textf("0+%s", exit->frame);
	}
}

/* Are the two events the way into something and the way out, so that each start has an end? */
static bool are_brackets(const struct event *start, const struct event *end)
{
	const char *in = strstr(start->name, "enter") ?: strstr(start->name, "entry");

	return in && !strcmp(start->system, end->system) &&
	       !strcmp(end->name, textf("%.*sexit%s", (int)(in - start->name), start->name,
					in + strlen("enter")));
}

/* A call that the end's "if" leaves out has still ended, so that condition waits for the sample. */
static void defer_end_condition(struct pairing *p)
{
	struct planned_hist *end = &p->ends[0].hist;
	struct event *unguarded;

	if (!p->recipe->is_pair || p->recipe->from_first ||
	    (!p->nests && !are_brackets(p->scope.start, p->scope.end)))
		return;
	p->end_filter = filter_and(end->filter, end->event->guarded);
	unguarded = event_new(end->event->system, end->event->name);
	*unguarded = *end->event;
	unguarded->guards = (struct words){};
	end->event = unguarded;
	end->filter = NULL;
}

/* Sets the parts of @p and its scope. A recording is told at once of all that it lacks. */
void edges_find(struct pairing *p)
{
	const struct recipe *recipe = p->recipe;
	struct words required = {};

	p->nr_starts = take_edges(p->starts, recipe->starts, &required);
	p->nr_cancels = take_edges(p->cancels, recipe->cancels, &required);
	p->nr_ends = take_edges(p->ends, recipe->ends, &required);
	assert(p->nr_starts && p->nr_ends);
	if (engine->require)
		engine->require(&required);
	if (recipe->clip.event)
		p->ends[p->nr_ends++] = (struct part){
			recipe->clip, { .filter = recipe->clip.filter },
		};
	find_events(p, p->starts, p->nr_starts);
	find_events(p, p->ends, p->nr_ends);
	find_events(p, p->cancels, p->nr_cancels);
	for (struct part *cancel = p->cancels; cancel < p->cancels + p->nr_cancels; cancel++)
		if (!cancel->edge.key && !cancel->edge.identity)
			cancel->edge.key = key_of_cancel(p, cancel->hist.event);
	p->scope = (struct scope){
		.title = recipe->is_pair ? "this pair" : "this recipe",
		.named = recipe->columns,
		.start = common_event(p->starts, p->nr_starts),
		.end = common_event(p->ends, p->nr_ends),
		.start_task = recipe->task,
		.task_at_start = recipe->task_at_start,
	};
	find_nesting(p);
	defer_end_condition(p);
}
