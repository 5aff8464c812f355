// SPDX-License-Identifier: GPL-2.0
/* The triggers that keep a recipe's starts, and those that take a start back. */
#include <assert.h>

#include "plan/pairing.h"
#include "plan/sizes.h"
#include "tracefs/event_filter.h"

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

/* The column as an expression of start number @i. */
static const char *start_value(const struct pairing *p, size_t i,
			       const struct column_source *source)
{
	return source_value(source, stand_in(&p->starts[i].edge, source->field_name), NULL);
}

/* Has "begin" carry a column of the start, and returns the name of that field. */
const char *begin_field(struct pairing *p, const struct column_source *source)
{
	const char *values[MAX_EDGES] = {};

	for (size_t i = 0; i < p->nr_starts; i++)
		values[i] = start_value(p, i, source);
	return relay(p, values, source->field);
}

/* Has each start keep its time, and returns the reference to that variable. */
const char *start_time(struct pairing *p)
{
	const char *name = plan_unique(&p->m->plan, "since_");

	for (size_t i = 0; i < p->nr_keepers; i++)
		words_add(&p->keepers[i].hist.clauses, textf("%s=common_timestamp", name));
	words_add(&p->kept_first, textf("$%s", name));
	return textf("$%s", name);
}

/* The same for a column, whose value a repeated start replaces in any case. */
const char *last_start_variable(struct pairing *p, const struct column_source *source)
{
	const char *value = p->begin ? begin_field(p, source) : start_value(p, 0, source), *name;
	const struct words *kept = &p->keepers->hist.clauses;

	for (size_t i = 0; i < kept->nr; i++) {
		const char *equals = strchr(kept->at[i], '=');

		if (equals && !strcmp(equals + 1, value))
			return textf("$%.*s", (int)(equals - kept->at[i]), kept->at[i]);
	}
	name = plan_unique(&p->m->plan, textf("%s_", source->name));
	for (size_t i = 0; i < p->nr_keepers; i++)
		words_add(&p->keepers[i].hist.clauses,
			  textf("%s=%s", name, i ? start_value(p, i, source) : value));
	p->start_words += field_words(&source->field);
	return textf("$%s", name);
}

/* The same for a column that describes the start from which the time counts. */
const char *start_variable(struct pairing *p, const struct column_source *source)
{
	const char *variable = last_start_variable(p, source);

	if (!words_have(&p->kept_first, variable))
		words_add(&p->kept_first, variable);
	return variable;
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
		const char *values[MAX_EDGES] = {};
		struct field type = {};

		for (size_t i = p->nr_starts; i--;) {
			values[i] = edge_keys(&p->starts[i].edge, p->starts[i].hist.event).at[k];
			type = key_type(p->starts[i].hist.event, values[i]);
			if (type.kind != key_type(p->scope.end, ends.at[k]).kind)
				die("'%s' cannot pair with '%s': only one is a string", values[i],
				    ends.at[k]);
		}
		if (p->begin)
			words_add(&keys, relay(p, values, type));
	}
	p->on_begin.hist.keys = words_join(&keys, ",");
}

static bool needs_begin(const struct pairing *p)
{
	if (p->begin_filter)
		return true;
	/* With one event at both ends, the end must run before the start, yet be added after it. */
	for (size_t i = 0; p->recipe->subject != OF_KEY_TASK && i < p->nr_starts; i++)
		if (!strcmp(event_title(p->starts[i].hist.event), event_title(p->scope.end)))
			return true;
	return false;
}

/* Settles which triggers keep the starts. */
void starts_prepare(struct pairing *p)
{
	p->keepers = p->starts;
	p->nr_keepers = p->nr_starts;
	if (needs_begin(p)) {
		p->begin = plan_new_synthetic(&p->m->plan, "begin");
		p->on_begin.hist.event = p->begin;
		p->keepers = &p->on_begin;
		p->nr_keepers = 1;
	}
	set_keys(p);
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

/* Plans a trigger that does nothing but work out @value. */
static void plan_read(struct pairing *p, struct planned_hist hist, const char *value)
{
	planned_assign(&p->m->plan, &hist, value);
	words_add(&hist.clauses, "norows");
	plan_hist(&p->m->plan, hist);
}

/* Arithmetic consumes the start, so that no end can have it. */
static void plan_cancel(struct pairing *p, struct planned_hist cancel)
{
	plan_read(p, cancel, textf("%s+0", p->started));
}

static void plan_recipe_cancel(struct pairing *p, const struct part *part)
{
	struct planned_hist cancel = on_edge(&part->edge, part->hist.event, part->hist.filter);

	/*
	 * Some kernels report a timer as cancelled just before it expires. A plain read takes
	 * the start off the list of those that wait, and still lets that end have it.
	 */
	if (p->recipe->is_deadline)
		plan_read(p, cancel, p->started);
	else
		plan_cancel(p, cancel);
}

static unsigned int store_size(const struct pairing *p)
{
	struct words keys = edge_keys(&p->ends[0].edge, p->scope.end);

	if (keys.nr == 1 && !strcmp(keys.at[0], "common_cpu"))
		return size_per_cpu();
	/* Nothing is known of how many starts of a pair wait at once, or ever end. */
	return p->recipe->is_pair ? size_of_store(p->m->options) :
				    size_of_task_store(p->m->options, p->start_words);
}

/* Gives the trigger on a start event its keys, and all that it tests. */
static struct planned_hist on_start(struct pairing *p, const struct part *start)
{
	struct words keys = edge_keys(&start->edge, start->hist.event);
	struct planned_hist hist = start->hist;

	hist.keys = words_join(&keys, ",");
	hist.filter = filter_and(hist.filter, p->event_filter);
	/*
	 * It is cheapest to turn a task away at its own event. But if the start that is stored
	 * under the key may be left from an earlier task, the store must hear of it, and then
	 * forgets that start.
	 */
	if (!p->begin || p->recipe->always_ends)
		require_target(p, &hist, &start->edge);
	add_guard(&hist, &start->edge);
	return hist;
}

/* The store is read through one event. That of the end is read in any case. */
static size_t read_keeper(const struct pairing *p)
{
	for (size_t i = 0; i < p->nr_keepers; i++)
		if (!strcmp(event_title(p->keepers[i].hist.event), event_title(p->scope.end)))
			return i;
	return 0;
}

/* Plans the triggers that keep the starts. They come before all that read their variables. */
void starts_plan_store(struct pairing *p)
{
	const struct recipe *recipe = p->recipe;
	unsigned int size = store_size(p);
	struct plan *plan = &p->m->plan;

	if (p->begin)
		plan_synthetic(plan, p->begin);
	for (size_t i = 0; i < p->nr_keepers; i++) {
		struct planned_hist store = p->begin ? p->on_begin.hist :
						       on_start(p, &p->starts[i]);

		if (p->begin && !recipe->always_ends)
			require_target(p, &store, &p->starts[0].edge);
		if (p->nr_keepers > 1)
			planned_share(plan, &store, "starts", i != read_keeper(p));
		if (p->nests)
			words_add(&store.clauses, "nest");
		if (recipe->from_first)
			words_add(&store.clauses,
				  textf("first(%s)", words_join(&p->kept_first, ",")));
		planned_keep_starts(&store, size);
		store.losses |= recipe->losses & LOSS(LOST_OVERWRITTEN);
		plan_hist(plan, store);
	}
	for (size_t i = 0; i < p->nr_cancels; i++)
		plan_recipe_cancel(p, &p->cancels[i]);
}

/* A start that the filter leaves out still replaces the one before it. */
static void plan_left_out(struct pairing *p)
{
	const struct planned_hist *store = &p->on_begin.hist;
	const char *others;

	for (size_t i = 0; p->event_filter && i < p->nr_starts; i++) {
		const struct part *start = &p->starts[i];

		others = filter_and(start->hist.filter, textf("!(%s)", p->event_filter));
		plan_cancel(p, on_edge(&start->edge, start->hist.event, others));
	}
	if (p->begin_filter) {
		others = textf("!(%s)", store->filter);
		plan_cancel(p, (struct planned_hist){ p->begin, store->keys, .filter = others });
	}
}

/* Plans what comes after the ends. Its last steps let the first starts through. */
void starts_plan_rest(struct pairing *p)
{
	struct plan *plan = &p->m->plan;

	if (!p->recipe->always_ends && !p->nests && !p->recipe->from_first)
		plan_left_out(p);
	for (size_t i = 0; p->begin && i < p->nr_starts; i++) {
		struct planned_hist relay = on_start(p, &p->starts[i]);

		relay.keys = ANY_KEY;
		planned_emit(&relay, p->begin, p->begin, &p->starts[i].parameters);
		plan_hist(plan, relay);
	}
	plan_let_starts_through(plan);
	if (words_have(&p->m->events, CENSUS) || p->needs_census)
		plan_add(plan, (struct step){ plan->folder, CENSUS_FILE, CENSUS_FIRST });
	if (p->recipe->clip.event)
		plan->clip = (struct step){ plan->folder, CENSUS_FILE, CENSUS_LAST };
}
