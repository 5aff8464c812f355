// SPDX-License-Identifier: GPL-2.0
/* The table of latencies, and what else acts on the event that stands for one. */
#include <inttypes.h>
#include <sys/param.h>

#include "plan/capture.h"
#include "plan/recipe.h"
#include "plan/sizes.h"
#include "tracefs/event_filter.h"

/* The keys of its rows, as a list. */
const char *samples_keys(const struct measurement *m)
{
	struct words keys = {};

	for (size_t i = 0; i < m->keys.nr; i++)
		words_add(&keys, source_key(&m->keys.at[i]));
	return keys.nr ? words_join(&keys, ",") : ANY_KEY;
}

/* Gives those keys to @hist, which pairs with nothing. */
void samples_set_keys(const struct measurement *m, struct planned_hist *hist)
{
	hist->keys = m->keys.nr > MAX_KEYS ? ANY_KEY : samples_keys(m);
	if (m->keys.nr > MAX_KEYS)
		words_add(&hist->clauses, textf("by(%s)", samples_keys(m)));
}

/* Two columns may have one slot, which is saved once. */
static void add_saved(struct measurement *m, const struct column_sources *sources)
{
	for (size_t i = 0; i < sources->nr; i++)
		if (sources->at[i].field.kind != FIELD_STACK &&
		    !words_have(&m->saved, sources->at[i].slot))
			words_add(&m->saved, sources->at[i].slot);
}

/* Gives the result its columns, once all have been chosen. */
void samples_prepare(struct measurement *m)
{
	for (size_t i = 0; i < m->keys.nr; i++)
		result_add_key(m->shape, m->keys.at[i].name, m->keys.at[i].flags);
	for (size_t i = 0; i < m->values.nr; i++) {
		const char *name = m->values.at[i].name;

		result_add_value(m->shape, textf("%s.avg", name), COLUMN_NS);
		result_add_value(m->shape, textf("%s.max", name), COLUMN_NS);
		result_add_value(m->shape, name, COLUMN_NS);
	}
	result_lose(m->shape, LOST_NEGATIVE, 0);
	add_saved(m, &m->context);
	/* The row "(other)" has no key, so its worst case says which key it was. */
	add_saved(m, &m->keys);
	cgroups_plan(m);
}

static const char *listed_values(const struct measurement *m)
{
	const char *values = textf("vals=%1$s,%1$s.min,%1$s.dist", m->latency);

	for (size_t i = 0; i < m->values.nr; i++)
		values = textf("%1$s,%2$s,%2$s.max", values, m->values.at[i].slot);
	/* The file hist, which a dry run prints, leaves the distribution out. */
	if (m->is_printed)
		values = textf("%1$s,%2$s.p50,%2$s.p90,%2$s.p99", values, m->latency);
	return values;
}

/*
 * Plans @hist, which has its keys, as the table of samples. Each row has its own
 * distribution and worst case, and what finds no room goes to the row "(other)".
 */
void samples_plan(struct measurement *m, struct planned_hist *hist)
{
	const char *tracked = m->latency;

	if (*tracked != '$')
		tracked = planned_assign(&m->plan, hist, tracked);
	words_add(&hist->clauses, textf("nonnegative(%s)", m->latency));
	words_add(&hist->clauses, listed_values(m));
	words_add(&hist->clauses, "other");
	words_add(&hist->clauses, textf("onmax(%s).save(%s)", tracked, words_join(&m->saved, ",")));
	explain_plan(m, hist, tracked);
	hist->role = ROLE_SAMPLES;
	hist->losses |= LOSS(LOST_DROPPED) | LOSS(LOST_NEGATIVE);
	if (m->keys.nr) {
		unsigned int ample = size_of_result(m->options);

		hist->grows_to = MAX(hist->grows_to, ample);
		hist->size = m->has_open_keys ? ample : size_of_task_result(m->options);
	}
	plan_hist(&m->plan, *hist);
}

/* The samples above --threshold go to the buffer, from which run/threshold.c prints them. */
static void threshold_plan(struct measurement *m)
{
	struct plan *plan = &m->plan;

	if (!m->options->has_threshold)
		return;
	/* The lines are put in order of time, which takes a clock that all CPUs share. */
	plan_add(plan,
		 (struct step){ plan->folder, "trace_clock", "global", .is_for_kernel = true });
	plan_add(plan, (struct step){
		plan->folder, event_file(m->sample, "filter"),
		filter_and(m->filter, textf(LATENCY " > %" PRIu64, m->options->threshold_ns)),
	});
	if (!m->options->switch_on)
		plan_record(plan, plan->folder, event_title(m->sample));
}

/* Plans all else that acts on the event "sample". */
void samples_plan_users(struct measurement *m)
{
	bool is_signed = event_own_field(m->sample, LATENCY)->is_signed;

	m->filter = filter_and(m->filter, is_signed ? LATENCY " >= 0" :
					  LATENCY " <= 0x7fffffffffffffff");
	threshold_plan(m);
	capture_plan(m);
	switches_plan(m);
}
