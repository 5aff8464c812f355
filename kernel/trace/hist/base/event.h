/* SPDX-License-Identifier: GPL-2.0 */
/* One occurrence of an event, as all of its histograms share it. */
#ifndef _HIST_EVENT_H
#define _HIST_EVENT_H

#include <linux/types.h>

typedef u64 (*hist_clock_t)(void);

/**
 * struct hist_event - an event while its histograms run
 * @record: its fields
 * @clock: the first clock that was read for it, or NULL
 * @stamp: tells it from other events in the pairing stores; 0 until one needs it
 * @links: how many synthetic events in a row lead to it
 * @emissions: how many the first event of that chain has caused so far
 * @skip: how many frames from @anchor on belong to the tracer
 * @anchor: a return address on its stack, from which a stack trace is counted
 * @now: what @clock gave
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

#endif /* _HIST_EVENT_H */
