/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A program is what one trigger does for each event. The compiler has settled every width,
 * sign and offset, so that the event's path looks nothing up.
 *
 * A program works on an array of 64-bit registers in scratch space. The first registers hold
 * the row's packed key and its label, exactly as a new row needs them. The instructions are
 * called steps. compile/ writes programs, and run/ carries them out.
 */
#ifndef _HIST_PROGRAM_H
#define _HIST_PROGRAM_H

#include "../base/event.h"
#include "../data/count.h"
#include "../data/store.h"
#include "../data/track.h"
#include "../spec/spec.h"
#include "function.h"

/*
 * The operations of a step. In these comments, @to, @a, @b, @base and @number are the
 * members of struct hist_step. @to, @a and @b are registers unless a comment says otherwise.
 */
enum hist_op {
	/* Ends a list of steps. */
	HIST_OP_END,
	/* A %HIST_OP_LOAD for which hist_loads_quickly() holds. These begin a list. */
	HIST_OP_QUICK_LOAD,

	/* These are the plain steps, which have no call and no loop. */
	HIST_OP_LOG2,
	HIST_OP_COPY,
	/* Sets @to to the constant @number. */
	HIST_OP_SET,
	HIST_OP_CPU,
	/*
	 * Copies a string that fits in one word. It is what is left of the eight bytes at offset @a
	 * of the record, when the first @right bits are taken away.
	 */
	HIST_OP_SHORT_NAME,
	/*
	 * Copies a string that needs two words, from offset @a of the record. Its second word is
	 * found as above, at offset @base.
	 */
	HIST_OP_NAME,

	/* Makes @call, whose arguments start at register @a. It is the first that is not plain. */
	HIST_OP_CALL,
	/*
	 * Copies a string of at most @b bytes from offset @a of the record, and pads it with
	 * zeroes to @number words.
	 */
	HIST_OP_STRING,
	/*
	 * Works like HIST_OP_STRING, but the record has a locator at offset @a. The offset
	 * in the locator counts from @base.
	 */
	HIST_OP_LOCATED_STRING,
	/* Works like HIST_OP_STRING, but for a padded string in the registers from @a on. */
	HIST_OP_COPY_STRING,

	/* The rest are rare. */
	HIST_OP_SUBTRACT,
	HIST_OP_ADD,
	HIST_OP_MULTIPLY,
	/* Divides @a by @b. @number tells whether @b is signed. */
	HIST_OP_DIVIDE,
	HIST_OP_NEGATE,
	HIST_OP_MIN,
	HIST_OP_MAX,
	HIST_OP_LOGLIN,
	/* Rounds @a down to a multiple of @number. */
	HIST_OP_BUCKET,
	/* Copies as many words as @b says, from register @a on. */
	HIST_OP_COPY_WORDS,
	/* Loads a number from the record, as struct hist_step describes. */
	HIST_OP_LOAD,
	/* Makes @call, whose function takes the event. */
	HIST_OP_EVENT_CALL,
	/* These three fill @number words with a stack, from the record or from an unwinder. */
	HIST_OP_LOCATED_STACK,
	HIST_OP_UNWIND,
	HIST_OP_UNWIND_USER,
	HIST_OP_TIME,
	HIST_OP_COMM,
	HIST_OP_TGID,
	HIST_OP_CGROUP,
};

/**
 * struct hist_call - one call of a function in one trigger
 * @function: the function
 * @run: its call(), which is here to save the event a load
 * @state: what its get() returned
 * @previous: the trigger's call before this one, or NULL
 */
struct hist_call {
	const struct hist_function *function;
	void (*run)(void *state, const u64 *args, u64 *result);
	void *state;
	const struct hist_call *previous;
};

/**
 * struct hist_step - one instruction of a program
 * @op: the operation, an enum hist_op
 * @is_signed: whether the left operand is signed
 * @usecs: takes the place of @is_signed in a %HIST_OP_TIME, and tells its unit
 * @to: the register that gets the result
 * @a: the first operand
 * @b: the second operand
 * @base: for %HIST_OP_LOCATED_STRING, the offset from which the locator counts
 * @left: for a load, the shift that brings the field to the top of a word
 * @right: for a load, the shift that brings it back down and so extends its sign
 * @number: for a load, the mask that is applied last; otherwise a constant operand
 * @call: takes the place of @number in a %HIST_OP_CALL
 * @clock: takes its place in a %HIST_OP_TIME, and points to the histogram's clock
 *
 * A load reads the eight bytes at offset @a of the record, called its window, and cuts the
 * field out of them. Fields of every width thus take the same code, with no branch.
 */
struct hist_step {
	u8 op;
	union {
		bool is_signed, usecs;
	};
	u16 to, a, b, base;
	u8 left, right;
	union {
		u64 number;
		const struct hist_call *call;
		const hist_clock_t *clock;
	};
};

/**
 * struct hist_fetch - how a program reads the variables of one other histogram
 * @store: the pairing store of that histogram
 * @claim: what to ask of the start. If the claim follows another, as that of a field
 *	histogram does, it follows the nearest earlier fetch that does not follow any.
 * @shape: the layout of the keys in @store
 * @same_key: whether our own key has that layout, and so can be used as it is
 * @nested: whether @store keeps stacks of starts. Our key is then always converted, and the
 *	register before @work is for the level.
 * @to: the first of the registers that get the start's payload
 * @work: the first of the registers in which our key is converted, unless @same_key is set
 */
struct hist_fetch {
	struct hist_store *store;
	struct hist_claim claim;
	struct hist_shape shape;
	bool same_key, nested;
	u16 to, work;
};

/**
 * struct hist_guard_code - an only() or unless() clause
 * @steps: work out its expression; NULL after the last guard
 * @call: if @steps are only a quick load and a call with that argument, the call; or NULL
 * @value: the register of the result
 * @wants_zero: an event passes if the result is zero, rather than if it is not
 */
struct hist_guard_code {
	const struct hist_step *steps;
	const struct hist_call *call;
	u16 value;
	bool wants_zero;
};

/**
 * struct hist_action_code - the compiled form of a struct hist_action
 * @tracks: whether the handler is onmax() or onchange(), and not onmatch()
 * @saves_maximum: whether it is onmax().save() of an unsigned variable
 * @is_last: whether no action follows
 * @kind: what the action does
 * @rule: if @tracks is set, when a new value replaces the tracked one
 * @subject: if @tracks is set, the register of the tracked variable
 * @word: if @tracks is set, the offset of the tracker in a row
 * @args: the first register of the fields to save, or of the synthetic event's record
 * @steps: the steps that fill those registers, or NULL. They run only when the action does.
 * @synth: the synthetic event to emit, or NULL
 */
struct hist_action_code {
	bool tracks, saves_maximum, is_last;
	enum hist_action_kind kind;
	enum hist_keep rule;
	u16 subject, word, args;
	const struct hist_step *steps;
	struct synth_def *synth;
};

enum { HIST_READS_NOTHING, HIST_READS_NSECS, HIST_READS_USECS };

/**
 * struct hist_timer - the reading of the clock that starts and ends make, which is no step
 * @reads: the unit of the time, or %HIST_READS_NOTHING if there is no reading
 * @now: the register that gets the time
 * @since: for an end, a register with the time of a start
 * @elapsed: the register that gets the difference. If nothing needs it, @since is any register.
 */
struct hist_timer {
	u8 reads;
	u16 now, since, elapsed;
};

/**
 * struct hist_gate - how a trigger decides by one field that an event is not for it; see gate.h
 * @offset: the offset of that field in the record, or 0 if the trigger has no gate
 * @holds: the test of its first guard, an only() that asks about the field; or NULL for an end
 *	without guards
 * @state: that of the guard's call
 * @store: a store with the field as its key, which must have no start for it; or NULL
 */
struct hist_gate {
	u16 offset;
	bool (*holds)(const void *state, u64 argument);
	const void *state;
	const struct hist_store *store;
};

struct hist_program;

typedef void (*hist_run_t)(const struct hist_program *program, struct hist_event *event, u64 *regs);

#define HIST_SIMPLE_KEYS	3
#define HIST_SIMPLE_SUMS	2

/**
 * struct hist_simple - a trigger that only counts and sums, and takes all from the record as it is
 * @keys: the quick loads of the key's words, or else one %HIST_OP_NAME
 * @sums: the quick loads of the values
 * @general: takes over an event that needs a new row or a shard
 */
struct hist_simple {
	struct hist_step keys[HIST_SIMPLE_KEYS], sums[HIST_SIMPLE_SUMS];
	hist_run_t general;
};

/**
 * struct hist_program - a compiled trigger
 * @run: runs the program for an event that has passed the filter. The caller provides
 *	@regs_bytes of scratch space. It works in any context, with preemption off.
 * @hist: the histogram that it feeds
 * @regs_bytes: the size of all its registers
 * @key_steps: the steps that work out the key of keys=
 * @key_load: a copy of the first of them
 * @key_at: the first register of that key. It is 0, unless by() gives the rows another key.
 * @shape: the layout of that key
 * @key_is_field: whether @key_steps is a single quick load
 * @has_rows: whether it counts in rows
 * @nests: whether @store or that of any of @fetches keeps stacks of starts
 * @sole_store: the store of @fetches, if there is only one, its key needs no conversion and
 *	@nests is not set; or NULL. Only then is the store's fast path tried.
 * @sole_claim: the claim of that fetch
 * @sole_to: its first register
 * @run_paired: with by(), what runs once the fetches have succeeded
 * @row_key_at: with by(), the first register of the row's key. It is 0, unless variables of a
 *	start lie there just as the key needs them.
 * @timer: comes before @value_steps
 * @value_steps: the steps that work out all else that the row and the store need, or NULL
 * @tested: the register of nonnegative()
 * @tested_bits: its sign bit, or 0 if there is no such clause
 * @store: the pairing store of @hist, or NULL if it keeps no starts
 * @payload: the first register of the variables, which are put in @store
 * @actions: the actions, or NULL
 * @actions_end: points past the last of @actions
 * @inputs: the registers whose values are added to the row
 * @fetches: the reads of other histograms' variables
 * @fetches_end: points past the last of @fetches
 * @run_passed: if there are guards, @run tests them and calls this for an event that passes
 * @guards: the guards, which an event meets before anything else
 * @gate: what a probe may ask before it builds a record
 * @nest_key: if @store keeps stacks of starts, the registers for a level and a copy of the key
 * @last_call: the list of the calls whose state must be put, or NULL
 * @simple: if the trigger is simple, all that run/simple.c needs besides @hist
 *
 * The members from @key_steps to @inputs are in the order in which an event uses them.
 */
struct hist_program {
	hist_run_t run;
	struct hist *hist;
	size_t regs_bytes;
	const struct hist_step *key_steps;
	struct hist_step key_load;
	u16 key_at;
	struct hist_shape shape;
	bool key_is_field, has_rows, nests;
	struct hist_store *sole_store;
	struct hist_quick_claim sole_claim;
	u16 sole_to;
	hist_run_t run_paired;
	u16 row_key_at;
	struct hist_timer timer;
	const struct hist_step *value_steps;
	u16 tested;
	u64 tested_bits;
	struct hist_store *store;
	u16 payload;
	const struct hist_action_code *actions, *actions_end;
	struct hist_aggregate_inputs inputs;
	const struct hist_fetch *fetches, *fetches_end;
	hist_run_t run_passed;
	struct hist_guard_code guards[HIST_MAX_GUARDS + 1];
	struct hist_gate gate;
	u16 nest_key;
	const struct hist_call *last_call;
	struct hist_simple simple;
};

/*
 * Returns whether @load may be a %HIST_OP_QUICK_LOAD. On a little-endian CPU that skips the left
 * shift, so the field must already be at the top of its window.
 */
static inline bool hist_loads_quickly(const struct hist_step *load)
{
	return IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) || !load->left;
}

static inline enum hist_keep hist_rule_of(const struct hist_action *action)
{
	if (action->syntax->handler == HIST_ONCHANGE)
		return HIST_DIFFERENT;
	return action->subject->type.is_signed ? HIST_GREATER_SIGNED : HIST_GREATER;
}

#endif /* _HIST_PROGRAM_H */
