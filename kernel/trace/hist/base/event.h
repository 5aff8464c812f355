/* SPDX-License-Identifier: GPL-2.0 */
/* One occurrence of a trace event. All histograms that it feeds share this state. */
#ifndef _HIST_EVENT_H
#define _HIST_EVENT_H

#include <linux/compiler.h>
#include <linux/stddef.h>
#include <linux/types.h>

/*
 * The CPU of the running event, and how many CPUs there can be. Inside synthctl these are not
 * the CPUs among which the counters are sharded, and so it has its own definitions.
 */
#ifndef hist_event_cpu
#define hist_event_cpu()	smp_processor_id()
#define hist_nr_cpus()		nr_cpu_ids
#endif

typedef u64 (*hist_clock_t)(void);

/* As an event's @skip, this says that its @anchor points to the registers at which it happened. */
#define HIST_SKIP_TO_REGS 0xff

/**
 * struct hist_event - an event while its histograms run
 * @record: the record that holds its fields
 * @clock: the first clock that a histogram read for this event, or NULL if none has
 * @stamp: a number that tells this event from others, or 0 until a pairing store needs one.
 *	Two starts with the same stamp come from the same event.
 * @links: the length of the chain of synthetic events that led to this one
 * @emissions: how many synthetic events the first event of that chain has caused so far
 * @skip: how many frames, from @anchor on, belong to the tracer and are left out of a stack
 * @anchor: a return address on the current stack, by which the unwinder finds the event
 * @now: the time that @clock gave
 */
struct hist_event {
	const void *record;
	hist_clock_t clock;
	u32 stamp;
	u8 links, skip;
	u16 emissions;
	unsigned long anchor;
	u64 now;
};

/* Fills in an event that no other has caused. @now means nothing until there is a @clock. */
static __always_inline void hist_event_begin(struct hist_event *event, const void *record,
					     unsigned long anchor, u8 skip)
{
	event->record = record;
	event->clock = NULL;
	event->stamp = 0;
	event->links = 0;
	event->skip = skip;
	event->emissions = 0;
	event->anchor = anchor;
}

#endif /* _HIST_EVENT_H */
