// SPDX-License-Identifier: GPL-2.0
/*
 * The life of a histogram. It lasts while a trigger feeds it or another histogram
 * reads it, so an event that is taken away by force leaves no reader dangling.
 */
#include <linux/slab.h>

#include "../base/memory.h"
#include "../bind/bind.h"
#include "../core/env.h"
#include "control.h"

static void count_readers(struct hist *owner)
{
	const struct hist_source *source;
	struct hist *reader;
	bool stamped = false, several_pairings = false;
	const struct hist *paired_with = NULL;
	u16 consumed = 0;

	owner->readers = 0;
	list_for_each_entry(reader, &hist_all, node) {
		const struct hist_spec *spec = reader->spec;

		for (source = spec->sources; source < hist_sources_end(spec); source++) {
			if (source->paired_with)
				stamped |= source->hist == owner ||
					   source->paired_with->hist == owner;
			if (source->hist != owner)
				continue;
			if (source->paired_with) {
				several_pairings |= paired_with &&
						    paired_with != source->paired_with->hist;
				paired_with = source->paired_with->hist;
			}
			owner->readers++;
			consumed |= source->consumes;
		}
	}
	hist_store_set_readers(owner->store, owner->readers, consumed, stamped);
	WRITE_ONCE(owner->store->several_pairings, several_pairings);
	/* Without a reader the stacks are not kept up, so the next one must not find them. */
	if (!owner->readers && owner->store->nested)
		hist_store_forget(owner->store);
}

static void tell_sources(const struct hist_spec *spec)
{
	const struct hist_source *source;

	for (source = spec->sources; source < hist_sources_end(spec); source++)
		count_readers(source->hist);
}

/* An instance with such a histogram cannot be removed, as on stock. */
static bool holds_instance(const struct hist_spec *spec)
{
	return spec->syntax.nr_vars || spec->nr_sources || spec->syntax.nr_actions;
}

/* An end takes the top start off its stack, so a second reader would get the one below. */
static int check_sources(const struct hist_spec *spec, struct hist_error *error)
{
	const struct hist_source *source;

	for (source = spec->sources; source < hist_sources_end(spec); source++) {
		if (source->hist->store->nested && source->hist->readers)
			return hist_fail(error, -EBUSY, NULL,
					 "Only one histogram can read the variables of a trigger with nest");
	}
	return 0;
}

static int refuse_memory(struct hist_error *error)
{
	return hist_fail(error, -ENOMEM, "size=",
			 "There is not enough memory for this table; try a smaller size=");
}

static int allocate(struct hist *hist, struct hist_error *error)
{
	const struct hist_layout *layout = &hist->spec->layout;
	unsigned int nr_vars = hist->spec->syntax.nr_vars;
	u64 bytes = hist_tally_bytes(layout, layout->rows) + hist_store_bytes(layout);

	if (bytes >> 20 >= HIST_MAX_MIB)
		return hist_fail(error, -ENOMEM, "size=",
				 "A histogram takes less than " HIST_LIMIT(MAX_MIB)
				 " MiB; use a smaller size=");
	if (!hist_memory_fits_table(bytes))
		return refuse_memory(error);
	hist->tally = hist_tally_create(layout, layout->rows);
	if (hist->tally && layout->slots)
		hist->store = hist_store_create(layout, nr_vars);
	return hist->tally && (hist->store || !layout->slots) ? 0 : refuse_memory(error);
}

static void release(struct hist *hist)
{
	hist_tally_destroy(hist->tally);
	hist_tally_destroy(hist->spare);
	hist_store_destroy(hist->store);
	kfree(hist);
}

/**
 * hist_create - make a histogram, which has no trigger yet
 * @spec: is bound, and its sources exist. On success it is the histogram's to unbind.
 * @site: the event of its first trigger
 * @error: gets the cause of a refusal
 *
 * If it gets no trigger, hist_free_unused() frees it.
 *
 * Return: the histogram, or an ERR_PTR().
 */
struct hist *hist_create(struct hist_spec *spec, struct hist_site *site, struct hist_error *error)
{
	struct hist *hist = kzalloc(sizeof(*hist), GFP_KERNEL);
	int err;

	if (!hist)
		return ERR_PTR(-ENOMEM);
	hist->spec = spec;
	hist->instance = hist_site_instance(site);
	err = check_sources(spec, error) ?: hist_clock_check(hist, error) ?: allocate(hist, error);
	if (!err && spec->snapshot_action)
		err = hist_snapshot_start(hist, error);
	if (err) {
		release(hist);
		return ERR_PTR(err);
	}

	if (list_empty(&hist_all))
		hist_key_seed();
	refcount_inc(&spec->refs);
	list_add_tail(&hist->node, &hist_all);
	if (holds_instance(spec))
		hist_instance_hold(hist);
	tell_sources(spec);
	return hist;
}

static void destroy(struct hist *hist)
{
	struct hist_spec *spec = hist->spec;

	list_del(&hist->node);
	tell_sources(spec);
	if (spec->snapshot_action)
		hist_snapshot_stop(hist);
	if (holds_instance(spec))
		hist_instance_release(hist);
	release(hist);
	hist_unbind(spec);
	hist_spec_put(spec);
}

/**
 * hist_free_unused - free the histograms that nothing needs, and unread field histograms
 *
 * A reader is younger than what it reads, so one pass from the youngest will do.
 */
void hist_free_unused(void)
{
	struct hist_trigger *trigger, *later;
	struct hist *hist, *older;

	list_for_each_entry_safe_reverse(hist, older, &hist_all, node) {
		if (hist->readers)
			continue;
		if (hist->is_field_hist) {
			list_for_each_entry_safe(trigger, later, &hist_triggers, node) {
				if (trigger->program.hist == hist)
					hist_trigger_remove(trigger);
			}
		}
		if (!hist->triggers)
			destroy(hist);
	}
}

/**
 * hist_replace_tally - let a histogram count from zero
 * @hist: the histogram
 * @fresh: an empty tally
 *
 * Return: the old tally. Events may add to it until hist_sync() has returned.
 */
struct hist_tally *hist_replace_tally(struct hist *hist, struct hist_tally *fresh)
{
	struct hist_tally *old = hist->tally;

	/* Pairs with the dependent load in hist_tally_of(). */
	smp_store_release(&hist->tally, fresh);
	if (hist->store)
		hist_store_unpin(hist->store);
	return old;
}

/**
 * hist_clear - empty a histogram, and forget its starts
 * @hist: the histogram
 * @error: gets the cause of a refusal
 *
 * Return: 0 or -ENOMEM.
 */
int hist_clear(struct hist *hist, struct hist_error *error)
{
	struct hist_tally *tally = hist_tally_create(&hist->spec->layout, hist->tally->table.limit);

	if (!tally)
		return refuse_memory(error);
	if (hist->store)
		hist_store_forget(hist->store);
	tally = hist_replace_tally(hist, tally);
	hist_sync();
	hist->past_hits += hist_tally_hits(tally, &hist->spec->layout);
	hist_tally_destroy(tally);
	hist_wake_readers();
	return 0;
}
