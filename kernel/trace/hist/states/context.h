/* SPDX-License-Identifier: GPL-2.0 */
/* What one CPU is doing in place of its task, so that a wakeup or a delay can be put down to it. */
#ifndef _HIST_CONTEXT_H
#define _HIST_CONTEXT_H

#include "rules.h"

#define HIST_MAX_HANDLERS 4

/**
 * struct hist_interrupt - an interrupt handler, the timers of an interrupt, or a softirq
 * @who: its name, with pid 0
 * @is_hard: it is not a softirq
 * @is_timer: it runs timers
 * @is_receiver: it is the softirq that delivers packets
 */
struct hist_interrupt {
	struct hist_holder who;
	bool is_hard, is_timer, is_receiver;
};

/**
 * struct hist_context - the state of a CPU. It starts as zeroes.
 * @depth: how many handlers are running, each on top of the one before
 * @handlers: the first %HIST_MAX_HANDLERS of those
 * @disk: the device whose I/O was completed last
 * @sender: the task whose packets are being delivered; no name if they come from a device
 * @next_sender: the same for the next turn of that softirq
 */
struct hist_context {
	unsigned int depth;
	struct hist_interrupt handlers[HIST_MAX_HANDLERS];
	struct hist_holder disk, sender, next_sender;
};

/**
 * struct hist_waker - what has ended a sleep
 * @who: the task, the interrupt or the device
 * @state: the state that this suggests for the sleep, or %HIST_STATE_OTHER
 */
struct hist_waker {
	struct hist_holder who;
	enum hist_state state;
};

void hist_context_enter_irq(struct hist_context *context, const char *name);
void hist_context_enter_timer(struct hist_context *context);
void hist_context_enter_softirq(struct hist_context *context, unsigned int vector);
void hist_context_raise(struct hist_context *context, unsigned int vector,
			const struct hist_holder *task);
void hist_context_complete(struct hist_context *context, const char *disk);
void hist_context_blame(const struct hist_context *context, const struct hist_holder *task,
			const struct hist_rule *rule, struct hist_waker *waker);

/* The handler may have begun before we did. */
static inline void hist_context_leave(struct hist_context *context)
{
	context->depth -= !!context->depth;
}

/* Under PREEMPT_RT a softirq can be preempted. The rest of it then counts as its thread's. */
static inline void hist_context_switch(struct hist_context *context)
{
	context->depth = 0;
}

/* Returns the handler that is running, or NULL. */
static inline const struct hist_interrupt *hist_context_top(const struct hist_context *context)
{
	unsigned int depth = context->depth;

	if (!depth)
		return NULL;
	return &context->handlers[(depth < HIST_MAX_HANDLERS ? depth : HIST_MAX_HANDLERS) - 1];
}

#endif /* _HIST_CONTEXT_H */
