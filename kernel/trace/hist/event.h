/* SPDX-License-Identifier: GPL-2.0 */
/* One occurrence of an event, as all of its histograms share it. */
#ifndef _HIST_EVENT_H
#define _HIST_EVENT_H

#include <linux/types.h>

struct hist_clock;
struct hist_start;

/**
 * struct hist_event - an event while its histograms run
 * @record: its fields
 * @clock: the clock that @now was read from, or NULL until one is read
 * @starts: what it has put in pairing stores, for the histograms that lend fields
 * @anchor: a return address on its stack, from which a stack trace is counted
 * @skip: how many frames from @anchor on belong to the tracer
 * @now: its time
 */
struct hist_event {
	const void *record;
	const struct hist_clock *clock;
	const struct hist_start *starts;
	unsigned long anchor;
	unsigned int skip;
	u64 now;
};

#endif /* _HIST_EVENT_H */
