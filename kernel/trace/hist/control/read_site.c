// SPDX-License-Identifier: GPL-2.0
/* Takes copies of all histograms of an event, and drains them if that is asked. */
#include "../read/copy.h"
#include "control.h"

/* A named histogram may be on one event twice, and its events are drained once. */
static const struct hist_tally *drained_tally(const struct hist *hist, struct list_head *earlier)
{
	struct hist_copy *copy;

	list_for_each_entry(copy, earlier, node) {
		if (copy->hist == hist)
			return NULL;
	}
	return hist->retired;
}

static struct hist_copy *take_copy(const struct hist_trigger *trigger, enum hist_reading what,
				   struct list_head *earlier)
{
	const struct hist *hist = trigger->program.hist;

	if (what == HIST_READ_STARTS)
		return hist_copy_starts(trigger);
	return hist_copy_take(trigger,
			      what == HIST_DRAIN_ROWS ? drained_tally(hist, earlier) : hist->tally);
}

/**
 * hist_read_site - take a copy for each trigger of an event
 * @site: the event
 * @copies: an empty list for them
 * @what: what to copy
 *
 * Return: 0; or -ENOMEM, and then the list is empty and nothing has been drained.
 */
int hist_read_site(struct hist_site *site, struct list_head *copies, enum hist_reading what)
{
	bool drains = what == HIST_DRAIN_ROWS;
	struct hist_trigger *trigger;

	if (drains && hist_drain_begin(site))
		return -ENOMEM;
	for (trigger = hist_first_on(site); trigger; trigger = hist_next_on(trigger)) {
		struct hist_copy *copy = take_copy(trigger, what, copies);

		if (!copy) {
			hist_free_copies(copies);
			if (drains)
				hist_drain_undo(site);
			return -ENOMEM;
		}
		list_add_tail(&copy->node, copies);
	}
	if (drains)
		hist_drain_finish(site);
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
u64 hist_read_hits(struct hist_site *site, bool present)
{
	struct hist_trigger *trigger;
	u64 hits = 0;

	for (trigger = hist_first_on(site); trigger; trigger = hist_next_on(trigger)) {
		const struct hist *hist = trigger->program.hist;

		hits += hist->past_hits;
		if (present)
			hits += hist_tally_hits(hist->tally, &hist->spec->layout);
	}
	return hits;
}
