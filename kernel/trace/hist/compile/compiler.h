/* SPDX-License-Identifier: GPL-2.0 */
/* The state of the compiler, which only the files of this folder use. */
#ifndef _HIST_COMPILER_H
#define _HIST_COMPILER_H

#include "../core/program.h"

/* A list of steps that grows. It always has room for the HIST_OP_END after the last. */
struct hist_step_list {
	struct hist_step *steps;
	unsigned int count, room;
};

/**
 * struct hist_compiler - the state of hist_compile()
 * @program: the program that is being written
 * @spec: the histogram that the program is to feed
 * @site: the event that the program is for
 * @pool: owns what @program points to, and records whether memory ran out
 * @missing: the name of a field that @site lacks or has with another type, or NULL
 * @refusing: the name of a function whose get() has failed, or NULL
 * @refusal: the errno that it gave
 * @registers: how many registers are in use
 * @source_at: for each of the spec's sources, the first register of its payload
 * @time: the register that has the time of the event by now, or -1
 * @may_time: whether the program's timer can stand in for a step of the list that is being written
 * @record: the first of the registers in which actions build their records
 * @loaded: the quick loads that have run by now
 * @loads: the beginning of the list of steps that is being written: its quick loads
 * @steps: the rest of that list
 * @lazy: whether that list does not run for every event. Later ones then cannot use what it loads.
 */
struct hist_compiler {
	struct hist_program *program;
	const struct hist_spec *spec;
	struct hist_site *site;
	struct hist_pool *pool;
	const char *missing, *refusing;
	int refusal;
	unsigned int registers;
	u16 source_at[HIST_MAX_REFS];
	int time;
	bool may_time;
	u16 record;
	struct hist_step_list loaded, loads, steps;
	bool lazy;
};

/* Reserves @count consecutive registers, and returns the first. */
static inline u16 hist_take_registers(struct hist_compiler *compiler, unsigned int count)
{
	compiler->registers += count;
	return compiler->registers - count;
}

static inline bool hist_is_variable(const struct hist_term *term)
{
	return term->kind == HIST_OWN_VAR || term->kind == HIST_READ_VAR;
}

/* record.c */
unsigned int hist_record_words(const struct hist_action *action);
void hist_compile_record(struct hist_compiler *compiler, const struct hist_action *action);

/* term.c */
bool hist_compile_early_copy(struct hist_compiler *compiler, const struct hist_term *term, u16 to);
void hist_add_step(struct hist_compiler *compiler, struct hist_step step);
const struct hist_step *hist_end_steps(struct hist_compiler *compiler);
u16 hist_compile_value(struct hist_compiler *compiler, const struct hist_term *term);
void hist_compile_into(struct hist_compiler *compiler, const struct hist_term *term, u16 to);
void hist_compile_key(struct hist_compiler *compiler, const struct hist_term *term, u16 to,
		      bool padded);

#endif /* _HIST_COMPILER_H */
