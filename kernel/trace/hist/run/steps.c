// SPDX-License-Identifier: GPL-2.0
/* The steps that are not inline. */
#include <linux/math64.h>
#include <linux/string.h>

#include "../base/divide.h"
#include "../core/env.h"
#include "steps.h"

/* Rounds down, and stops at the least number that there is. */
static u64 bucket(u64 value, u64 width, bool is_signed)
{
	u64 rest, size;

	if (!is_signed || (s64)value >= 0) {
		div64_u64_rem(value, width, &rest);
		return value - rest;
	}
	size = -value;
	div64_u64_rem(size, width, &rest);
	if (!rest)
		return value;
	return width - rest > (u64)S64_MIN - size ? S64_MIN : value - (width - rest);
}

static u64 extreme(const struct hist_step *step, u64 a, u64 b)
{
	bool a_is_less = hist_compare(a, b, step->is_signed) < 0;

	return a_is_less == (step->op == HIST_OP_MIN) ? a : b;
}

/* The low half of a locator is an offset, and the high half a length. */
static __always_inline const void *locate(const struct hist_step *step, const void *record,
					  size_t *length)
{
	u32 locator = get_unaligned((const u32 *)(record + step->a));

	*length = locator >> 16;
	return record + step->base + (locator & U16_MAX);
}

/* The record may come from the inject file, so its count of frames is not trusted. */
static void copy_stack(unsigned long *to, const void *stack, size_t length)
{
	size_t longs = min_t(size_t, length / sizeof(*to), HIST_MAX_STACK_DEPTH + 1);

	if (!longs)
		return;
	memcpy(to, stack, longs * sizeof(*to));
	to[0] = min_t(unsigned long, to[0], longs - 1);
	memset(to + 1 + to[0], 0, (longs - 1 - to[0]) * sizeof(*to));
}

static noinline void fill_stack(const struct hist_step *step, const struct hist_event *event,
				u64 *regs)
{
	unsigned long *to = (unsigned long *)(regs + step->to);
	const void *from;
	size_t length;

	memset(to, 0, step->number * sizeof(*regs));
	if (step->op == HIST_OP_UNWIND) {
		hist_unwind(event, to, HIST_MAX_STACK_DEPTH);
	} else if (step->op == HIST_OP_UNWIND_USER) {
		hist_unwind_user(to);
	} else {
		from = locate(step, event->record, &length);
		copy_stack(to, from, length);
	}
}

static __always_inline void fill_string(const struct hist_step *step, const void *record, u64 *to)
{
	const void *from = record + step->a;
	size_t length = step->b;

	if (step->op == HIST_OP_LOCATED_STRING) {
		from = locate(step, record, &length);
		length = min_t(size_t, length, step->b);
	}
	hist_load_string(to, from, length, step->number);
}

static __always_inline void copy_string(const struct hist_step *step, u64 *regs)
{
	const u64 *from = regs + step->a, *last = from + step->b / sizeof(*from);
	u64 *to = regs + step->to, *end = to + step->number;

	while (from < last && !hist_ends_string(from))
		*to++ = *from++;
	if (likely(from < last))
		*to = *from;
	else
		put_unaligned_le64(get_unaligned_le64(from) & (BIT_ULL(step->b % 8 * 8) - 1), to);
	while (++to < end)
		WRITE_ONCE(*to, 0);
}

/* These make calls, and are apart so that run_rare_step() saves no register. */
static noinline void ask_task(const struct hist_step *step, u64 *to)
{
	if (step->op == HIST_OP_COMM)
		hist_load_name(to, hist_task_comm());
	else
		*to = step->op == HIST_OP_TGID ? hist_task_tgid() : hist_task_cgroup();
}

static noinline void ask_event(const struct hist_call *call, struct hist_event *event, u64 *to)
{
	*to = call->function->of_event(call->state, event);
}

static noinline void tell_time(const struct hist_step *step, struct hist_event *event, u64 *to)
{
	u64 now = hist_read_time(event, READ_ONCE(*step->clock));

	*to = step->usecs ? hist_to_usecs(now) : now;
}

static noinline void run_rare_step(const struct hist_step *step, struct hist_event *event,
				   u64 *regs)
{
	u64 *to = regs + step->to;

	switch (step->op) {
	case HIST_OP_SUBTRACT:
		*to = regs[step->a] - regs[step->b];
		break;
	case HIST_OP_ADD:
		*to = regs[step->a] + regs[step->b];
		break;
	case HIST_OP_MULTIPLY:
		*to = regs[step->a] * regs[step->b];
		break;
	case HIST_OP_DIVIDE:
		*to = hist_divide(regs[step->a], regs[step->b], step->is_signed, step->number);
		break;
	case HIST_OP_NEGATE:
		*to = -regs[step->a];
		break;
	case HIST_OP_MIN:
	case HIST_OP_MAX:
		*to = extreme(step, regs[step->a], regs[step->b]);
		break;
	case HIST_OP_LOGLIN:
		*to = hist_loglin_range(hist_loglin_bucket(regs[step->a], step->is_signed)).low;
		break;
	case HIST_OP_BUCKET:
		*to = bucket(regs[step->a], step->number, step->is_signed);
		break;
	case HIST_OP_TIME:
		tell_time(step, event, to);
		break;
	case HIST_OP_LOAD:
		*to = hist_load(step, event->record, false);
		break;
	case HIST_OP_COPY_WORDS:
		regs += step->a;
		for (size_t i = step->b; i--;)
			to[i] = READ_ONCE(regs[i]);
		break;
	case HIST_OP_COMM:
	case HIST_OP_TGID:
	case HIST_OP_CGROUP:
		ask_task(step, to);
		break;
	case HIST_OP_EVENT_CALL:
		ask_event(step->call, event, to);
		break;
	case HIST_OP_LOCATED_STACK:
	case HIST_OP_UNWIND:
	case HIST_OP_UNWIND_USER:
		fill_stack(step, event, regs);
		break;
	}
}

static __always_inline void run_plain_step(const struct hist_step *step, const void *record,
					   u64 *regs)
{
	u64 *to = regs + step->to;

	if (step->op == HIST_OP_NAME)
		hist_load_two_words(to, record, step);
	else if (step->op == HIST_OP_SHORT_NAME)
		hist_load_last_word(to, record + step->a, step->right);
	else if (step->op == HIST_OP_LOG2)
		*to = hist_log2(regs[step->a], step->is_signed);
	else if (step->op == HIST_OP_SET)
		*to = step->number;
	else
		*to = step->op == HIST_OP_COPY ? regs[step->a] : hist_event_cpu();
}

/**
 * hist_run_any_steps - run the rest of a list of steps
 * @step: is neither a quick load nor the end
 * @event: the event
 * @regs: its registers
 */
noinline void hist_run_any_steps(const struct hist_step *step, struct hist_event *event, u64 *regs)
{
	do {
		if (step->op == HIST_OP_CALL)
			step->call->run(step->call->state, regs + step->a, regs + step->to);
		else if (step->op < HIST_OP_CALL)
			run_plain_step(step, event->record, regs);
		else if (step->op < HIST_OP_COPY_STRING)
			fill_string(step, event->record, regs + step->to);
		else if (step->op == HIST_OP_COPY_STRING)
			copy_string(step, regs);
		else
			run_rare_step(step, event, regs);
	} while ((++step)->op != HIST_OP_END);
}

/* Names often come in a row, as in a key. */
static noinline void run_names(const struct hist_step *step, struct hist_event *event, u64 *regs)
{
	const void *record = event->record;

	do {
		hist_load_two_words(regs + step->to, record, step);
	} while ((++step)->op == HIST_OP_NAME);
	for (; step->op == HIST_OP_SHORT_NAME; step++)
		hist_load_last_word(regs + step->to, record + step->a, step->right);
	if (step->op != HIST_OP_END)
		hist_run_any_steps(step, event, regs);
}

/**
 * hist_run_plain_steps - do the same, with few registers to save for as long as the steps are plain
 * @step: a plain one
 * @event: the event
 * @regs: its registers
 */
noinline void hist_run_plain_steps(const struct hist_step *step, struct hist_event *event,
				   u64 *regs)
{
	if (step->op == HIST_OP_NAME) {
		run_names(step, event, regs);
		return;
	}
	do {
		run_plain_step(step++, event->record, regs);
	} while (step->op > HIST_OP_QUICK_LOAD && step->op < HIST_OP_CALL);
	if (step->op != HIST_OP_END)
		hist_run_any_steps(step, event, regs);
}

/**
 * hist_run_steps - do what hist_steps() does, for a path that is not worth a copy of it
 * @step: the first of a list
 * @event: the event
 * @regs: its registers
 */
void hist_run_steps(const struct hist_step *step, struct hist_event *event, u64 *regs)
{
	hist_steps(step, event, regs);
}
