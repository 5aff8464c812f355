// SPDX-License-Identifier: GPL-2.0
/* The stack that led to an event, without the frames of the tracer. */
#include <linux/irqflags.h>
#include <linux/minmax.h>
#include <linux/preempt.h>
#include <linux/stacktrace.h>
#include <linux/string.h>

#include "../../core/env.h"
#include "frames.h"
#include "scratch.h"

/* The frames that the tracer puts on the stack: as a rule, and at most */
#define USUAL_OWN_FRAMES	7
#define MAX_OWN_FRAMES		(8 * (HIST_MAX_LINKS + 2))

/* A bit for each context that is in the unwinder */
static DEFINE_PER_CPU(u32, unwinding);

/* Each frame is costly. Gives false, and no stack, if more than @own were the tracer's. */
static __always_inline bool unwind(const struct hist_event *event, unsigned long *stack,
				   unsigned int depth, unsigned int own)
{
	unsigned int room = own + event->skip + depth, count, first = 0;
	unsigned long *frames = hist_scratch_top();
	bool whole;

	/* Without room to find the event on it, the stack starts in the tracer. */
	if (!hist_scratch_take(frames, ALIGN(room * sizeof(*frames), sizeof(u64)))) {
		stack[0] = stack_trace_save(stack + 1, depth, 0);
		return true;
	}
	count = stack_trace_save(frames, room, 0);
	while (first < count && frames[first] != event->anchor)
		first++;
	whole = first <= own || count < room || own == MAX_OWN_FRAMES;
	if (whole) {
		first = first < count ? min(first + event->skip, count) : 0;
		stack[0] = min(count - first, depth);
		memcpy(stack + 1, frames + first, stack[0] * sizeof(*frames));
	}
	hist_scratch_return(frames);
	return whole;
}

static noinline void ask_unwinder(const struct hist_event *event, unsigned long *stack,
				  unsigned int depth)
{
	if (event->links || !unwind(event, stack, depth, USUAL_OWN_FRAMES))
		unwind(event, stack, depth, MAX_OWN_FRAMES);
}

/* Returns whether the event has registers. None in the module has. */
static __always_inline bool unwind_regs(const struct hist_event *event, unsigned long *stack,
					unsigned int depth)
{
#ifndef MODULE
	if (unlikely(event->skip == HIST_SKIP_TO_REGS)) {
		stack[0] = stack_trace_save_regs((void *)event->anchor, stack + 1, depth, 0);
		return true;
	}
#endif
	return false;
}

/**
 * hist_unwind - record the stack that led to an event
 * @event: the event
 * @stack: begins with a zero; gets the number of frames, and the frames. Where it had zeroes
 *	beyond those, it still has.
 * @depth: the most frames that it is to get
 *
 * The unwinder can cause events, such as lock_acquire. Their stacks stay empty.
 */
void hist_unwind(const struct hist_event *event, unsigned long *stack, unsigned int depth)
{
	/* An interrupt's first and last steps differ from the code below only by being masked. */
	u32 context = BIT(2 * interrupt_context_level() + !!irqs_disabled());

	if (raw_cpu_read(unwinding) & context)
		return;
	this_cpu_or(unwinding, context);
	if (!unwind_regs(event, stack, depth) && !hist_frames_read(event, stack, depth))
		ask_unwinder(event, stack, depth);
	this_cpu_and(unwinding, ~context);
}
