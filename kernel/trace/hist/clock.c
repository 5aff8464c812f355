// SPDX-License-Identifier: GPL-2.0
/* Histograms that are linked by variables share one clock: that of the last one added. */
#include <linux/preempt.h>

#include "env.h"
#include "hist.h"

/* Marks @hist with its sources if any of them is marked. Gives whether that is news. */
static bool spread(struct hist *hist)
{
	const struct hist_source *source;
	bool any = hist->linked, all = hist->linked;

	for (source = hist->spec->sources; source < hist_sources_end(hist->spec); source++) {
		any |= source->hist->linked;
		all &= source->hist->linked;
	}
	if (!any || all)
		return false;
	hist->linked = true;
	for (source = hist->spec->sources; source < hist_sources_end(hist->spec); source++)
		source->hist->linked = true;
	return true;
}

/* @start need not be in hist_all. */
static void mark_linked(struct hist *start)
{
	struct hist *hist;
	bool more;

	list_for_each_entry(hist, &hist_all, node)
		hist->linked = false;
	start->linked = true;
	spread(start);
	do {
		more = false;
		list_for_each_entry(hist, &hist_all, node)
			more |= spread(hist);
	} while (more);
}

/**
 * hist_clock_check - find the clock of a new histogram
 * @hist: gets it
 * @error: gets the cause of a refusal
 *
 * Return: 0 or -EINVAL.
 */
int hist_clock_check(struct hist *hist, struct hist_error *error)
{
	const char *name = hist->spec->syntax.clock;
	bool in_ns, usecs = hist->spec->usecs;
	struct hist *other;

	if (!hist->spec->timed)
		return 0;
	hist->clock = hist_clock_find(name, &in_ns);
	if (!hist->clock)
		return hist_refuse(error, name, "No such clock; see the file trace_clock");
	mark_linked(hist);
	list_for_each_entry(other, &hist_all, node)
		usecs |= other->linked && other->spec->usecs;
	if (usecs && !in_ns)
		return hist_refuse(error, name, ".usecs needs a clock that counts nanoseconds");
	return 0;
}

/* A time of the old clock must not meet one of the new, so those starts are lost. */
static void forget_starts(struct hist *hist)
{
	u64 unread = hist->store ? hist_store_forget(hist->store) : 0;

	preempt_disable();
	hist_lose(hist->tally, HIST_EVICTED, unread);
	preempt_enable();
}

/**
 * hist_clock_share - give a new histogram's clock to all that are linked to it
 * @hist: has passed hist_clock_check(), and its trigger does not run yet
 */
void hist_clock_share(struct hist *hist)
{
	struct hist *other;
	bool changed = false;

	if (!hist->spec->timed)
		return;
	mark_linked(hist);
	list_for_each_entry(other, &hist_all, node) {
		other->linked &= other->spec->timed && other->clock != hist->clock;
		if (other->linked)
			WRITE_ONCE(other->clock, hist->clock);
		changed |= other->linked;
	}
	if (!changed)
		return;
	hist_sync();
	list_for_each_entry(other, &hist_all, node) {
		if (other->linked)
			forget_starts(other);
	}
}
