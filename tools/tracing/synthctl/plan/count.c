// SPDX-License-Identifier: GPL-2.0
/* Counting one event, and summing its fields. */
#include "plan/filter_names.h"
#include "plan/filter_parts.h"
#include "plan/recipe.h"
#include "plan/sizes.h"
#include "tracefs/event_filter.h"

static struct column_source find_value(const struct scope *scope, const char *spec)
{
	static const char statistics[] = "min max avg p50 p90 p99 p999";
	struct words known = words_split(statistics, " ");
	char *statistic = textf("%s", spec);
	struct column_source source = source_find(scope, strsep(&statistic, "."));

	if (source.field.kind != FIELD_NUMBER)
		die("'%s' is not a number, so it has no sum", source.name);
	if (statistic && !words_have(&known, statistic))
		misuse("there is no statistic .%s; there are %s", statistic, statistics);
	source.name = spec;
	source.modifier = statistic;
	return source;
}

static void choose_sources(struct measurement *m, const struct scope *scope, const char *key_list,
			   const char *sum_list)
{
	struct words keys = words_split(key_list, ","), sums = words_split(sum_list, ",");

	if (keys.nr > MAX_ROW_KEYS)
		misuse("a count has at most %d keys", MAX_ROW_KEYS);
	if (sums.nr > MAX_VALUES)
		misuse("a count has at most %d sums", MAX_VALUES);
	for (size_t i = 0; i < keys.nr; i++) {
		struct column_source *key = &m->keys.at[m->keys.nr++];

		*key = source_find(scope, keys.at[i]);
		result_add_key(m->shape, key->name, key->flags);
	}
	for (size_t i = 0; i < sums.nr; i++) {
		m->values.at[m->values.nr++] = find_value(scope, sums.at[i]);
		result_add_value(m->shape, sums.at[i], 0);
	}
}

/**
 * struct relay - a trigger on the counted event, which emits an event of the count's own
 * @m: the count
 * @scope: of its columns
 * @sample: the event
 * @hist: the trigger
 * @parameters: of its action
 */
struct relay {
	struct measurement *m;
	const struct scope *scope;
	struct event *sample;
	struct planned_hist hist;
	struct words parameters;
};

static void relay_source(struct relay *relay, struct column_source *source)
{
	struct measurement *m = relay->m;
	struct field field = source->field;

	field.name = plan_unique(&m->plan, "f");
	event_add_field(relay->sample, field);
	words_add(&relay->parameters, planned_assign(&m->plan, &relay->hist, source->slot));
	source->slot = field.name;
}

static const char *relay_tested(const char *name, void *data)
{
	struct relay *relay = data;
	struct column_source source = source_find(relay->scope, name);

	/* A name may stand for many numbers, and each comparison comes here. */
	for (size_t i = 0; i < relay->hist.clauses.nr; i++)
		if (!strcmp(strchr(relay->hist.clauses.at[i], '=') + 1, source.slot))
			return relay->sample->fields[i].name;
	relay_source(relay, &source);
	return source.slot;
}

/* Moves to @m's filter what the event itself can test of @filter, and returns the rest. */
static const char *split_filter(struct measurement *m, const struct scope *scope,
				const char *filter)
{
	struct words conditions = filter_conditions(filter);
	const char *rest = NULL;

	for (size_t i = 0; i < conditions.nr; i++) {
		struct words fields = filter_fields(conditions.at[i]);
		const char **place = &m->filter;

		for (size_t f = 0; f < fields.nr; f++) {
			struct column_source source;

			if (filter_field_is_generic(fields.at[f]))
				continue;
			source = source_find_tested(scope, fields.at[f]);
			if (!source_is_plain(&source))
				place = &rest;
		}
		*place = filter_and(*place, conditions.at[i]);
	}
	return rest;
}

/*
 * A count needs an event of its own where a filter, a modifier or a sum applies to what
 * a formula gives, and for a switch, which pauses every histogram of an event.
 */
static bool needs_relay(const struct measurement *m, const char *late_filter)
{
	for (size_t i = 0; i < m->keys.nr; i++)
		if (m->keys.at[i].formula && m->keys.at[i].modifier)
			return true;
	for (size_t i = 0; i < m->values.nr; i++)
		if (m->values.at[i].formula)
			return true;
	return late_filter || m->options->switch_on || m->options->switch_off;
}

static struct planned_hist make_relay(struct measurement *m, const struct scope *scope,
				      const char *late_filter)
{
	struct relay relay = {
		m, scope, plan_new_synthetic(&m->plan, "sample"),
		{ scope->end, ANY_KEY, .filter = m->filter },
	};
	struct column_source thread = source_find(scope, "common_pid");

	m->sample = relay.sample;
	/* An event needs a field. */
	relay_source(&relay, &thread);
	for (size_t i = 0; i < m->keys.nr; i++)
		relay_source(&relay, &m->keys.at[i]);
	for (size_t i = 0; i < m->values.nr; i++)
		relay_source(&relay, &m->values.at[i]);
	m->filter = filter_moved(late_filter, relay_tested, &relay);
	target_require(&m->target, &relay.hist, "common_pid");
	planned_emit(&relay.hist, m->sample, m->sample, &relay.parameters);
	plan_synthetic(&m->plan, m->sample);
	return relay.hist;
}

/* The percentiles of two readings cannot be added up, but their distributions can. */
static const char *listed_values(struct measurement *m)
{
	struct words values = {};

	for (size_t i = 0; i < m->values.nr; i++) {
		struct column_source *value = &m->values.at[i];
		const struct column *column = &m->shape->values[i];

		if (column->stat == STAT_QUANTILE)
			value->modifier = "dist";
		if (column->stat == STAT_QUANTILE && column->dist < 0)
			result_add_value(m->shape, textf("%s.dist", column->field), 0);
		words_add(&values, source_key(value));
	}
	return textf("vals=%s", words_join(&values, ","));
}

/* @keys and @sums are lists, which like @filter may be NULL. */
void count_event(struct measurement *m, struct event *event, const char *keys, const char *sums,
		 const char *filter)
{
	const struct options *options = m->options;
	struct scope scope = { .title = event_title(event), .end = event };
	struct planned_hist relay = {}, hist = {
		.paused = options->switch_on,
		.role = ROLE_SAMPLES,
		.losses = LOSS(LOST_DROPPED),
	};

	m->filter = options->cpu_filter;
	filter = split_filter(m, &scope, filter_resolve(&scope, filter));
	choose_sources(m, &scope, keys, sums);
	target_plan(&m->target, &m->plan, options, true);
	m->if_empty = hint_for_nothing(m, m->shape->event, NULL);
	m->counted = event;
	m->sample = event;
	if (needs_relay(m, filter))
		relay = make_relay(m, &scope, filter);
	else
		target_require(&m->target, &hist, "common_pid");
	hist.event = m->sample;
	hist.filter = m->filter;
	samples_set_keys(m, &hist);
	hist.size = m->keys.nr ? size_of_result(options) : MIN_ROWS;
	if (m->values.nr)
		words_add(&hist.clauses, listed_values(m));
	words_add(&hist.clauses, "other");
	cgroups_plan(m);
	plan_hist(&m->plan, hist);
	m->plan.stop = planned_request(&m->plan, hist, "pause");
	switches_plan(m);
	if (relay.event) {
		plan_hist(&m->plan, relay);
		m->plan.stop = planned_request(&m->plan, relay, "pause");
	}
}
