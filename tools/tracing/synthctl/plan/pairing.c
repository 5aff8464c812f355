// SPDX-License-Identifier: GPL-2.0
/* From a recipe to its triggers; pairing.h has the picture. */
#include "plan/pairing.h"

static void set_latency(struct pairing *p)
{
	const char *from = p->recipe->starts[0].time, *to = p->recipe->ends[0].time, *value;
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

	if (by.nr > MAX_ROW_KEYS)
		misuse("--by takes at most %d fields", MAX_ROW_KEYS);
	for (size_t i = 0; i < by.nr; i++) {
		struct column_source *key = &m->keys.at[m->keys.nr++];

		*key = task_stacks_find(p, by.at[i]);
		carry(p, key);
		m->has_open_keys |= p->recipe->has_open_keys ||
				    ((m->options->by || p->recipe->is_pair) && !source_is_few(key));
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

/* Has each start keep its task, unless that is its key. */
static struct column_source keep_task(struct pairing *p)
{
	struct column_source source =
		source_find(&p->scope, textf("start.%s", p->recipe->task ?: "common_pid"));

	if (!source.formula && !strcmp(p->starts[0].edge.key ?: "", source.field_name))
		source.variable = FIRST_KEY;
	else
		source.variable = start_variable(p, &source);
	return source;
}

/* A task that is waiting is alive, so /proc can tell what its start did not keep. */
static void add_open_task(struct pairing *p, const char *name, enum naming naming)
{
	struct column_sources *columns = &p->m->open.columns;
	struct column_source source;

	if (has_source(columns, name))
		return;
	source = keep_task(p);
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
	m->open.are_calls = p->are_calls;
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

void pairing_plan(struct measurement *m, const struct recipe *chosen)
{
	const struct options *options = m->options;
	struct recipe copy = *chosen, *recipe = &copy;
	struct pairing p = { .m = m, .recipe = recipe };

	options_reject(recipe->subject == OF_NO_TASK &&
		       (options->pids || options->tids || options->user || options->cgroup),
		       "a task as the target", textf("%s; -C chooses CPUs", recipe->name));
	measurement_choose_engine(m);
	target_plan(&m->target, &m->plan, options, !recipe->ignores_command);
	m->plan.pids = m->target.pids.nr ? m->target.pids : m->target.tids;
	if (recipe->prepare)
		recipe->prepare(recipe, m);
	edges_find(&p);
	m->shape = result_new_latency(recipe->name);
	m->shape->revision = recipe->revision;
	m->shape->event = must_copy(recipe->title);
	m->if_empty = hint_for_nothing(m, recipe->title ?: recipe->watches ?:
					  words_join(&m->events, ", "), recipe->advice);

	filter_place(&p);
	starts_prepare(&p);
	filter_begin(&p);
	ends_prepare(&p);
	set_latency(&p);
	/* A long string is kept last. If the other keys come just before it, no end copies them. */
	if (p.are_calls)
		keep_task(&p);
	choose_keys(&p);
	choose_context(&p);
	describe_open_waits(&p);
	explain_carry(&p);
	ends_filter(&p);
	starts_plan_store(&p);
	ends_plan(&p);
	starts_plan_rest(&p);
}
