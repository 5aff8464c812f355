// SPDX-License-Identifier: GPL-2.0
/*
 * Drains the histograms of an event, all of them or none. A drain puts an empty tally in the
 * place of each live one, and its caller copies the old ones. If there is no memory for the
 * copies, the drain is undone. All of that happens under one hold of the lock of commands.
 *
 * A histogram that is drained once is usually drained every second. So it keeps the old
 * tally as the spare for the next drain, since to empty a tally takes time only for what
 * was counted in it, while a new one takes time for its whole size.
 */
#include "../base/memory.h"
#include "../core/env.h"
#include "control.h"

/* A named histogram may have several triggers on one event, so @step may see it twice. */
static void visit_hists(struct hist_site *site, void (*step)(struct hist *hist))
{
	struct hist_trigger *trigger;

	for (trigger = hist_first_on(site); trigger; trigger = hist_next_on(trigger))
		step(trigger->program.hist);
}

/*
 * A drain may borrow from the reserve of memory, but must then give it back. And a histogram
 * that has grown has no use for a smaller tally.
 */
static void limit_spare(struct hist *hist)
{
	if (!hist->spare ||
	    (hist_memory_fits_table(0) && hist->spare->table.limit == hist->tally->table.limit))
		return;
	hist_tally_destroy(hist->spare);
	hist->spare = NULL;
}

/* If there is no memory for a larger tally, the histogram goes on as it is. */
static void grow_spare(struct hist *hist)
{
	const struct hist_layout *layout = &hist->spec->layout;
	u32 rows = min(hist_tally_wants(hist->tally, layout), hist->spec->syntax.most_rows);
	u64 bytes = hist_tally_bytes(layout, rows);

	if (rows <= hist->tally->table.limit || bytes >> 20 >= HIST_MAX_MIB ||
	    !hist_memory_fits_table(bytes))
		return;
	hist_tally_destroy(hist->spare);
	hist->spare = hist_tally_create(layout, rows);
}

static bool provide_spare(struct hist *hist)
{
	if (hist->spec->syntax.most_rows)
		grow_spare(hist);
	if (!hist->spare)
		hist->spare = hist_tally_create(&hist->spec->layout, hist->tally->table.limit);
	return hist->spare;
}

static void retire(struct hist *hist)
{
	if (hist->retired)
		return;
	hist->retired = hist_replace_tally(hist, hist->spare);
	hist->spare = NULL;
}

/**
 * hist_drain_begin - let the histograms of an event count from zero
 * @site: the event
 *
 * On success, each histogram's retired tally is exact, and the caller must call
 * hist_drain_finish() or hist_drain_undo().
 *
 * Return: 0; or -ENOMEM, and nothing has changed.
 */
int hist_drain_begin(struct hist_site *site)
{
	struct hist_trigger *trigger;

	if (!hist_first_on(site))
		return 0;
	for (trigger = hist_first_on(site); trigger; trigger = hist_next_on(trigger)) {
		if (!provide_spare(trigger->program.hist)) {
			visit_hists(site, limit_spare);
			return -ENOMEM;
		}
	}
	visit_hists(site, retire);
	hist_sync();
	return 0;
}

static void finish(struct hist *hist)
{
	const struct hist_layout *layout = &hist->spec->layout;

	if (!hist->retired)
		return;
	hist->past_hits += hist_tally_hits(hist->retired, layout);
	hist_tally_reset(hist->retired, layout);
	hist->spare = hist->retired;
	hist->retired = NULL;
	limit_spare(hist);
}

/**
 * hist_drain_finish - forget what a drain has reported
 * @site: the event
 */
void hist_drain_finish(struct hist_site *site)
{
	visit_hists(site, finish);
	hist_wake_readers();
}

static void put_back(struct hist *hist)
{
	if (!hist->retired)
		return;
	hist->spare = hist_replace_tally(hist, hist->retired);
	hist->retired = NULL;
}

static void add_latecomers(struct hist *hist)
{
	if (!hist->spare)
		return;
	hist_fold(hist->spec, hist->tally, hist->spare);
	hist_tally_reset(hist->spare, &hist->spec->layout);
	limit_spare(hist);
}

/**
 * hist_drain_undo - leave the histograms as if a drain had never begun
 * @site: the event
 *
 * The old tallies go back, and get the events that were counted meanwhile. This needs no
 * memory, and so cannot fail.
 */
void hist_drain_undo(struct hist_site *site)
{
	visit_hists(site, put_back);
	hist_sync();
	visit_hists(site, add_latecomers);
}
