// SPDX-License-Identifier: GPL-2.0
/* The triggers that keep a recipe's starts, and those that take a start back. */
#include <assert.h>

#include "plan/pairing.h"
#include "tracefs/event_filter.h"

/* The expression by which @edge gives @field. */
const char *stand_in(const struct edge *edge, const char *field)
{
	struct words stand_ins = words_split(edge->stand_ins, " ");

	return words_after(&stand_ins, textf("%s=", field)) ?: field;
}

/* Does each start give @field? With @as_it_is, a stand-in does not count. */
bool starts_have(const struct pairing *p, const char *field, bool as_it_is)
{
	for (const struct emitter *start = p->starts; start < p->starts + p->nr_starts; start++) {
		bool is_replaced = stand_in(&start->edge, field) != field;

		if (is_replaced ? as_it_is : !event_field(start->hist.event, field))
			return false;
	}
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

/* Gives the name of a field of "begin" that start number i fills with @values[i]. */
static const char *relay(struct pairing *p, const char *const *values, struct field type)
{
	struct plan *plan = &p->m->plan;

	assert(values[0]);
	for (size_t i = 0; i < p->relayed.nr; i++)
		if (!strcmp(p->relayed.at[i], values[0]))
			return p->begin->fields[i].name;
	type.name = plan_unique(plan, "f");
	event_add_field(p->begin, type);
	words_add(&p->relayed, values[0]);
	for (size_t i = 0; i < p->nr_starts; i++)
		words_add(&p->starts[i].parameters,
			  planned_assign(plan, &p->starts[i].hist, values[i]));
	return type.name;
}

/* The expression for a column of the start, in the trigger that keeps the starts. */
const char *start_value(struct pairing *p, const struct column_source *source)
{
	const char *values[MAX_STARTS] = {};

	for (size_t i = 0; i < p->nr_starts; i++)
		values[i] = source_value(source, stand_in(&p->starts[i].edge, source->field_name),
					 NULL);
	return p->begin ? relay(p, values, source->field) : values[0];
}

/* Has each start keep a column, and returns the reference to that variable. */
const char *start_variable(struct pairing *p, const struct column_source *source)
{
	const char *value = start_value(p, source);

	for (size_t i = 0; i < p->store.clauses.nr; i++) {
		const char *clause = p->store.clauses.at[i], *equals = strchr(clause, '=');

		if (equals && !strcmp(equals + 1, value))
			return textf("$%.*s", (int)(equals - clause), clause);
	}
	return planned_assign(&p->m->plan, &p->store, value);
}

static struct field key_type(const struct event *event, const char *key)
{
	const struct field *field = event_field(event, key);

	return field ? *field : (struct field)UNSIGNED_RESULT;
}

static void set_keys(struct pairing *p)
{
	struct words ends = edge_keys(&p->ends[0].edge, p->scope.end), keys = {};

	for (size_t k = 0; k < ends.nr; k++) {
		const char *values[MAX_STARTS] = {};
		struct field type = {};

		for (size_t i = p->nr_starts; i--;) {
			values[i] = edge_keys(&p->starts[i].edge, p->starts[i].hist.event).at[k];
			type = key_type(p->starts[i].hist.event, values[i]);
			if (type.kind != key_type(p->scope.end, ends.at[k]).kind)
				die("'%s' cannot pair with '%s': only one is a string", values[i],
				    ends.at[k]);
		}
		words_add(&keys, p->begin ? relay(p, values, type) : values[0]);
	}
	p->store.keys = words_join(&keys, ",");
}

static bool needs_relays(const struct pairing *p)
{
	if (p->nr_starts > 1 || p->begin_filter)
		return true;
	/* With one event at both ends, the end must run before the start, yet be added after it. */
	return p->recipe->subject != OF_KEY_TASK &&
	       !strcmp(event_title(p->starts[0].hist.event), event_title(p->scope.end));
}

/* Settles which trigger keeps the starts, and under which keys. */
void starts_prepare(struct pairing *p)
{
	struct measurement *m = p->m;

	if (needs_relays(p)) {
		p->begin = plan_new_synthetic(&m->plan, "begin");
		p->store.event = p->begin;
	} else {
		p->store.event = p->starts[0].hist.event;
		p->store.filter = filter_and(p->starts[0].hist.filter, p->event_filter);
	}
	set_keys(p);
}

/*
 * It is cheapest to turn a task away at its own event. But if the start that is stored
 * under the key may be left from an earlier task, the store must hear of it, and then
 * forgets that start.
 */
static bool relays_test_target(const struct pairing *p)
{
	return p->begin && p->recipe->always_ends;
}

static void require_target(struct pairing *p, struct planned_hist *hist, const struct edge *edge)
{
	target_require(&p->m->target, hist, stand_in(edge, p->recipe->task ?: "common_pid"));
}

static void add_guard(struct planned_hist *hist, const struct edge *edge)
{
	if (edge->guard)
		words_add(&hist->clauses, edge->guard);
}

static struct planned_hist on_edge(const struct edge *edge, const struct event *event,
				   const char *filter)
{
	struct words keys = edge_keys(edge, event);
	struct planned_hist hist = { event, words_join(&keys, ","), .filter = filter };

	add_guard(&hist, edge);
	return hist;
}

/* Arithmetic consumes the start, so that no end can have it. */
static void plan_cancel(struct pairing *p, struct planned_hist cancel)
{
	planned_assign(&p->m->plan, &cancel, textf("%s+0", p->started));
	plan_hist(&p->m->plan, cancel);
}

static void plan_recipe_cancel(struct pairing *p, const struct edge *edge)
{
	struct planned_hist cancel = on_edge(edge, event_find(edge->event), edge->filter);

	/*
	 * Some kernels report a timer as cancelled just before it expires. A plain read takes
	 * the start off the list of those that wait, and still lets that end have it.
	 */
	if (p->recipe->is_deadline) {
		planned_assign(&p->m->plan, &cancel, p->started);
		plan_hist(&p->m->plan, cancel);
	} else {
		plan_cancel(p, cancel);
	}
}

/* Plans the trigger that keeps the starts. It comes before all that read its variables. */
void starts_plan_store(struct pairing *p)
{
	const struct recipe *recipe = p->recipe;
	struct plan *plan = &p->m->plan;

	p->store.is_start = true;
	p->store.losses = LOSS(LOST_EVICTED) | (recipe->losses & LOSS(LOST_OVERWRITTEN));
	/* A start that came before its end could be heard would seem to wait for ever. */
	p->store.paused = true;
	if (p->nests)
		words_add(&p->store.clauses, "nest");
	if (!relays_test_target(p))
		require_target(p, &p->store, &p->starts[0].edge);
	if (p->begin)
		plan_synthetic(plan, p->begin);
	else
		add_guard(&p->store, &p->starts[0].edge);
	plan_hist(plan, p->store);
	if (recipe->cancel.event)
		plan_recipe_cancel(p, &recipe->cancel);
}

/* A start that the filter leaves out still replaces the one before it. */
static void plan_left_out(struct pairing *p)
{
	const struct emitter *start = &p->starts[0];
	const char *others;

	if (p->event_filter) {
		others = filter_and(start->hist.filter, textf("!(%s)", p->event_filter));
		plan_cancel(p, on_edge(&start->edge, start->hist.event, others));
	}
	if (p->begin_filter) {
		others = textf("!(%s)", p->store.filter);
		plan_cancel(p, (struct planned_hist){ p->begin, p->store.keys, .filter = others });
	}
}

static void plan_relay(struct pairing *p, struct emitter *start)
{
	struct planned_hist *hist = &start->hist;

	hist->keys = "common_cpu";
	hist->size = rows_per_cpu();
	hist->filter = filter_and(hist->filter, p->event_filter);
	add_guard(hist, &start->edge);
	if (relays_test_target(p))
		require_target(p, hist, &start->edge);
	planned_emit(hist, p->begin, p->begin, &start->parameters);
	plan_hist(&p->m->plan, *hist);
}

/* Plans what comes after the ends. Its last step lets the first start through. */
void starts_plan_rest(struct pairing *p)
{
	struct plan *plan = &p->m->plan;

	if (!p->recipe->always_ends && !p->nests)
		plan_left_out(p);
	for (size_t i = 0; p->begin && i < p->nr_starts; i++)
		plan_relay(p, &p->starts[i]);
	plan_add(plan, planned_request(plan, p->store, "cont"));
	if (words_have(&p->m->events, CENSUS))
		plan_add(plan, (struct step){ plan->folder, CENSUS_FILE, CENSUS_FIRST });
	if (p->recipe->clip.event)
		plan->clip = (struct step){ plan->folder, CENSUS_FILE, CENSUS_LAST };
}
