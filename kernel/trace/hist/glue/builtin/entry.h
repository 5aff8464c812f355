/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The way into the engine for a probe that builds its event's record itself. No synthetic event
 * can be the cause of such an event, so it is never a link of a chain.
 */
#ifndef _HIST_ENTRY_H
#define _HIST_ENTRY_H

#include <linux/rculist.h>

#include "../common/clock.h"
#include "../common/scratch.h"
#include "glue.h"

/* As many frames as stock leaves out of a stack, from the caller of the probe on */
#define HIST_SKIP_FROM_PROBE 1

/* A trigger that is not direct was added after the event began, and so may miss it. */
static __always_inline bool hist_runs_direct(const struct event_trigger_data *data)
{
	return !READ_ONCE(data->paused) && (data->flags & HIST_TRIGGER_DIRECT);
}

/* No direct trigger reads the flags or the preempt count. */
static __always_inline void *hist_start_record(struct trace_entry *entry,
					       struct trace_event_file *file)
{
	entry->type = file->event_call->event.type;
	entry->flags = 0;
	entry->preempt_count = 0;
	entry->pid = current->pid;
	return entry;
}

/* Returns whether one @trigger is all that @file has to run now. */
static __always_inline bool hist_file_sole(struct trace_event_file *file,
					   const struct hist_trigger **trigger)
{
	struct list_head *first = rcu_dereference_sched(list_next_rcu(&file->triggers));
	struct event_trigger_data *data = list_entry(first, struct event_trigger_data, list);

	if (first == &file->triggers || READ_ONCE(first->next) != &file->triggers ||
	    !hist_runs_direct(data))
		return false;
	*trigger = data->private_data;
	return true;
}

void hist_run_all_probed(struct trace_event_file *file, void *record, unsigned long caller,
			 void *space);

/**
 * hist_run_probed - run the histograms of an event whose record a probe of ours has built
 * @file: the event, for which hist_is_direct_for_all() holds
 * @record: is complete but for its header
 * @caller: the return address of the probe
 * @space: the scratch space from here on is given back
 * @now: what hist_global_clock() has just said, which saves a sole trigger from asking; or 0
 *
 * Context: preemption is off.
 */
static __always_inline void hist_run_probed(struct trace_event_file *file, void *record,
					    unsigned long caller, void *space, u64 now)
{
	struct hist_scratch_frame *frame = hist_scratch_top();
	const struct hist_trigger *sole;

	hist_start_record(record, file);
	if (unlikely(!hist_file_sole(file, &sole) || sole->test ||
		     !hist_scratch_take(frame->regs, sole->program.regs_bytes))) {
		hist_run_all_probed(file, record, caller, space);
		return;
	}
	hist_event_begin(&frame->event, record, caller, HIST_SKIP_FROM_PROBE);
	if (now && READ_ONCE(sole->program.hist->clock) == hist_global_clock) {
		frame->event.clock = hist_global_clock;
		frame->event.now = now;
	}
	sole->program.run(&sole->program, &frame->event, frame->regs);
	hist_scratch_return(space);
}

#endif /* _HIST_ENTRY_H */
