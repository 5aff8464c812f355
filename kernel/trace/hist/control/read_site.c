// SPDX-License-Identifier: GPL-2.0
/* Takes copies of all histograms of an event, and drains them if that is asked. */
#include "../core/env.h"
#include "../read/copy.h"
#include "control.h"

/* A drain that fails later leaves these tallies for the next one, so it loses nothing. */
static int retire_tallies(struct trace_event_file *site)
{
	struct hist_trigger *trigger;
	bool any = false;
	int err = 0;

	for (trigger = hist_first_on(site); trigger; trigger = hist_next_on(trigger)) {
		struct hist *hist = trigger->program.hist;
		struct hist_tally *fresh = NULL;

		if (!hist->retired)
			fresh = hist_tally_create(&hist->spec->layout);
		if (fresh)
			hist->retired = hist_replace_tally(hist, fresh);
		if (!hist->retired)
			err = -ENOMEM;
		any |= !!fresh;
	}
	if (any)
		hist_sync();
	return err;
}

static void free_retired(struct trace_event_file *site)
{
	struct hist_trigger *trigger;

	for (trigger = hist_first_on(site); trigger; trigger = hist_next_on(trigger)) {
		struct hist *hist = trigger->program.hist;

		hist_forget_tally(hist, hist->retired);
		hist->retired = NULL;
	}
	hist_wake_readers();
}

/* A named histogram may be on one event twice, and its events are drained once. */
static const struct hist_tally *drained_tally(const struct hist *hist, struct list_head *earlier)
{
	struct hist_copy *copy;

	list_for_each_entry(copy, earlier, node) {
		if (copy->spec == hist->spec)
			return NULL;
	}
	return hist->retired;
}

/**
 * hist_read_site - take a copy for each trigger of an event
 * @site: the event
 * @copies: an empty list for them
 * @drain: the histograms start again from zero, and each event is in one drain only
 *
 * Return: 0; or -ENOMEM, and the list is empty.
 */
int hist_read_site(struct trace_event_file *site, struct list_head *copies, bool drain)
{
	struct hist_trigger *trigger;

	if (drain && retire_tallies(site))
		return -ENOMEM;
	for (trigger = hist_first_on(site); trigger; trigger = hist_next_on(trigger)) {
		const struct hist *hist = trigger->program.hist;
		const struct hist_tally *tally = drain ? drained_tally(hist, copies) :
							 hist->tally;
		struct hist_copy *copy = hist_copy_take(trigger, tally);

		if (!copy) {
			hist_free_copies(copies);
			return -ENOMEM;
		}
		list_add_tail(&copy->node, copies);
	}
	if (drain)
		free_retired(site);
	return 0;
}

/**
 * hist_free_copies - free the copies from hist_read_site()
 * @copies: is empty afterwards; needs no lock
 */
void hist_free_copies(struct list_head *copies)
{
	struct hist_copy *copy, *next;

	list_for_each_entry_safe(copy, next, copies, node)
		hist_copy_free(copy);
	INIT_LIST_HEAD(copies);
}

/**
 * hist_read_hits - add up all hits that an event's histograms have ever had
 * @site: the event
 * @present: include those that they still show
 *
 * Return: the sum.
 */
u64 hist_read_hits(struct trace_event_file *site, bool present)
{
	struct hist_trigger *trigger;
	u64 hits = 0;

	for (trigger = hist_first_on(site); trigger; trigger = hist_next_on(trigger)) {
		const struct hist *hist = trigger->program.hist;

		hits += hist->past_hits;
		if (present)
			hits += hist_tally_hits(hist->tally, &hist->spec->layout);
		if (present && hist->retired)
			hits += hist_tally_hits(hist->retired, &hist->spec->layout);
	}
	return hits;
}
