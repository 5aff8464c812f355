/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Histograms, and the triggers that feed them. A histogram has one trigger, or
 * several if it has a name. One lock, which is the caller's, covers all of these
 * functions.
 */
#ifndef _HIST_HIST_H
#define _HIST_HIST_H

#include <linux/list.h>

#include "program.h"

struct trace_array;

/**
 * struct hist - a histogram
 * @tally: what it has counted. Replaced with a release, and freed after hist_sync().
 * @store: its starts, if it has variables
 * @clock: for common_timestamp; changes when a trigger with another is linked to it
 * @spec: what it is
 * @node: in hist_all
 * @triggers: how many feed it
 * @readers: how many other histograms read its variables
 * @is_field_hist: it was made to keep a field, and goes with its last reader
 * @linked: a mark for the search of the histograms that share a clock
 * @instance: the instance of its first trigger
 * @hold: for hist_instance_hold()
 * @peak: for snapshot(); belongs to the hist_snapshot_*() functions
 * @retired: a tally that a drain took out, and has not reported yet
 * @past_hits: those that were drained or cleared
 */
struct hist {
	struct hist_tally *tally;
	struct hist_store *store;
	hist_clock_t clock;
	struct hist_spec *spec;
	struct list_head node;
	unsigned int triggers, readers;
	bool is_field_hist, linked;
	struct trace_array *instance;
	struct list_head hold;
	u64 *peak;
	struct hist_tally *retired;
	u64 past_hits;
};

/**
 * struct hist_trigger - a histogram's place on one event
 * @program: what it does there, and for which histogram
 * @site: that event
 * @filter: as it was written, or NULL
 * @glue: belongs to the hist_site_*() functions
 * @node: in hist_triggers
 * @pool: owns what @program and @filter point to
 */
struct hist_trigger {
	struct hist_program program;
	struct trace_event_file *site;
	const char *filter;
	void *glue;
	struct list_head node;
	struct hist_pool pool;
};

/* Both are in the order of adding. */
extern struct list_head hist_all, hist_triggers;

static inline struct hist_trigger *hist_find_on(struct trace_event_file *site,
						struct list_head *from)
{
	for (; from != &hist_triggers; from = from->next) {
		struct hist_trigger *trigger = list_entry(from, struct hist_trigger, node);

		if (trigger->site == site)
			return trigger;
	}
	return NULL;
}

/* These two go through the triggers of one event, and give NULL after the last. */
static inline struct hist_trigger *hist_first_on(struct trace_event_file *site)
{
	return hist_find_on(site, hist_triggers.next);
}

static inline struct hist_trigger *hist_next_on(struct hist_trigger *trigger)
{
	return hist_find_on(trigger->site, trigger->node.next);
}

static inline struct hist_spec *hist_spec_of(const struct hist_trigger *trigger)
{
	return trigger->program.hist->spec;
}

#endif /* _HIST_HIST_H */
