// SPDX-License-Identifier: GPL-2.0
/* The plan of "why". The engine divides each thread's time, and one table adds up the stretches. */
#include "plan/filter_names.h"
#include "plan/filter_parts.h"
#include "plan/probe.h"
#include "plan/recipe.h"
#include "plan/sizes.h"
#include "result/states.h"
#include "tracefs/event_filter.h"

/* A table that is keyed by more than names may come to have many rows for each thread. */
#define MOST_ROWS 262144

/* The first three are the keys of every result, and --by can add any of the others. */
static const struct column_source columns[] = {
	{ KEY_COMM, "comm" },
	{ KEY_STATE, "state" },
	{ KEY_CULPRIT, "culprit" },
	{ "pid", "pid" },
	{ "tgid", "pid", .formula = "tgid(%s)", SIGNED_RESULT },
	{ "cgroup", "pid", AT_END, NAME_CGROUP, "cgroup(%s)", UNSIGNED_RESULT },
	{ SAVED_CULPRIT_PID, "culprit_pid" },
	{ STRETCH_WAIT, "wait" },
	{ "syscall", "syscall", AT_END, NAME_SYSCALL },
	{ "stack", "stack", .field = STACK_ID_RESULT },
	{ "user_stack", "user_stack", .field = STACK_ID_RESULT },
	{ "waker_stack", "waker_stack", .field = STACK_ID_RESULT },
	{}
};

#define FIXED_KEYS 3

static void add_key(struct measurement *m, const struct scope *scope, const char *name)
{
	struct words known = {};

	for (size_t i = 0; i < m->keys.nr; i++)
		if (!strcmp(m->keys.at[i].name, name))
			return;
	for (const struct column_source *column = columns; column->name; column++)
		words_add(&known, column->name);
	if (!words_have(&known, name))
		misuse("why cannot go by '%s'; it knows %s", name, words_join(&known, ", "));
	if (m->keys.nr == FIXED_KEYS + MAX_ROW_KEYS)
		misuse("--by adds at most %d keys", MAX_ROW_KEYS);
	m->keys.at[m->keys.nr++] = source_find(scope, name);
}

static void choose_columns(struct measurement *m, const struct scope *scope)
{
	struct words by = words_split(m->options->by, ",");

	for (size_t i = 0; i < FIXED_KEYS; i++)
		add_key(m, scope, columns[i].name);
	for (size_t i = 0; i < by.nr; i++)
		add_key(m, scope, by.at[i]);
	m->context.at[m->context.nr++] = source_find(scope, "pid");
	m->context.at[m->context.nr] = source_find(scope, SAVED_CULPRIT_PID);
	m->context.at[m->context.nr++].is_optional = true;
	samples_prepare(m);
	result_add_value(m->shape, VALUE_IDLE, COLUMN_NS);
}

static const char *field_of_event(const char *name, void *scope)
{
	struct column_source source = source_find_tested(scope, name);

	if (source.formula)
		die("the filter of why cannot test '%s'; a target such as -p or -G can", name);
	return source.field_name;
}

/* The engine gathers only the stacks that it is asked for. */
static const char *start_command(const struct measurement *m)
{
	const char *command = "start";

	for (size_t i = 0; i < m->keys.nr; i++)
		if (m->keys.at[i].field.kind == FIELD_STACK)
			command = textf("%s %s", command, m->keys.at[i].field_name);
	return command;
}

/* Two more keys tell idleness from other waits, and name the culprit that is a cgroup. */
static void plan_table(struct measurement *m, const char *filter)
{
	struct planned_hist hist = { m->sample, ANY_KEY, .filter = filter };
	const char *keys = textf("%s,%s", samples_keys(m), STRETCH_CGROUP);

	if (result_find_key(m->shape, STRETCH_WAIT) < 0)
		keys = textf("%s,%s", keys, STRETCH_WAIT);
	/* The sum of a variable that is just a field would go by the name of the field. */
	words_add(&hist.clauses, LATENCY "=time+0");
	words_add(&hist.clauses, textf("by(%s)", keys));
	m->latency = "$" LATENCY;
	m->has_open_keys = m->keys.nr > FIXED_KEYS;
	hist.grows_to = m->options->size ? 0 : MOST_ROWS;
	samples_plan(m, &hist);
}

void states_plan(struct measurement *m)
{
	const struct options *options = m->options;
	struct scope scope = { "why", columns };
	struct plan *plan = &m->plan;
	const char *filter = NULL;

	measurement_choose_engine(m);
	m->sample = event_or_probe(plan, "synthtrace:task_time", &filter);
	m->shape = result_new_latency(STATES_RECIPE);
	m->are_stretches = true;
	scope.end = m->sample;
	filter = filter_moved(filter_resolve(&scope, options->filter), field_of_event, &scope);
	target_plan(&m->target, plan, options, true);
	choose_columns(m, &scope);
	m->if_empty = hint_for_nothing(m, "the time of each thread", NULL);
	plan_table(m, filter);
	plan_add(plan, (struct step){ plan->folder, STATES_FILE, start_command(m), "stop" });
	plan->cut = (struct step){ plan->folder, STATES_FILE, "cut" };
	plan->stop = (struct step){ plan->folder, STATES_FILE, "stop" };
}
