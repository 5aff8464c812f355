// SPDX-License-Identifier: GPL-2.0
/* Makes a synthetic event happen at each of its sites. */
#include "listener.h"
#include "synth.h"

/**
 * hist_emit - emit a synthetic event for an action
 * @event: the event that causes it. The synthetic one borrows this, with its time and its stack.
 * @synth: the synthetic event
 * @draft: its record
 *
 * Return: false if it is lost, past a limit.
 */
bool hist_emit(struct hist_event *event, struct synth_def *synth, void *draft)
{
	const struct hist_record_header *cause = event->record;
	struct hist_record_header *record = draft;
	const struct list_head *heard = &synth->event->heard;
	u32 own_stamp = event->stamp;
	struct hist_site *site;

	if (unlikely(event->links >= HIST_MAX_LINKS || event->emissions == HIST_MAX_EMISSIONS))
		return false;
	*record = *cause;
	record->common_type = synth->event->id;

	event->record = record;
	event->stamp = 0;
	event->emissions++;
	event->links++;
	list_for_each_entry_rcu(site, heard, synth_node, true)
		hist_site_run_sole(site, event);
	event->links--;
	event->stamp = own_stamp;
	event->record = cause;
	return true;
}
