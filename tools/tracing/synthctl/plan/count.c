// SPDX-License-Identifier: GPL-2.0
/* Counting one event, and summing its fields. */
#include "plan/measure.h"
#include "tracefs/event_filter.h"
#include "tracefs/files.h"

#define COUNT_ROWS 16384

static struct facet find_value(const struct scope *scope, const char *spec)
{
	static const char statistics[] = "min max avg p50 p90 p99 p999";
	struct words known = words_split(statistics, " ");
	char *statistic = textf("%s", spec);
	struct facet facet = facet_find(scope, strsep(&statistic, "."));

	if (facet.field.kind != FIELD_NUMBER || facet_is_looked_up(&facet))
		die("'%s' is not a number, so it has no sum", facet.name);
	if (statistic && !words_have(&known, statistic))
		misuse("there is no statistic .%s; there are %s", statistic, statistics);
	if (statistic && !kernel_is_extended())
		die(".%s needs a kernel with synthtrace's hist triggers", statistic);
	facet.name = spec;
	facet.modifier = statistic;
	return facet;
}

static void choose_facets(struct measurement *m, const struct event *event, const char *key_list,
			  const char *sum_list)
{
	struct words keys = words_split(key_list, ","), sums = words_split(sum_list, ",");
	struct scope scope = { .title = event_title(event), .end = event };

	if (keys.nr > MAX_KEYS)
		misuse("a count has at most %d keys", MAX_KEYS);
	if (sums.nr > MAX_VALUES)
		misuse("a count has at most %d sums", MAX_VALUES);
	for (size_t i = 0; i < keys.nr; i++) {
		struct facet *key = &m->keys.at[m->keys.nr++];

		*key = facet_find(&scope, keys.at[i]);
		result_add_key(m->shape, key->name, key->flags);
	}
	for (size_t i = 0; i < sums.nr; i++) {
		m->values.at[m->values.nr++] = find_value(&scope, sums.at[i]);
		result_add_value(m->shape, sums.at[i], 0);
	}
}

static void relay_facets(struct measurement *m, struct facets *facets, struct table *relay,
			 struct words *parameters)
{
	for (size_t i = 0; i < facets->nr; i++) {
		struct facet *facet = &facets->at[i];
		struct field field = facet->field;

		field.name = plan_unique(&m->plan, "f");
		facet->slot = field.name;
		event_add_field(m->sample, field);
		words_add(parameters, table_assign(&m->plan, relay, facet->source));
	}
}

/*
 * A target is looked up under the thread, whatever the rows' keys, and a switch
 * pauses every histogram of an event. Both need an event of the count's own.
 */
static struct table make_relay(struct measurement *m, const struct event *event)
{
	struct table relay = { event, "common_cpu", .filter = m->filter, .size = rows_per_cpu() };
	struct words parameters = {};

	m->sample = plan_new_synthetic(&m->plan, "sample");
	m->filter = NULL;
	if (m->target.mark) {
		relay.keys = "common_pid";
		target_require(&m->target, &m->plan, &relay);
		table_size_for_emitting(&relay, rows_per_task(m->options));
	}
	/* An event needs a field. */
	event_add_field(m->sample, (struct field){ "thread", FIELD_NUMBER, 4, true });
	words_add(&parameters, table_assign(&m->plan, &relay, "common_pid"));
	relay_facets(m, &m->keys, &relay, &parameters);
	relay_facets(m, &m->values, &relay, &parameters);
	table_emit(&relay, m->sample, m->sample, &parameters);
	plan_synthetic(&m->plan, m->sample);
	return relay;
}

static const char *listed(const struct facets *facets)
{
	struct words words = {};

	for (size_t i = 0; i < facets->nr; i++)
		words_add(&words, facet_key(&facets->at[i]));
	return words_join(&words, ",");
}

/* @keys and @sums are lists, which like @filter may be NULL. */
void count_event(struct measurement *m, struct event *event, const char *keys, const char *sums,
		 const char *filter)
{
	const struct options *options = m->options;
	struct table relay = {}, table = {
		.size = options->size ?: COUNT_ROWS,
		.paused = options->switch_on,
		.role = TABLE_SAMPLES,
		.losses = LOSS(LOST_DROPPED),
	};

	options_reject(options->has_threshold, "--threshold", "a count");
	options_reject(options->capture, "--capture", "a count");
	options_reject(options->time, "--time", "a count");
	filter_check(filter, event);
	choose_facets(m, event, keys, sums);
	target_plan(&m->target, &m->plan, options, true);
	m->counted = event;
	m->sample = event;
	m->filter = filter_and(filter, options->cpu_filter);
	if (m->target.mark || options->switch_on || options->switch_off)
		relay = make_relay(m, event);
	table.event = m->sample;
	table.filter = m->filter;
	table.keys = m->keys.nr ? listed(&m->keys) : "common_type";
	if (m->values.nr)
		words_add(&table.clauses, textf("vals=%s", listed(&m->values)));
	m->plan.stop = plan_table(&m->plan, table);
	table.paused = true;
	m->plan.stop.text = table_command(&table);
	switches_plan(m);
	if (relay.event)
		m->plan.stop = plan_table(&m->plan, relay);
	if (!kernel_is_extended())
		result_add_note(m->shape, "stock kernel: a full table drops all new keys");
}
