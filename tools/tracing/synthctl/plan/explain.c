// SPDX-License-Identifier: GPL-2.0
/* The table of samples itself emits "worst", so that has each sample that a result can name. */
#include "engine/engine.h"
#include "plan/pairing.h"
#include "tracefs/files.h"
#include "tracefs/owner.h"

/* The recipes whose samples are a device's time, and the field of the start with its name. */
static const struct device {
	const char *recipe, *state, *field;
} devices[] = {
	{ "block", "disk", "disk" },
	{ "connect", "network" },
};

static const struct device *device_of(const struct recipe *recipe)
{
	for (size_t i = 0; i < countof(devices); i++)
		if (!strcmp(devices[i].recipe, recipe->name))
			return &devices[i];
	return NULL;
}

/* A pair that ends in the scheduler is about the task that its key names. */
static const char *task_in_key(const struct pairing *p)
{
	struct words keys = words_split(p->recipe->ends[0].key, ",");

	if (!p->recipe->is_pair || strcmp(p->scope.end->system, "sched"))
		return NULL;
	for (size_t i = 0; i < keys.nr; i++)
		if (!strcmp(strrchr(keys.at[i], '_') ?: textf("_%s", keys.at[i]), "_pid"))
			return keys.at[i];
	return NULL;
}

static enum explained find_subject(const struct pairing *p)
{
	const struct recipe *recipe = p->recipe;

	if (recipe->subject == OF_NO_TASK || recipe->is_deadline)
		return EXPLAINED_BY_CPU;
	if (device_of(recipe))
		return EXPLAINED_BY_DEVICE;
	if (task_in_key(p) || (recipe->subject == OF_KEY_TASK && recipe->task))
		return EXPLAINED_BY_TASK;
	return EXPLAINED_BY_ENDER;
}

/* The id is left as events have it, even in a container. */
static void carry_field(struct pairing *p, const char *name, enum side side, const char *field)
{
	struct column_source source = plain_field(side == AT_START ? p->scope.start : p->scope.end,
						  field);

	source.name = name;
	source.side = side;
	carry(p, &source);
	words_add(&p->m->explain.slots, source.slot);
}

/* The kernel lets a uprobe serve either perf or tracefs, so this is a twin of @entry. */
static void plan_calls(struct measurement *m, const struct event *entry)
{
	const char *prefix = textf("p:%s/%s ", entry->system, entry->name);
	struct plan *setup = &m->explain.setup;

	m->explain.calls = event_new(m->plan.name, textf("%s_calls", m->plan.name));
	for (size_t i = 0; i < m->plan.nr_steps; i++) {
		const char *place = skip_prefix(m->plan.steps[i].text ?: "", prefix);

		if (!place)
			continue;
		plan_define(setup, m->explain.calls, "p", words_split(place, BLANKS).at[0]);
		setup->steps[setup->nr_steps - 1].undo = NULL;
	}
}

/* Only a thread's own time has a user stack. */
static bool prints_user_stacks(const struct pairing *p)
{
	const struct measurement *m = p->m;

	if (!m->options->has_threshold || m->is_printed ||
	    (m->explain.by != EXPLAINED_BY_TASK && m->explain.by != EXPLAINED_BY_ENDER))
		return false;
	for (const struct column_source *key = m->keys.at; key < m->keys.at + m->keys.nr; key++)
		if (key->field.kind == FIELD_STACK && strstr(key->name, "user_stack"))
			return true;
	return false;
}

/* perf gives a thread the id that it has in our pid namespace, as a column does. */
static void carry_thread(struct pairing *p)
{
	struct column_source *thread = &p->m->explain.thread;

	if (task_in_key(p) || p->m->explain.by == EXPLAINED_BY_ENDER)
		*thread = source_find(&p->scope, textf("end.%s", task_in_key(p) ?: "common_pid"));
	else
		*thread = source_find(&p->scope, textf("start.%s", p->recipe->task));
	carry(p, thread);
}

void explain_carry(struct pairing *p)
{
	const struct device *device = device_of(p->recipe);
	struct explain_plan *explain = &p->m->explain;

	explain->by = find_subject(p);
	plan_init(&explain->setup, p->m->plan.name);
	if (p->nests && p->starts[0].hist.event->in_program)
		plan_calls(p->m, p->starts[0].hist.event);
	if (prints_user_stacks(p))
		carry_thread(p);
	if (!p->m->options->explain)
		return;
	options_reject(p->m->is_printed, "--explain", "--dry-run, as no shell line can do it");
	if (task_in_key(p))
		carry_field(p, EXPLAINED_TASK, AT_END, task_in_key(p));
	else if (explain->by == EXPLAINED_BY_CPU)
		carry_field(p, EXPLAINED_TASK, AT_END, "common_pid");
	else
		carry_field(p, EXPLAINED_TASK, AT_START, p->recipe->task ?: "common_pid");
	explain->state = device ? device->state : NULL;
	if (device && device->field)
		carry_field(p, EXPLAINED_DEVICE, AT_START, device->field);
}

void explain_plan(struct measurement *m, struct planned_hist *table, const char *tracked)
{
	struct explain_plan *explain = &m->explain;
	struct plan *setup = &explain->setup;

	if (!m->options->explain)
		return;
	explain->worst = plan_new_synthetic(&m->plan, "worst");
	event_add_field(explain->worst, *event_own_field(m->sample, LATENCY));
	for (size_t i = 0; i < explain->slots.nr; i++)
		event_add_field(explain->worst, *event_own_field(m->sample, explain->slots.at[i]));
	words_add(&table->clauses, textf("onmax(%1$s).trace(%2$s,%1$s,%3$s)", tracked,
					 explain->worst->name, words_join(&explain->slots, ",")));

	if (!engine_is_inside()) {
		setup->folder = instance_folder(textf("%s" EXPLAIN_SUFFIX, m->plan.name));
		plan_add(setup, (struct step){ setup->folder });
	}
	plan_synthetic(setup, explain->worst);
	plan_record(setup, setup->folder, event_title(explain->worst));
}
