/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The engine's live objects. A histogram owns the counts and the variables. A trigger feeds
 * a histogram from one event. A histogram has one trigger, unless it has a name, by which
 * several events can share it.
 *
 * control/ creates and destroys both, under the lock of commands. The same lock covers the
 * lists and the iterators here.
 */
#ifndef _HIST_HIST_H
#define _HIST_HIST_H

#include <linux/list.h>

#include "program.h"

struct hist_filter;
struct hist_instance;

/**
 * struct hist - a histogram
 * @tally: what it has counted. Events read this pointer without a lock, so a new tally is
 *	published with a release, and the old one is freed only after hist_sync().
 * @store: the pairing store for its variables, or NULL if it has none
 * @clock: the clock of common_timestamp. Histograms that are linked by variables share a
 *	clock, so this changes when a new one that names another clock joins them.
 * @spec: its description
 * @node: its place in hist_all
 * @triggers: how many triggers feed it
 * @readers: how many other histograms read its variables
 * @is_field_hist: whether the engine made it to keep a field for another histogram, as
 *	struct hist_source explains. It is then removed with its last reader.
 * @linked: a temporary mark, with which control/clock.c finds those that share a clock
 * @instance: the tracing instance of its first trigger
 * @hold: belongs to the glue, for hist_instance_hold()
 * @peak: belongs to the glue, for the hist_snapshot_*() functions
 * @retired: while a drain runs, the tally that it has taken out; otherwise NULL
 * @spare: an empty tally for the next drain, or NULL
 * @past_hits: the hits of all tallies that were drained or cleared, which poll() needs
 */
struct hist {
	struct hist_tally *tally;
	struct hist_store *store;
	hist_clock_t clock;
	struct hist_spec *spec;
	struct list_head node;
	unsigned int triggers, readers;
	bool is_field_hist, linked;
	struct hist_instance *instance;
	struct list_head hold;
	u64 *peak;
	struct hist_tally *retired, *spare;
	u64 past_hits;
};

/**
 * struct hist_trigger - connects one event to a histogram
 * @program: what runs for each occurrence of the event. It points to the histogram.
 * @spec: its description, once it is attached. This is that of the histogram, unless
 *	hist_shares_loosely() holds.
 * @site: the event, in one instance
 * @filter: the filter as it was written, or NULL
 * @test: @filter in compiled form, or NULL. The glue makes it and runs it.
 * @glue: belongs to the glue, from hist_site_prepare() to hist_site_release()
 * @node: its place in hist_triggers
 * @pool: owns @filter and what @program points to
 */
struct hist_trigger {
	struct hist_program program;
	struct hist_spec *spec;
	struct hist_site *site;
	const char *filter;
	struct hist_filter *test;
	void *glue;
	struct list_head node;
	struct hist_pool pool;
};

/* These list all histograms and all attached triggers, oldest first. */
extern struct list_head hist_all, hist_triggers;

static inline struct hist_trigger *hist_find_on(struct hist_site *site, struct list_head *from)
{
	for (; from != &hist_triggers; from = from->next) {
		struct hist_trigger *trigger = list_entry(from, struct hist_trigger, node);

		if (trigger->site == site)
			return trigger;
	}
	return NULL;
}

/* These two iterate over the triggers of one event. They return NULL after the last. */
static inline struct hist_trigger *hist_first_on(struct hist_site *site)
{
	return hist_find_on(site, hist_triggers.next);
}

static inline struct hist_trigger *hist_next_on(struct hist_trigger *trigger)
{
	return hist_find_on(trigger->site, trigger->node.next);
}

static inline struct hist_spec *hist_spec_of(const struct hist_trigger *trigger)
{
	return trigger->spec;
}

/* Its content depends on this load. Pairs with the release in hist_replace_tally(). */
static __always_inline struct hist_tally *hist_tally_of(const struct hist_program *program)
{
	return READ_ONCE(program->hist->tally);
}

#endif /* _HIST_HIST_H */
