// SPDX-License-Identifier: GPL-2.0
/* Follows the interrupts of one CPU, and says who is behind a wakeup. */
#include <linux/kernel.h>
#include <linux/string.h>

#include "context.h"

/* The numbers of the softirqs are part of the tracepoints' interface. */
static const struct hist_interrupt softirqs[] = {
	{ { "HI" } },
	{ { "TIMER" }, .is_timer = true },
	{ { "NET_TX" } },
	{ { "NET_RX" }, .is_receiver = true },
	{ { "BLOCK" } },
	{ { "IRQ_POLL" } },
	{ { "TASKLET" } },
	{ { "SCHED" } },
	{ { "HRTIMER" }, .is_timer = true },
	{ { "RCU" } },
	{ { "softirq" } },
};

static const struct hist_interrupt *softirq_of(unsigned int vector)
{
	return &softirqs[vector < ARRAY_SIZE(softirqs) ? vector : ARRAY_SIZE(softirqs) - 1];
}

static void set_name(struct hist_holder *holder, const char *name)
{
	*holder = (struct hist_holder){};
	memcpy(holder->comm, name, strnlen(name, sizeof(holder->comm) - 1));
}

static void enter(struct hist_context *context, const struct hist_interrupt *handler)
{
	if (context->depth < HIST_MAX_HANDLERS)
		context->handlers[context->depth] = *handler;
	context->depth++;
}

void hist_context_enter_irq(struct hist_context *context, const char *name)
{
	struct hist_interrupt handler = { .is_hard = true };

	set_name(&handler.who, name);
	enter(context, &handler);
}

/* This is for one high-resolution timer, of which the tick is one. */
void hist_context_enter_timer(struct hist_context *context)
{
	static const struct hist_interrupt timer = {
		{ "timer" }, .is_hard = true, .is_timer = true,
	};

	enter(context, &timer);
}

void hist_context_enter_softirq(struct hist_context *context, unsigned int vector)
{
	const struct hist_interrupt *softirq = softirq_of(vector);

	if (softirq->is_receiver) {
		context->sender = context->next_sender;
		context->next_sender = (struct hist_holder){};
	}
	enter(context, softirq);
}

/**
 * hist_context_raise - note that a softirq has been asked for
 * @context: the CPU
 * @vector: the softirq
 * @task: the CPU's task, or NULL in a hardware interrupt
 *
 * A packet to the same machine is delivered by a softirq that its sender has raised. Whoever
 * that wakes has been waiting for the sender.
 */
void hist_context_raise(struct hist_context *context, unsigned int vector,
			const struct hist_holder *task)
{
	const struct hist_interrupt *top = hist_context_top(context);

	if (!softirq_of(vector)->is_receiver)
		return;
	if (task && !top)
		context->next_sender = *task;
	else if (task && top->is_receiver)
		context->next_sender = context->sender;
	else
		context->next_sender = (struct hist_holder){};
}

/* A volume completes its I/O after the disk below it, and is what the sleeper has waited for. */
void hist_context_complete(struct hist_context *context, const char *disk)
{
	set_name(&context->disk, disk);
}

/**
 * hist_context_blame - say who is behind a wakeup that is happening now
 * @context: the CPU
 * @task: the CPU's task, or NULL in a hardware interrupt
 * @rule: the rule for the waker's stack, or NULL if that was not looked at
 * @waker: the result
 */
void hist_context_blame(const struct hist_context *context, const struct hist_holder *task,
			const struct hist_rule *rule, struct hist_waker *waker)
{
	static const struct hist_holder nameless = { "interrupt" };
	const struct hist_interrupt *top = hist_context_top(context);

	/* Some interrupts, such as those between CPUs, have no common tracepoint. */
	if (!task && top && !top->is_hard)
		top = NULL;
	waker->state = rule ? rule->state : HIST_STATE_OTHER;
	if (waker->state == HIST_STATE_OTHER && top && top->is_timer)
		waker->state = HIST_STATE_SLEEP;

	if (waker->state == HIST_STATE_DISK && context->disk.comm[0])
		waker->who = context->disk;
	else if (top && top->is_receiver && context->sender.comm[0])
		waker->who = context->sender;
	else if (top)
		waker->who = top->who;
	else
		waker->who = task ? *task : nameless;
}
