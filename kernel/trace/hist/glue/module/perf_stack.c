// SPDX-License-Identifier: GPL-2.0
/* Finds where perf's frames end on the stack of a counter's handler. */
#include <linux/perf_event.h>
#include <linux/sizes.h>
#include <linux/stacktrace.h>

#include "perf_stack.h"

/* No kernel has more frames from here to perf_tp_event(). */
#define MAX_PERF_FRAMES 10

/* perf_tp_event(), and perf's probe */
#define PERF_FRAMES 2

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

/* A system call's tracepoint is in one place only, so one look at the stack settles this. */
static noinline unsigned int count_syscall_frames(struct hist_witness *witness)
{
	unsigned long frames[MAX_PERF_FRAMES + PERF_FRAMES];
	unsigned int count = stack_trace_save(frames, ARRAY_SIZE(frames), 0);
	bool has_iterator = false;

	while (count--)
		has_iterator |= hist_is_in_iterator(frames[count], witness->tracepoint->iterator);
	WRITE_ONCE(witness->own_frames, PERF_FRAMES + has_iterator);
	return PERF_FRAMES + has_iterator;
}

/**
 * hist_perf_anchor - say where the stack of an event begins
 * @event: gets its anchor, and the number of frames to skip
 * @witness: that of the event
 * @regs: what perf passed to the handler
 *
 * Besides perf's frames, the stack leaves out the iterator of the tracepoint. That is always in
 * use, since the witness is a second probe, but it may have been inlined.
 */
void hist_perf_anchor(struct hist_event *event, struct hist_witness *witness, struct pt_regs *regs)
{
	const struct trace_event_call *call = hist_tap_call(witness->tap);

	if (call->flags & TRACE_EVENT_FL_TRACEPOINT) {
		/* perf has put the return address of its probe here. */
		event->anchor = instruction_pointer(regs);
		event->skip = hist_is_in_iterator(event->anchor, call->tp->iterator);
		return;
	}
	event->anchor = READ_ONCE(delivery) ?: find_delivery();
	/* The dispatcher of a dynamic event jumps to the probe, and so has no frame. */
	event->skip = PERF_FRAMES;
	if (witness->tracepoint)
		event->skip = READ_ONCE(witness->own_frames) ?: count_syscall_frames(witness);
}
