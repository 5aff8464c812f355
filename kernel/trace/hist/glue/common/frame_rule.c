// SPDX-License-Identifier: GPL-2.0
/* Learns the rule of a frame, by trials with copies of the unwinder's state. */
#include <linux/kallsyms.h>
#include <linux/log2.h>
#include <linux/string.h>
#include <asm/unwind.h>

#include "frame_rule.h"
#include "scratch.h"

/* The return address and the six registers that a function may have to save */
#define SAVED_WORDS 7

/* A frame pointer from which the unwinder can read nothing */
#define NO_POINTER 1UL

/*
 * The text of a BPF program or of a trampoline can be replaced without notice, and its rules
 * with it. That of a module prints as "name [module]".
 */
static bool text_lasts(unsigned long address)
{
	char *name = hist_scratch_top();
	bool lasts;

	if (address < MODULES_VADDR)
		return true;
	if (!hist_scratch_take(name, ALIGN(KSYM_SYMBOL_LEN, sizeof(u64))))
		return false;
	sprint_symbol_no_offset(name, address);
	lasts = strstr(name, " [") && !strstr(name, " [bpf]") && !strstr(name, " [__builtin__");
	hist_scratch_return(name);
	return lasts;
}

/*
 * Takes the step again without a frame pointer, and with the stack pointer moved up by each
 * number of words in turn. A fixed frame's caller then moves along, and only the true place of
 * the saved frame pointer explains the pointers that all trials come up with.
 *
 * Returns a bit for each value of pointer_at that explains them.
 */
static unsigned int try_as_fixed(const struct unwind_state *frame, unsigned long caller_sp)
{
	unsigned int places = GENMASK(SAVED_WORDS, 2) | BIT(0);

	for (unsigned long shift = 0; shift < SAVED_WORDS * sizeof(long); shift += sizeof(long)) {
		const unsigned long *sp = (const unsigned long *)(caller_sp + shift);
		struct unwind_state trial = *frame;

		trial.sp += shift;
		trial.bp = NO_POINTER;
		if (!unwind_next_frame(&trial) || trial.sp != (unsigned long)sp)
			return 0;
		for (int at = 0; at <= SAVED_WORDS; at++) {
			if (trial.bp != (at ? READ_ONCE_NOCHECK(sp[-at]) : NO_POINTER))
				places &= ~BIT(at);
		}
	}
	return places;
}

static bool needs_pointer(const struct unwind_state *frame)
{
	struct unwind_state trial = *frame;

	trial.bp = NO_POINTER;
	return !unwind_next_frame(&trial);
}

static enum hist_frame_kind classify(const struct unwind_state *frame,
				     const struct unwind_state *caller, union hist_frame_rule *rule)
{
	unsigned int places;

	if (caller->error || !text_lasts(frame->ip))
		return HIST_FRAME_OTHER;
	if (caller->stack_info.type == STACK_TYPE_UNKNOWN)
		return HIST_FRAME_LAST;
	if (caller->regs)
		return (unsigned long)caller->regs == frame->sp ? HIST_FRAME_ENTRY :
								  HIST_FRAME_OTHER;
	if (caller->signal || caller->stack_info.type != STACK_TYPE_TASK)
		return HIST_FRAME_OTHER;
	places = try_as_fixed(frame, caller->sp);
	if (is_power_of_2(places)) {
		rule->words = (caller->sp - frame->sp) / sizeof(long);
		rule->pointer_at = ilog2(places);
		return HIST_FRAME_FIXED;
	}
	if (caller->sp == frame->bp + 2 * sizeof(long) &&
	    caller->bp == READ_ONCE_NOCHECK(*(const unsigned long *)frame->bp) &&
	    needs_pointer(frame))
		return HIST_FRAME_POINTED;
	return HIST_FRAME_OTHER;
}

/**
 * hist_frame_learn - work out the rule of a frame
 * @frame: the unwinder's state there. It is on the task's stack, and was reached by a return
 *	address.
 * @caller: its state one step later
 *
 * Return: the rule.
 */
union hist_frame_rule hist_frame_learn(const struct unwind_state *frame,
				       const struct unwind_state *caller)
{
	union hist_frame_rule rule = { .address = frame->ip };

	rule.kind = classify(frame, caller, &rule);
	return rule;
}
