// SPDX-License-Identifier: GPL-2.0
/* From a recipe to its triggers; pairing.h has the picture. */
#include <assert.h>

#include "engine/engine.h"
#include "plan/filter_parts.h"
#include "plan/pairing.h"
#include "plan/probe.h"
#include "tracefs/event_filter.h"

static void find_event(struct pairing *p, struct part *part, const struct edge *edge)
{
	part->edge = *edge;
	part->hist.filter = edge->filter;
	part->hist.event = event_or_probe(&p->m->plan, edge->event, &part->hist.filter);
	if (p->recipe->is_pair)
		filter_refuse_local_pids(part->hist.filter, part->hist.event);
	if (!words_have(&p->m->events, event_title(part->hist.event)))
		words_add(&p->m->events, event_title(part->hist.event));
}

/* So that the user learns at once of all that a recording lacks. */
static void require_events(const struct recipe *recipe)
{
	struct words events = {};

	for (size_t i = 0; i < MAX_STARTS && recipe->starts[i].event; i++)
		words_add(&events, recipe->starts[i].event);
	if (recipe->cancel.event)
		words_add(&events, recipe->cancel.event);
	words_add(&events, recipe->end.event);
	if (engine->require)
		engine->require(&events);
}

static void find_events(struct pairing *p)
{
	const struct recipe *recipe = p->recipe;

	for (; p->nr_starts < MAX_STARTS && recipe->starts[p->nr_starts].event; p->nr_starts++)
		find_event(p, &p->starts[p->nr_starts], &recipe->starts[p->nr_starts]);
	assert(p->nr_starts);
	/* The same probe twice would be two probes, in an unknown order. */
	if (strcmp(recipe->end.event, recipe->starts[0].event) || strstr(recipe->end.event, " if "))
		find_event(p, &p->ends[0], &recipe->end);
	else
		p->ends[0] = (struct part){
			recipe->end, { p->starts[0].hist.event, .filter = recipe->end.filter },
		};
	p->nr_ends = 1;
	if (recipe->clip.event)
		find_event(p, &p->ends[p->nr_ends++], &recipe->clip);
}

/*
 * The calls of a function nest. The stack pointer tells which entry a return belongs to,
 * even if other returns are missed; only a tail call has that of its caller.
 */
static void find_nesting(struct pairing *p)
{
	const struct event *entry = p->starts[0].hist.event, *exit = p->scope.end;

	p->nests = entry->function && !entry->on_return && exit->on_return &&
		   !strcmp(entry->function, exit->function);
	if (p->nests && entry->frame && exit->frame &&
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

	if (!p->nests && !are_brackets(p->scope.start, p->scope.end))
		return;
	p->end_filter = filter_and(end->filter, end->event->guarded);
	unguarded = event_new(end->event->system, end->event->name);
	*unguarded = *end->event;
	unguarded->guards = (struct words){};
	end->event = unguarded;
	end->filter = NULL;
}

static void set_scope(struct pairing *p)
{
	const struct event *first = p->starts[0].hist.event;
	struct event *shared = event_new(first->system, first->name);
	const struct recipe *recipe = p->recipe;

	shared->function = first->function;
	for (size_t i = 0; i < first->nr_fields; i++)
		if (starts_have(p, first->fields[i].name, false))
			event_add_field(shared, first->fields[i]);
	p->scope = (struct scope){
		.title = recipe->is_pair ? "this pair" : "this recipe",
		.named = recipe->columns,
		.start = shared,
		.end = p->ends[0].hist.event,
		.start_task = recipe->task,
		.task_at_start = recipe->task_at_start,
	};
}

static void set_latency(struct pairing *p)
{
	const char *from = p->recipe->starts[0].time, *to = p->recipe->end.time, *value;
	struct field latency = plain_field(p->scope.end, to ?: "common_timestamp").field;
	struct open_waits *open = &p->m->open;

	if (from) {
		struct column_source time = plain_field(p->starts[0].hist.event, from);

		if (latency.kind || latency.size != sizeof(uint64_t) || time.field.kind)
			die("--time needs fields that are 64-bit numbers");
		p->started = start_variable(p, &time);
	} else {
		p->started = start_time(p);
	}
	value = textf("%s-%s", latency.name, p->started);
	open->since = from ? start_time(p) : p->started;
	/* A deadline that has already passed means "at once", so it counts from when it was set. */
	if (p->recipe->is_deadline) {
		value = textf("min(%s,common_timestamp-%s)", value, open->since);
		open->due = p->started;
	}
	carry_latency(p, value, latency);
}

static bool has_source(const struct column_sources *sources, const char *name)
{
	for (size_t i = 0; i < sources->nr; i++)
		if (!strcmp(sources->at[i].name, name))
			return true;
	return false;
}

static void choose_keys(struct pairing *p)
{
	struct measurement *m = p->m;
	const char *list = m->options->by ?: p->recipe->by;
	struct words by = words_split(strcmp(list, "none") ? list : "", ",");

	if (by.nr > MAX_KEYS)
		misuse("--by takes at most %d fields", MAX_KEYS);
	for (size_t i = 0; i < by.nr; i++) {
		struct column_source *key = &m->keys.at[m->keys.nr++];

		*key = source_find(&p->scope, by.at[i]);
		carry(p, key);
		m->has_open_keys |= (m->options->by || p->recipe->is_pair) && !source_is_few(key);
	}
}

static void choose_context(struct pairing *p)
{
	struct words context = words_split(p->recipe->context, ",");
	struct measurement *m = p->m;

	for (size_t i = 0; i < context.nr; i++) {
		struct column_source source = source_find(&p->scope, context.at[i]);

		if (has_source(&m->keys, source.name) || has_source(&m->context, source.name))
			continue;
		if (source.is_dear && !m->options->has_threshold)
			carry_lazily(p, &source);
		else
			carry(p, &source);
		m->context.at[m->context.nr++] = source;
	}
	if (p->recipe->earlier) {
		m->values.at[m->values.nr] = source_find(&p->scope, p->recipe->earlier);
		carry(p, &m->values.at[m->values.nr++]);
	}
}

/* A task that is waiting is alive, so /proc can tell what its start did not keep. */
static void add_open_task(struct pairing *p, const char *name, enum naming naming)
{
	struct column_sources *columns = &p->m->open.columns;
	struct column_source source;

	if (has_source(columns, name))
		return;
	source = source_find(&p->scope, textf("start.%s", p->recipe->task ?: "common_pid"));
	if (!source.formula && !strcmp(p->starts[0].edge.key ?: "", source.field_name))
		source.variable = FIRST_KEY;
	else
		source.variable = start_variable(p, &source);
	source.name = name;
	source.naming = naming;
	source.labelled = false;
	columns->at[columns->nr++] = source;
}

/* An open wait is described by its task, and by what its start knows of the row and the context. */
static void describe_open_waits(struct pairing *p)
{
	struct measurement *m = p->m;
	const struct column_sources *lists[] = { &m->keys, &m->context };
	struct column_sources *columns = &m->open.columns;
	const struct event *entry = p->starts[0].hist.event;

	for (size_t list = 0; list < countof(lists); list++)
		for (size_t i = 0; i < lists[list]->nr; i++)
			if (lists[list]->at[i].variable)
				columns->at[columns->nr++] = lists[list]->at[i];
	m->open.are_calls = p->nests;
	if (p->nests && entry->in_program)
		m->open.frame = start_variable(p, &(struct column_source){
			"frame", entry->frame ?: "0", .field = UNSIGNED_RESULT,
		});
	/* Only the kernel could test a filter, and it never sees such a call begin. */
	m->open.lists_blocked = p->recipe->is_syscall && !m->options->filter &&
				!m->target.is_command;
	if (p->recipe->subject == OF_NO_TASK)
		return;
	/* A pair's own fields may be about another task than the one that made the start. */
	add_open_task(p, p->recipe->is_pair ? "common_pid" : "pid", NAME_NONE);
	add_open_task(p, p->recipe->is_pair ? "common_comm" : "comm", NAME_TASK_COMM);
	if (p->recipe->subject == OF_KEY_TASK && has_source(&m->keys, "tgid"))
		add_open_task(p, "tgid", NAME_TASK_TGID);
	if (p->recipe->subject == OF_KEY_TASK && has_source(&m->keys, "cgroup"))
		add_open_task(p, "cgroup", NAME_TASK_CGROUP);
}

void pairing_plan(struct measurement *m, const struct recipe *recipe)
{
	const struct options *options = m->options;
	struct pairing p = { .m = m, .recipe = recipe };

	options_reject(recipe->subject == OF_NO_TASK &&
		       (options->pids || options->tids || options->user || options->cgroup),
		       "a task as the target", textf("%s; -C chooses CPUs", recipe->name));
	measurement_choose_engine(m);
	require_events(recipe);
	find_events(&p);
	set_scope(&p);
	find_nesting(&p);
	defer_end_condition(&p);
	target_plan(&m->target, &m->plan, options, !recipe->ignores_command);
	m->shape = result_new_latency(recipe->name);
	m->shape->revision = recipe->revision;
	if (recipe->is_pair)
		m->shape->event = must_format("%s to %s", recipe->starts[0].event,
					      recipe->end.event);
	m->if_empty = hint_for_nothing(m, m->shape->event ?: words_join(&m->events, ", "),
				       recipe->advice);

	filter_place(&p);
	starts_prepare(&p);
	filter_begin(&p);
	ends_prepare(&p);
	set_latency(&p);
	choose_keys(&p);
	choose_context(&p);
	describe_open_waits(&p);
	ends_filter(&p);
	starts_plan_store(&p);
	ends_plan(&p);
	starts_plan_rest(&p);
}
