/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What one trigger does for an event, with every width, sign and place settled.
 * It works on an array of 64-bit registers, which starts with the packed key and
 * its label.
 */
#ifndef _HIST_PROGRAM_H
#define _HIST_PROGRAM_H

#include "../base/event.h"
#include "../data/count.h"
#include "../data/store.h"
#include "../data/track.h"
#include "../spec/spec.h"

/* @to, @a and @b are registers unless a line says otherwise. */
enum hist_op {
	HIST_OP_END,
	HIST_OP_SUBTRACT,
	HIST_OP_COPY,
	HIST_OP_LOG2,
	/* From offset @a, @b bytes at most; zeroes up to @number words */
	HIST_OP_STRING,

	HIST_OP_ADD,
	HIST_OP_MULTIPLY,
	/* @number tells whether the divisor is signed */
	HIST_OP_DIVIDE,
	HIST_OP_NEGATE,
	HIST_OP_LOGLIN,
	/* @number is the width */
	HIST_OP_BUCKET,
	/* @number */
	HIST_OP_SET,
	/* The address of @a */
	HIST_OP_POINT,
	/* @b words */
	HIST_OP_COPY_WORDS,
	/* As in the list of loads */
	HIST_OP_LOAD,
	/* As HIST_OP_STRING, but @a is that of a locator, and @base what its offset is from */
	HIST_OP_LOCATED_STRING,
	/* These two fill @number words */
	HIST_OP_LOCATED_STACK,
	HIST_OP_UNWIND,
	HIST_OP_COMM,
	HIST_OP_CPU,
	HIST_OP_TGID,
	HIST_OP_CGROUP,
};

/**
 * struct hist_step - one operation
 * @op: an enum hist_op
 * @is_signed: its left operand is
 * @to: where the result goes
 * @a: see @op
 * @b: see @op
 * @base: see @op
 * @left: a load shifts its field to the top of a word by this,
 * @right: shifts it back down by this, which spreads the sign,
 * @number: and masks it with this. For other steps, see @op.
 *
 * A load reads the eight bytes at offset @a, so that every width takes the same code.
 */
struct hist_step {
	u8 op;
	bool is_signed;
	u16 to, a, b, base;
	u8 left, right;
	u64 number;
};

/**
 * struct hist_fetch - how to read one source
 * @store: has its starts
 * @claim: what to ask of it. One that follows does so to the last one that does not.
 * @shape: of its keys
 * @same_key: the reader's packed key will do as it is
 * @to: the registers for its payload
 * @work: registers to convert the key in, unless @same_key
 */
struct hist_fetch {
	struct hist_store *store;
	struct hist_claim claim;
	struct hist_shape shape;
	bool same_key;
	u16 to, work;
};

/**
 * struct hist_action_code - a handler and its action
 * @tracks: the handler is onmax() or onchange()
 * @kind: the action
 * @rule: of that handler
 * @subject: the register of its variable
 * @word: its word in a row
 * @args: the first register of the parameters
 * @steps: fill those, if the action is to run
 * @synth: the event to emit
 */
struct hist_action_code {
	bool tracks;
	enum hist_action_kind kind;
	enum hist_rule rule;
	u16 subject, word, args;
	const struct hist_step *steps;
	struct synth_def *synth;
};

/**
 * struct hist_program - a compiled trigger. Its stages are in the order of this list.
 * @run: counts an event that has passed the filter, in @regs_bytes of scratch
 *	space. It works in any context, with preemption off.
 * @hist: what it counts in
 * @regs_bytes: the size of its registers
 * @shape: of its key
 * @loads: the number fields
 * @loads_end: past the last
 * @time: the register for the time, or %HIST_NO_REGISTER
 * @usecs: that is in microseconds
 * @key_steps: complete the key; or NULL
 * @fetches: the variables of other histograms
 * @fetches_end: past the last
 * @one_fetch: there is just one, and with the same key
 * @value_steps: work out variables and values; or NULL
 * @inputs: what to count
 * @store: that of @hist, or NULL
 * @payload: the first register of the variables
 * @actions: the actions
 * @actions_end: past the last
 */
struct hist_program {
	void (*run)(const struct hist_program *program, struct hist_event *event, u64 *regs);
	struct hist *hist;
	size_t regs_bytes;
	struct hist_shape shape;
	const struct hist_step *loads, *loads_end;
	u16 time;
	bool usecs;
	const struct hist_step *key_steps;
	const struct hist_fetch *fetches, *fetches_end;
	bool one_fetch;
	const struct hist_step *value_steps;
	struct hist_aggregate_inputs inputs;
	struct hist_store *store;
	u16 payload;
	const struct hist_action_code *actions, *actions_end;
};

#define HIST_NO_REGISTER U16_MAX

/* On a little-endian CPU, a field that ends its window is at the top of it already. */
static inline bool hist_loads_quickly(const struct hist_step *load)
{
	return IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) || !load->left;
}

static inline enum hist_rule hist_rule_of(const struct hist_action *action)
{
	if (action->syntax->handler == HIST_ONCHANGE)
		return HIST_DIFFERENT;
	return action->subject->type.is_signed ? HIST_GREATER_SIGNED : HIST_GREATER;
}

#endif /* _HIST_PROGRAM_H */
