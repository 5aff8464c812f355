// SPDX-License-Identifier: GPL-2.0
/* A frame is written only if it is certain to be the caller of the one before it. */
#include "system/binary.h"
#include "system/frame_rule.h"
#include "system/user_frames.h"
#include "system/user_symbols.h"
#include "util/util.h"

/**
 * struct climb - the way up one stack
 * @out: gets the frames
 * @stack: the walk
 * @symbol: the last frame that was written
 * @rule: for that frame
 */
struct climb {
	FILE *out;
	const struct walked_stack *stack;
	struct user_symbol symbol;
	struct frame_rule rule;
};

/* Writes a frame. One that is not code is no frame, but the first is all that is known. */
static bool enter(struct climb *climb, uint64_t address, bool is_first)
{
	autofree char *text = NULL;
	const struct walked_stack *stack = climb->stack;
	struct user_symbol symbol;

	symbol = user_symbol_during(stack->pid, stack->from, stack->until, address - !is_first);
	if (!symbol.is_code && !is_first)
		return false;
	climb->symbol = symbol;
	climb->rule = symbol.binary ? frame_rule_at(symbol.binary, symbol.address) :
				      (struct frame_rule){ FRAME_UNKNOWN };
	/* A function without a name is still one frame, wherever in it the address is. */
	symbol.address = climb->rule.function ?: symbol.address;
	text = user_symbol_text(&symbol);
	for (const char *c = text; *c; c++)
		fputc(*c == '\n' ? ' ' : *c, climb->out);
	fputc('\n', climb->out);
	return symbol.is_code;
}

/*
 * The C library's functions that call main() and start a thread have no frame pointer, and no name
 * in a stripped file. Each lies right before the public function that it serves.
 */
static bool is_start(const struct user_symbol *symbol)
{
	const char *name = symbol->function;

	if (name)
		return !strcmp(name, "__libc_start_call_main") || !strcmp(name, "start_thread") ||
		       !strcmp(name, "__libc_start_main");
	name = symbol->binary ? binary_next_function(symbol->binary, symbol->address) : NULL;
	return name && (!strcmp(name, "__libc_start_main") || !strcmp(name, "pthread_create"));
}

/* Climbs through the functions without a frame pointer. Returns where the chain goes on, or 0. */
static size_t climb_top(struct climb *climb)
{
	const struct walked_stack *stack = climb->stack;
	size_t next = stack->pointers[0];

	if (climb->rule.kind == FRAME_LINKED && !enter(climb, stack->link, false))
		return 0;
	for (int slot = 0; climb->rule.kind == FRAME_FIXED;) {
		int end = slot + climb->rule.slots;

		if (end > WALKED_SLOTS || is_start(&climb->symbol))
			return 0;
		if (climb->rule.saved >= 0)
			next = stack->pointers[1 + slot + climb->rule.saved];
		if (!stack->returns[end - 1] || !enter(climb, stack->returns[end - 1], false))
			return 0;
		slot = end;
	}
	return next;
}

static bool has_record(const struct climb *climb)
{
	return climb->rule.kind == FRAME_POINTED || climb->rule.kind == FRAME_UNKNOWN;
}

/* Returns what stands in place of the frames that are missing, or NULL if none seems to be. */
static const char *climb_all(struct climb *climb)
{
	const struct walked_stack *stack = climb->stack;
	size_t next;

	if (!enter(climb, stack->frames[0], true))
		return FRAME_INCOMPLETE;
	next = climb_top(climb);
	for (; next && next < stack->nr_frames && has_record(climb); next++)
		if (!enter(climb, stack->frames[next], false))
			return FRAME_INCOMPLETE;
	if (climb->rule.kind == FRAME_OUTERMOST || is_start(&climb->symbol) ||
	    !strcmp(climb->symbol.function ?: "", "main"))
		return NULL;
	if (next == stack->nr_frames && stack->is_cut)
		return FRAME_TRUNCATED;
	/* Without tables, the end of the chain is the only sign of the stack's end. */
	return next && climb->rule.kind == FRAME_UNKNOWN ? NULL : FRAME_INCOMPLETE;
}

void user_frames_write(FILE *out, const struct walked_stack *stack)
{
	const char *missing = climb_all(&(struct climb){ out, stack });

	if (missing)
		fprintf(out, "%s\n", missing);
}
