// SPDX-License-Identifier: GPL-2.0
/* Histograms that are linked by variables share one clock: that of the last one added. */
#include <linux/preempt.h>

#include "../core/env.h"
#include "control.h"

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

/* Leaves the mark on those that may hold or read a time of another clock. */
static bool mark_outdated(struct hist *newest)
{
	struct hist *hist;
	bool any = false;

	mark_linked(newest);
	list_for_each_entry(hist, &hist_all, node) {
		hist->linked &= hist->clock != newest->clock;
		any |= hist->linked && hist->clock;
	}
	return any;
}

static void close_stores(bool closed)
{
	struct hist *hist;

	list_for_each_entry(hist, &hist_all, node) {
		if (hist->linked && hist->store)
			hist_store_close(hist->store, closed);
	}
}

static void forget_starts(struct hist *hist)
{
	u64 unread = hist_store_forget(hist->store);

	preempt_disable();
	hist_lose(hist->tally, HIST_EVICTED, unread);
	preempt_enable();
}

/**
 * hist_clock_share - give a new histogram's clock to all that are linked to it
 * @newest: has passed hist_clock_check(), and its trigger does not run yet
 *
 * A time of one clock must never meet one of the other. So the stores are empty
 * while the clocks change, and the starts that this costs count as evicted.
 */
void hist_clock_share(struct hist *newest)
{
	struct hist *hist;

	if (!newest->spec->timed || !mark_outdated(newest))
		return;
	close_stores(true);
	hist_sync();
	list_for_each_entry(hist, &hist_all, node) {
		if (hist->linked && hist->store)
			forget_starts(hist);
	}
	/* No end may read the new clock, and still see an old start. */
	hist_sync();
	list_for_each_entry(hist, &hist_all, node) {
		if (hist->linked && hist->clock)
			WRITE_ONCE(hist->clock, newest->clock);
	}
	hist_sync();
	close_stores(false);
}
