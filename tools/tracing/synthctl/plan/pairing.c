// SPDX-License-Identifier: GPL-2.0
/*
 * From a recipe to the triggers that emit one synthetic event per sample:
 *
 *	start ----------------> [time, columns] ---> end ---> sample
 *	start ---> "begin" ---^
 *
 * A variable has one owner and a trigger one key. So where there are several
 * starts, or the target must be looked up under another key than the pair's,
 * the starts are relayed through a second synthetic event.
 */
#include <assert.h>
#include <ctype.h>

#include "plan/probe.h"
#include "plan/recipe.h"
#include "tracefs/event_filter.h"
#include "tracefs/files.h"

/**
 * struct pairing - the triggers in the making
 * @m: what they are for
 * @recipe: what they follow
 * @starts: the events of @recipe->starts
 * @start_filters: what makes each of them a start
 * @nr_starts: how many
 * @scope: of the columns
 * @filter: the user's, if it goes on the starts
 * @relays: a trigger on each start, or none
 * @relayed: the parameters of each one's action
 * @begin: the event that they emit, or NULL
 * @start: the trigger that notes the time
 * @end: the trigger that emits the sample
 * @parameters: of its action
 */
struct pairing {
	struct measurement *m;
	const struct recipe *recipe;
	struct event *starts[MAX_STARTS];
	const char *start_filters[MAX_STARTS];
	size_t nr_starts;
	struct scope scope;
	const char *filter;
	struct planned_hist relays[MAX_STARTS];
	struct words relayed[MAX_STARTS];
	struct event *begin;
	struct planned_hist start;
	struct planned_hist end;
	struct words parameters;
};

static bool all_starts_have(const struct pairing *p, const char *name)
{
	for (size_t i = 0; i < p->nr_starts; i++)
		if (!event_field(p->starts[i], name))
			return false;
	return true;
}

static void find_events(struct pairing *p)
{
	const struct recipe *recipe = p->recipe;
	struct measurement *m = p->m;
	struct event *shared;

	for (size_t i = 0; i < MAX_STARTS && recipe->starts[i].event; i++) {
		p->start_filters[i] = recipe->starts[i].filter;
		p->starts[i] = event_or_probe(&m->plan, recipe->starts[i].event,
					      &p->start_filters[i]);
		words_add(&m->events, event_title(p->starts[i]));
		p->nr_starts++;
	}
	p->end.filter = recipe->end.filter;
	assert(p->nr_starts);
	/* The same probe twice would be two probes, in an unknown order. */
	if (strcmp(recipe->end.event, recipe->starts[0].event) || strstr(recipe->end.event, " if "))
		p->end.event = event_or_probe(&m->plan, recipe->end.event, &p->end.filter);
	else
		p->end.event = p->starts[0];
	shared = event_new(p->starts[0]->system, p->starts[0]->name);
	for (size_t i = 0; i < p->starts[0]->nr_fields; i++)
		if (all_starts_have(p, p->starts[0]->fields[i].name))
			event_add_field(shared, p->starts[0]->fields[i]);
	p->scope = (struct scope){
		.title = textf("this %s", recipe->summary ? "recipe" : "pair"),
		.named = recipe->columns,
		.start = shared,
		.end = p->end.event,
		.task_at_start = recipe->task_at_start,
	};
	if (recipe->subject == OF_KEY_TASK && strcmp(recipe->end.key, "common_pid"))
		p->scope.task = recipe->end.key;
	words_add(&m->events, event_title(p->scope.end));
}

/* A field that the kernel itself can pair by, or subtract. */
static struct column_source plain_field(const struct event *event, const char *name)
{
	struct scope scope = { .title = event_title(event), .end = event };
	struct column_source source = source_find(&scope, name);

	if (source.modifier || source.field.kind == FIELD_STACK || source_is_looked_up(&source))
		die("'%s' cannot pair two events on this kernel", name);
	return source;
}

static struct words key_fields(const struct event *event, const char *key)
{
	struct words fields = words_split(key, ",");

	if (fields.nr > MAX_KEYS)
		misuse("--key takes at most %d fields", MAX_KEYS);
	for (size_t i = 0; i < fields.nr; i++)
		fields.at[i] = plain_field(event, fields.at[i]).field_name;
	return fields;
}

/* The name that the start trigger knows a field by, which is @names[i] on start i. */
static const char *start_field(struct pairing *p, const char *const *names)
{
	struct plan *plan = &p->m->plan;
	struct field field;

	if (!p->begin)
		return names[0];
	field = *event_field(p->starts[0], names[0]);
	field.name = plan_unique(plan, "f");
	event_add_field(p->begin, field);
	for (size_t i = 0; i < MAX_STARTS && p->starts[i]; i++)
		words_add(&p->relayed[i], planned_assign(plan, &p->relays[i], names[i]));
	return field.name;
}

static const char *start_variable(struct pairing *p, const char *name)
{
	const char *const names[MAX_STARTS] = { name, name, name };

	return planned_assign(&p->m->plan, &p->start, start_field(p, names));
}

static void set_keys(struct pairing *p)
{
	struct words ends = key_fields(p->scope.end, p->recipe->end.key), keys = {};

	for (size_t k = 0; k < ends.nr; k++) {
		const char *names[MAX_STARTS] = {};

		for (size_t i = 0; i < p->nr_starts; i++) {
			names[i] = key_fields(p->starts[i], p->recipe->starts[i].key).at[k];
			if (event_field(p->starts[i], names[i])->kind !=
			    event_field(p->scope.end, ends.at[k])->kind)
				die("'%s' cannot pair with '%s': only one is a string", names[i],
				    ends.at[k]);
		}
		words_add(&keys, start_field(p, names));
	}
	p->start.keys = words_join(&keys, ",");
	p->end.keys = words_join(&ends, ",");
}

/* Returns the start's variable. */
static const char *set_latency(struct pairing *p)
{
	const char *from = p->recipe->starts[0].time, *to = p->recipe->end.time;
	struct field latency = plain_field(p->scope.end, to ?: "common_timestamp").field;
	struct plan *plan = &p->m->plan;
	const char *started;

	if (from && (latency.kind || latency.size != sizeof(uint64_t) ||
		     plain_field(p->starts[0], from).field.kind))
		die("--time needs fields that are 64-bit numbers");
	started = from ? start_variable(p, plain_field(p->starts[0], from).field_name) :
			 planned_assign(plan, &p->start, "common_timestamp");
	words_add(&p->parameters,
		  planned_assign(plan, &p->end, textf("%s-%s", latency.name, started)));
	latency.name = LATENCY;
	event_add_field(p->m->sample, latency);
	return started;
}

/* Gives the sample a field for @source, under the column's own name where that is possible. */
static void carry(struct pairing *p, struct column_source *source)
{
	struct field field = source->field;

	field.name = source->name;
	if (skip_prefix(field.name, "common_") || source_is_looked_up(source) ||
	    !strcmp(field.name, LATENCY))
		field.name = textf("its_%s", field.name);
	source->slot = field.name;
	if (event_own_field(p->m->sample, field.name))
		return;
	event_add_field(p->m->sample, field);
	words_add(&p->parameters, source->side == AT_START ? start_variable(p, source->field_name) :
		  planned_assign(&p->m->plan, &p->end, source->field_name));
}

static bool has_source(const struct column_sources *sources, const struct column_source *source)
{
	for (size_t i = 0; i < sources->nr; i++)
		if (!strcmp(sources->at[i].name, source->name))
			return true;
	return false;
}

static void choose_sources(struct pairing *p)
{
	struct measurement *m = p->m;
	const char *list = m->options->by ?: p->recipe->by;
	struct words by = words_split(strcmp(list, "none") ? list : "", ",");
	struct words context = words_split(p->recipe->context, ",");

	if (by.nr > MAX_KEYS - 1)
		misuse("--by takes at most %d fields", MAX_KEYS - 1);
	for (size_t i = 0; i < by.nr; i++) {
		m->keys.at[m->keys.nr] = source_find(&p->scope, by.at[i]);
		carry(p, &m->keys.at[m->keys.nr++]);
	}
	for (size_t i = 0; i < context.nr; i++) {
		struct column_source source = source_find(&p->scope, context.at[i]);

		if (has_source(&m->keys, &source) || has_source(&m->context, &source))
			continue;
		carry(p, &source);
		m->context.at[m->context.nr++] = source;
	}
}

/* The start is the cheapest place for a filter, and keeps the pairing tables small. */
static bool filter_fits_starts(const struct pairing *p)
{
	struct words fields = filter_fields(p->m->options->filter);

	for (size_t i = 0; i < fields.nr; i++) {
		const char *name = fields.at[i];
		bool generic = filter_field_is_generic(name) && !source_named(&p->scope, name);

		if (!generic && !all_starts_have(p, name))
			return false;
	}
	return true;
}

/* Never on the end, where an event that is left out would leave its start for the next. */
static void filter_samples(struct pairing *p)
{
	struct measurement *m = p->m;
	struct words fields = filter_fields(m->options->filter);

	for (size_t i = 0; i < fields.nr; i++) {
		const char *name = fields.at[i];
		struct column_source source;

		/* COMM and CPU are always the kernel's; comm and cpu mean what they do in --by. */
		if (event_field(m->sample, name) ||
		    (filter_field_is_generic(name) && isupper((unsigned char)*name)))
			continue;
		source = source_find(&p->scope, name);
		/* The name of the task at the end, which a filter knows even on stock. */
		if (!strcmp(name, "comm") && source_is_execname(&source))
			continue;
		if (source.naming >= NAME_CGROUP)
			die("a filter cannot test '%s'; use -p or -G", name);
		carry(p, &source);
	}
	m->filter = filter_and(m->filter, m->options->filter);
}

static unsigned int pairing_rows(const struct pairing *p)
{
	if (!strcmp(p->end.keys, "common_cpu"))
		return rows_per_cpu();
	if (p->recipe->stock_rows && !tfs_is_extended() && !p->m->options->size)
		return p->recipe->stock_rows;
	return rows_per_task(p->m->options);
}

static void make_relays(struct pairing *p)
{
	const struct recipe *recipe = p->recipe;
	struct measurement *m = p->m;
	bool gated = m->target.mark && recipe->subject == OF_STARTER;

	/* With one event at both ends, the end must run before the start, yet be added after it. */
	if (p->nr_starts == 1 && !gated && !(recipe->restarts && p->filter) &&
	    (recipe->subject == OF_KEY_TASK ||
	     strcmp(event_title(p->starts[0]), event_title(p->scope.end)))) {
		p->start.event = p->starts[0];
		p->start.filter = filter_and(p->start_filters[0], p->filter);
		return;
	}
	p->begin = plan_new_synthetic(&m->plan, "begin");
	p->start.event = p->begin;
	for (size_t i = 0; i < p->nr_starts; i++) {
		p->relays[i] = (struct planned_hist){
			.event = p->starts[i],
			.keys = gated ? "common_pid" : "common_cpu",
			.filter = filter_and(p->start_filters[i], p->filter),
			.size = rows_per_cpu(),
		};
		if (gated) {
			target_require(&m->target, &m->plan, &p->relays[i]);
			planned_size_for_emitting(&p->relays[i], rows_per_task(m->options));
		}
	}
}

static void plan_cancel(struct pairing *p, const struct edge *edge, const char *started)
{
	struct planned_hist cancel = { event_find(edge->event), edge->key, .filter = edge->filter };

	planned_assign(&p->m->plan, &cancel, textf("%s+0", started));
	plan_hist(&p->m->plan, cancel);
}

/* The trigger that lets the first sample through comes last. */
static void plan_triggers(struct pairing *p, const char *started)
{
	const struct recipe *recipe = p->recipe;
	struct measurement *m = p->m;
	struct plan *plan = &m->plan;

	p->start.is_start = true;
	p->start.size = pairing_rows(p);
	p->start.losses = pairing_losses() | (recipe->losses & LOSS(LOST_OVERWRITTEN));
	planned_size_for_emitting(&p->end, pairing_rows(p));
	/* The ends of starts that were left out on purpose are no loss. */
	if (!p->filter && !m->target.mark && p->start_filters[0] == recipe->starts[0].filter)
		p->end.losses |= recipe->losses & LOSS(LOST_UNMATCHED);
	if (recipe->subject == OF_KEY_TASK)
		target_require(&m->target, plan, &p->start);
	planned_emit(&p->end, p->start.event, m->sample, &p->parameters);

	plan_synthetic(plan, m->sample);
	samples_plan(m);
	if (p->begin)
		plan_synthetic(plan, p->begin);
	plan_hist(plan, p->start);
	if (recipe->cancel.event)
		plan_cancel(p, &recipe->cancel, started);
	if (recipe->restarts && p->begin)
		plan_cancel(p, &recipe->starts[0], started);
	plan->stop = plan_hist(plan, p->end);
	for (size_t i = 0; p->begin && i < p->nr_starts; i++) {
		planned_emit(&p->relays[i], p->start.event, p->begin, &p->relayed[i]);
		plan_hist(plan, p->relays[i]);
	}
}

void pairing_plan(struct measurement *m, const struct recipe *recipe)
{
	const struct options *options = m->options;
	struct pairing p = { .m = m, .recipe = recipe };
	const char *started;

	options_reject(recipe->subject == OF_NO_TASK &&
		       (options->pids || options->tids || options->user || options->cgroup),
		       "a task as the target", textf("%s; -C chooses CPUs", recipe->name));
	tfs_require();
	find_events(&p);
	target_plan(&m->target, &m->plan, options, !recipe->ignores_command);
	m->shape = result_new_latency(recipe->name);
	if (!recipe->summary)
		m->shape->event = must_format("%s to %s", recipe->starts[0].event,
					      recipe->end.event);
	m->sample = plan_new_synthetic(&m->plan, "sample");
	m->filter = options->cpu_filter;
	p.filter = filter_fits_starts(&p) ? options->filter : NULL;
	make_relays(&p);
	set_keys(&p);
	started = set_latency(&p);
	choose_sources(&p);
	if (!p.filter)
		filter_samples(&p);
	plan_triggers(&p, started);
}
