// SPDX-License-Identifier: GPL-2.0
/* Finds where perf's frames end on the stack of a counter's handler. */
#include <linux/perf_event.h>
#include <linux/sizes.h>
#include <linux/stacktrace.h>

#include "perf_stack.h"

/* No kernel has more frames from here to perf_tp_event(). */
#define MAX_PERF_FRAMES 10

/* The return address in perf_tp_event() that every delivery has on its stack, once known */
static unsigned long delivery;

static noinline unsigned long find_delivery(void)
{
	unsigned long frames[MAX_PERF_FRAMES], start = (unsigned long)perf_tp_event;
	unsigned long nearest = SZ_8K;
	unsigned int count;

	/* The unwinder may cause an event that comes back here. */
	WRITE_ONCE(delivery, start);
	count = stack_trace_save(frames, ARRAY_SIZE(frames), 0);
	for (unsigned int i = 0; i < count; i++)
		nearest = min(nearest, frames[i] - start);
	WRITE_ONCE(delivery, start + nearest);
	return start + nearest;
}

/**
 * hist_perf_anchor - say where the stack of an event begins
 * @event: gets its anchor, and the number of frames to skip
 * @call: the event
 * @regs: what perf passed to the handler
 *
 * The frames to leave out are perf_tp_event(), perf's probe and, since the witness is a second
 * probe, the iterator of the tracepoint.
 */
void hist_perf_anchor(struct hist_event *event, const struct trace_event_call *call,
		      struct pt_regs *regs)
{
	if (call->flags & TRACE_EVENT_FL_TRACEPOINT) {
		/* perf has put the return address of its probe here. */
		event->anchor = instruction_pointer(regs);
		event->skip = 1;
	} else {
		event->anchor = READ_ONCE(delivery) ?: find_delivery();
		/* The dispatcher of a dynamic event jumps to the probe, and so has no frame. */
		event->skip = call->flags & TRACE_EVENT_FL_DYNAMIC ? 2 : 3;
	}
}
