// SPDX-License-Identifier: GPL-2.0
/* Counting one event, and summing its fields. */
#include "plan/measure.h"
#include "tracefs/event_filter.h"
#include "tracefs/files.h"

#define COUNT_ROWS 16384

static struct column_source find_value(const struct scope *scope, const char *spec)
{
	static const char statistics[] = "min max avg p50 p90 p99 p999";
	struct words known = words_split(statistics, " ");
	char *statistic = textf("%s", spec);
	struct column_source source = source_find(scope, strsep(&statistic, "."));

	if (source.field.kind != FIELD_NUMBER || source_is_looked_up(&source))
		die("'%s' is not a number, so it has no sum", source.name);
	if (statistic && !words_have(&known, statistic))
		misuse("there is no statistic .%s; there are %s", statistic, statistics);
	if (statistic && !tfs_is_extended())
		die(".%s needs a kernel with synthtrace's hist triggers", statistic);
	source.name = spec;
	source.modifier = statistic;
	return source;
}

static void choose_sources(struct measurement *m, const struct event *event, const char *key_list,
			   const char *sum_list)
{
	struct words keys = words_split(key_list, ","), sums = words_split(sum_list, ",");
	struct scope scope = { .title = event_title(event), .end = event };

	if (keys.nr > MAX_KEYS)
		misuse("a count has at most %d keys", MAX_KEYS);
	if (sums.nr > MAX_VALUES)
		misuse("a count has at most %d sums", MAX_VALUES);
	for (size_t i = 0; i < keys.nr; i++) {
		struct column_source *key = &m->keys.at[m->keys.nr++];

		*key = source_find(&scope, keys.at[i]);
		result_add_key(m->shape, key->name, key->flags);
	}
	for (size_t i = 0; i < sums.nr; i++) {
		m->values.at[m->values.nr++] = find_value(&scope, sums.at[i]);
		result_add_value(m->shape, sums.at[i], 0);
	}
}

static void relay_sources(struct measurement *m, struct column_sources *sources,
			  struct planned_hist *relay, struct words *parameters)
{
	for (size_t i = 0; i < sources->nr; i++) {
		struct column_source *source = &sources->at[i];
		struct field field = source->field;

		field.name = plan_unique(&m->plan, "f");
		source->slot = field.name;
		event_add_field(m->sample, field);
		words_add(parameters, planned_assign(&m->plan, relay, source->field_name));
	}
}

/*
 * A target is looked up under the thread, whatever the rows' keys, and a switch
 * pauses every histogram of an event. Both need an event of the count's own.
 */
static struct planned_hist make_relay(struct measurement *m, const struct event *event)
{
	struct planned_hist relay = {
		event, "common_cpu", .filter = m->filter, .size = rows_per_cpu(),
	};
	struct words parameters = {};

	m->sample = plan_new_synthetic(&m->plan, "sample");
	m->filter = NULL;
	if (m->target.mark) {
		relay.keys = "common_pid";
		target_require(&m->target, &m->plan, &relay);
		planned_size_for_emitting(&relay, rows_per_task(m->options));
	}
	/* An event needs a field. */
	event_add_field(m->sample, (struct field){ "thread", FIELD_NUMBER, 4, true });
	words_add(&parameters, planned_assign(&m->plan, &relay, "common_pid"));
	relay_sources(m, &m->keys, &relay, &parameters);
	relay_sources(m, &m->values, &relay, &parameters);
	planned_emit(&relay, m->sample, m->sample, &parameters);
	plan_synthetic(&m->plan, m->sample);
	return relay;
}

static const char *listed(const struct column_sources *sources)
{
	struct words words = {};

	for (size_t i = 0; i < sources->nr; i++)
		words_add(&words, source_key(&sources->at[i]));
	return words_join(&words, ",");
}

/* @keys and @sums are lists, which like @filter may be NULL. */
void count_event(struct measurement *m, struct event *event, const char *keys, const char *sums,
		 const char *filter)
{
	const struct options *options = m->options;
	struct planned_hist relay = {}, hist = {
		.size = options->size ?: COUNT_ROWS,
		.paused = options->switch_on,
		.role = ROLE_SAMPLES,
		.losses = LOSS(LOST_DROPPED),
	};

	filter_check(filter, event);
	choose_sources(m, event, keys, sums);
	target_plan(&m->target, &m->plan, options, true);
	m->counted = event;
	m->sample = event;
	m->filter = filter_and(filter, options->cpu_filter);
	if (m->target.mark || options->switch_on || options->switch_off)
		relay = make_relay(m, event);
	hist.event = m->sample;
	hist.filter = m->filter;
	hist.keys = m->keys.nr ? listed(&m->keys) : "common_type";
	if (m->values.nr)
		words_add(&hist.clauses, textf("vals=%s", listed(&m->values)));
	m->plan.stop = plan_hist(&m->plan, hist);
	hist.paused = true;
	m->plan.stop.text = planned_command(&hist);
	switches_plan(m);
	if (relay.event)
		m->plan.stop = plan_hist(&m->plan, relay);
	if (!tfs_is_extended())
		result_add_note(m->shape, "stock kernel: a full table drops all new keys");
}
