// SPDX-License-Identifier: GPL-2.0
/* The histograms on the synthetic event that stands for one latency. */
#include <inttypes.h>

#include "plan/capture.h"
#include "plan/recipe.h"
#include "tracefs/event_filter.h"
#include "tracefs/files.h"

#define SAMPLE_ROWS		32768
#define STOCK_SAMPLE_ROWS	16384
#define STOCK_MINIMA_ROWS	8192

static const char *group_keys(const struct measurement *m, const char *bucket)
{
	struct words keys = {};

	for (size_t i = 0; i < m->keys.nr; i++)
		words_add(&keys, source_key(&m->keys.at[i]));
	if (bucket)
		words_add(&keys, bucket);
	return keys.nr ? words_join(&keys, ",") : "common_type";
}

/* A row for each key and bucket: buckets add up over rows and intervals, quantiles do not. */
static void plan_distribution(struct measurement *m, struct planned_hist hist)
{
	bool extended = tfs_is_extended();
	struct words saved = {};

	hist.role = ROLE_SAMPLES;
	hist.keys = group_keys(m, extended ? LATENCY ".loglin" : LATENCY ".log2");
	hist.size = m->options->size ?: extended ? SAMPLE_ROWS : STOCK_SAMPLE_ROWS;
	hist.losses = LOSS(LOST_DROPPED);
	words_add(&hist.clauses, extended ? "vals=" LATENCY "," LATENCY ".min" : "vals=" LATENCY);
	words_add(&saved, LATENCY);
	for (size_t i = 0; i < m->context.nr; i++)
		words_add(&saved, m->context.at[i].slot);
	words_add(&hist.clauses,
		  textf("onmax(%s).save(%s)", planned_assign(&m->plan, &hist, LATENCY),
			words_join(&saved, ",")));
	plan_hist(&m->plan, hist);
}

/* Stock can only track a maximum. */
static void plan_minima(struct measurement *m, struct planned_hist hist)
{
	const char *inverse = textf("%" PRId64 "-" LATENCY, MINIMUM_BASE);

	hist.role = ROLE_MINIMA;
	hist.keys = group_keys(m, NULL);
	hist.size = m->options->size ?: STOCK_MINIMA_ROWS;
	words_add(&hist.clauses,
		  textf("onmax(%s).save(" LATENCY ")", planned_assign(&m->plan, &hist, inverse)));
	plan_hist(&m->plan, hist);
}

/* The samples above --threshold go to the buffer, from which run/threshold.c prints them. */
static void threshold_plan(struct measurement *m)
{
	struct plan *plan = &m->plan;

	if (!m->options->has_threshold)
		return;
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

	negative.role = ROLE_NEGATIVE;
	negative.keys = "common_type";
	negative.filter = filter_and(m->filter, is_signed ? LATENCY " < 0" :
						LATENCY " > 0x7fffffffffffffff");
	m->filter = filter_and(m->filter, is_signed ? LATENCY " >= 0" :
					  LATENCY " <= 0x7fffffffffffffff");
	hist.filter = m->filter;
	plan_distribution(m, hist);
	if (!tfs_is_extended())
		plan_minima(m, hist);
	plan_hist(&m->plan, negative);
	threshold_plan(m);
	capture_plan(m);
	switches_plan(m);

	for (size_t i = 0; i < m->keys.nr; i++)
		result_add_key(m->shape, m->keys.at[i].name, m->keys.at[i].flags);
	result_lose(m->shape, LOST_NEGATIVE, 0);
	if (!tfs_is_extended())
		result_add_note(m->shape,
				"stock kernel: percentiles are good to a factor of 2, and a full table drops all new keys");
}
