// SPDX-License-Identifier: GPL-2.0
/* Makes a synthetic event happen. Its record goes through scratch space to each of its sites. */
#include "../../../synth/record.h"
#include "listener.h"
#include "synth.h"

/* This is a function of its own so that its variables are off the stack while the chain goes on. */
static noinline bool fill_any(void *record, const struct synth_def *synth, const u64 *args)
{
	struct synth_values values;

	if (!synth_measure(&values, synth, args) || !hist_scratch_take(record, values.size))
		return false;
	synth_fill(record, &values);
	return true;
}

static __always_inline bool fill(void *record, const struct synth_def *synth, const u64 *args)
{
	if (synth->has_dynamic)
		return fill_any(record, synth, args);
	if (!hist_scratch_take(record, synth->fixed_size))
		return false;
	synth_fill_briefly(record, synth, args);
	return true;
}

/**
 * hist_emit - emit a synthetic event for an action
 * @event: the event that causes it. The synthetic one borrows this, with its time and its stack.
 * @synth: the synthetic event
 * @args: its fields
 *
 * Return: false if it is lost, past a limit.
 */
bool hist_emit(struct hist_event *event, struct synth_def *synth, const u64 *args)
{
	const struct hist_record_header *cause = event->record;
	struct hist_record_header *record = hist_scratch_top();
	const struct list_head *heard = &synth->event->heard;
	u32 own_stamp = event->stamp;
	struct hist_site *site;

	if (unlikely(event->links >= HIST_MAX_LINKS || event->emissions == HIST_MAX_EMISSIONS))
		return false;
	event->emissions++;
	if (unlikely(list_empty(heard)))
		return true;
	if (!fill(record, synth, args))
		return false;
	*record = *cause;
	record->common_type = synth->event->id;

	event->record = record;
	event->stamp = 0;
	event->links++;
	list_for_each_entry_rcu(site, heard, synth_node, true)
		hist_site_run(site, event);
	event->links--;
	event->stamp = own_stamp;
	event->record = cause;
	hist_scratch_return(record);
	return true;
}
