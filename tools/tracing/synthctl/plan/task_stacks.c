// SPDX-License-Identifier: GPL-2.0
/*
 * Some stacks belong to neither end of a wait: that of the waker, and that with which a task left
 * its CPU before it came to wait for one. Each such column has a pairing store of its own, in which
 * other events leave a stack under the task's pid for the end to read.
 */
#include "plan/pairing.h"
#include "plan/sizes.h"

#define WAKER		"waker_stack"
#define SWITCH		"sched:sched_switch"

/* The value of an event that gives no stack, but makes sure that the end finds something. */
#define NO_STACK	"0"

/* An event, the field with the task, the value that it leaves, and a filter or NULL. */
struct giver {
	const char *event, *task, *value, *filter;
};

static const struct giver of_kernel[] = {
	{ SWITCH, "prev_pid", KERNEL_STACK_ID, "prev_pid != 0 && !(prev_state & 48)" },
	{ "sched:sched_wakeup_new", "pid", NO_STACK },
	{ CENSUS, "prev_pid", "stack_id", "round == " CENSUS_FIRST },
	{}
};

static const struct giver of_user[] = {
	{ SWITCH, "prev_pid", USER_STACK_ID, "prev_pid != 0 && !(prev_state & 48)" },
	{ "sched:sched_wakeup_new", "pid", NO_STACK },
	{ CENSUS, "prev_pid", "user_stack_id", "round == " CENSUS_FIRST },
	{}
};

/* Nobody has woken a task that was preempted, or that still sleeps. */
static const struct giver of_waker[] = {
	{ "sched:sched_waking", "pid", FULL_STACK_ID },
	{ "sched:sched_wakeup_new", "pid", FULL_STACK_ID },
	{ SWITCH, "prev_pid", NO_STACK, "prev_pid != 0 && !(prev_state & 255)" },
	{ CENSUS, "prev_pid", NO_STACK, "round == " CENSUS_FIRST " || prev_state & 255" },
	{}
};

static bool ends_with_a_cpu(const struct pairing *p)
{
	return !p->recipe->is_pair && !strcmp(p->ends[0].edge.event, SWITCH);
}

/* The end reads the store by the first of its own keys. */
static bool ends_in_its_task(const struct pairing *p)
{
	for (size_t i = 0; i < p->nr_ends; i++) {
		struct words keys = edge_keys(&p->ends[i].edge, p->ends[i].hist.event);

		if (strcmp(keys.at[0], "common_pid"))
			return false;
	}
	return true;
}

/**
 * struct store - one of those stores in the making
 * @p: the pairing
 * @variable: the name of its variable, which also names the store
 * @has_trigger: one of its triggers has been planned
 */
struct store {
	struct pairing *p;
	const char *variable;
	bool has_trigger;
};

/* A task can be moved to a cgroup while it is off its CPU, and must then have left a stack. */
static bool keeps_all_tasks(const struct pairing *p)
{
	return p->m->target.cgroup && ends_with_a_cpu(p);
}

static void plan_giver(struct store *store, struct planned_hist hist, const char *value)
{
	struct measurement *m = store->p->m;

	if (!keeps_all_tasks(store->p))
		target_require(&m->target, &hist, hist.keys);
	words_add(&hist.clauses, textf("%s=%s", store->variable, value));
	words_add(&hist.clauses, "norows");
	planned_share(&m->plan, &hist, store->variable, store->has_trigger);
	hist.size = size_of_task_store(m->options, 0);
	hist.losses = LOSS(LOST_EVICTED);
	plan_hist(&m->plan, hist);
	store->has_trigger = true;
}

static void plan_givers(struct store *store, const struct giver *giver, size_t most)
{
	for (; giver->event && most--; giver++) {
		struct planned_hist hist = { event_find(giver->event), giver->task };

		hist.filter = giver->filter;
		plan_giver(store, hist, giver->value);
		if (!strcmp(giver->event, CENSUS))
			store->p->needs_census = true;
	}
}

/* A task's own wait has the last wakeup since its start, if there was one. */
static void plan_waker_in_task(struct store *store)
{
	const struct pairing *p = store->p;

	plan_givers(store, of_waker, 1);
	for (const struct part *start = p->starts; start < p->starts + p->nr_starts; start++) {
		struct planned_hist hist = {
			start->hist.event, "common_pid", .filter = start->hist.filter,
		};

		if (start->edge.guard)
			words_add(&hist.clauses, start->edge.guard);
		plan_giver(store, hist, NO_STACK);
	}
}

/* No end reads the stack of a task outside the target, so its last switch must make room. */
static void plan_last_read(const struct store *store)
{
	struct planned_hist hist = { event_find(SWITCH), "prev_pid", .filter = "prev_state & 48" };
	struct plan *plan = &store->p->m->plan;

	planned_assign(plan, &hist, textf("$%s+0", store->variable));
	words_add(&hist.clauses, "norows");
	plan_hist(plan, hist);
}

/* Returns the column @name, and plans its store if it needs one. */
struct column_source task_stacks_find(struct pairing *p, const char *name)
{
	struct column_source source = { name, "common_pid", .field = STACK_ID_RESULT };
	struct store store = { p };

	if (strcmp(name, WAKER)) {
		source = source_find(&p->scope, name);
		if (source.field.kind != FIELD_STACK || !ends_with_a_cpu(p) ||
		    p->recipe->task_at_start || strcmp(name, source.name))
			return source;
		source = (struct column_source){ name, "common_pid", .field = STACK_ID_RESULT };
	} else if (!ends_with_a_cpu(p) && !ends_in_its_task(p)) {
		misuse("%s has no waker; 'why --by " WAKER "' shows the waker of each sleep",
		       p->scope.title);
	}
	store.variable = plan_unique(&p->m->plan, "kept");
	source.formula = textf("$%s", store.variable);
	if (!ends_with_a_cpu(p))
		plan_waker_in_task(&store);
	else if (!strcmp(name, WAKER))
		plan_givers(&store, of_waker, SIZE_MAX);
	else if (source_has_user_frames(&source))
		plan_givers(&store, of_user, SIZE_MAX);
	else
		plan_givers(&store, of_kernel, SIZE_MAX);
	if (keeps_all_tasks(p))
		plan_last_read(&store);
	return source;
}
