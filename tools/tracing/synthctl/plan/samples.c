// SPDX-License-Identifier: GPL-2.0
/* The histograms on the synthetic event that stands for one latency. */
#include <inttypes.h>

#include "plan/capture.h"
#include "plan/recipe.h"
#include "tracefs/event_filter.h"

static const char *group_keys(const struct measurement *m)
{
	struct words keys = {};

	for (size_t i = 0; i < m->keys.nr; i++)
		words_add(&keys, source_key(&m->keys.at[i]));
	return keys.nr ? words_join(&keys, ",") : "common_type";
}

static void add_slots(struct words *slots, const struct column_sources *sources)
{
	for (size_t i = 0; i < sources->nr; i++)
		if (sources->at[i].field.kind != FIELD_STACK)
			words_add(slots, sources->at[i].slot);
}

/* The row "(other)" has no key, so its worst case says which key it was. */
static void save_worst(struct measurement *m, struct planned_hist *hist)
{
	struct words saved = {};

	words_add(&saved, LATENCY);
	add_slots(&saved, &m->context);
	add_slots(&saved, &m->keys);
	words_add(&hist->clauses,
		  textf("onmax(%s).save(%s)", planned_assign(&m->plan, hist, LATENCY),
			words_join(&saved, ",")));
}

/* Each row has its own distribution, and what finds no room goes to the row "(other)". */
static void plan_rows(struct measurement *m, struct planned_hist hist)
{
	const char *values = "vals=" LATENCY "," LATENCY ".min," LATENCY ".dist";

	for (size_t i = 0; i < m->values.nr; i++) {
		const char *name = m->values.at[i].slot;

		values = textf("%1$s,%2$s,%2$s.max", values, name);
		result_add_value(m->shape, textf("%s.avg", name), COLUMN_NS);
		result_add_value(m->shape, textf("%s.max", name), COLUMN_NS);
		result_add_value(m->shape, name, COLUMN_NS);
	}
	/* The file hist, which a dry run prints, leaves the distribution out. */
	if (m->is_printed)
		values = textf("%s," LATENCY ".p50," LATENCY ".p90," LATENCY ".p99", values);
	hist.keys = group_keys(m);
	words_add(&hist.clauses, values);
	words_add(&hist.clauses, "other");
	save_worst(m, &hist);
	plan_hist(&m->plan, hist);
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

void samples_plan(struct measurement *m)
{
	bool is_signed = event_own_field(m->sample, LATENCY)->is_signed;
	struct planned_hist hist = { .event = m->sample, .paused = m->options->switch_on };
	struct planned_hist negative = hist;

	cgroups_plan(m);
	negative.role = ROLE_NEGATIVE;
	negative.keys = "common_type";
	negative.filter = filter_and(m->filter, is_signed ? LATENCY " < 0" :
						LATENCY " > 0x7fffffffffffffff");
	m->filter = filter_and(m->filter, is_signed ? LATENCY " >= 0" :
					  LATENCY " <= 0x7fffffffffffffff");
	hist.filter = m->filter;
	hist.role = ROLE_SAMPLES;
	hist.size = m->keys.nr ? rows_of_result(m->options) : MIN_ROWS;
	hist.losses = LOSS(LOST_DROPPED);
	plan_rows(m, hist);
	plan_hist(&m->plan, negative);
	threshold_plan(m);
	capture_plan(m);
	switches_plan(m);

	for (size_t i = 0; i < m->keys.nr; i++)
		result_add_key(m->shape, m->keys.at[i].name, m->keys.at[i].flags);
	result_lose(m->shape, LOST_NEGATIVE, 0);
}
