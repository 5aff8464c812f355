/* SPDX-License-Identifier: GPL-2.0 */
/* The state of the compiler. Private to compile.c and term.c. */
#ifndef _HIST_COMPILER_H
#define _HIST_COMPILER_H

#include "../core/program.h"

/* Steps, and after them room for the one that ends the list */
struct hist_step_list {
	struct hist_step *steps;
	unsigned int count, room;
};

/**
 * struct hist_compiler - the state of hist_compile()
 * @program: the result
 * @spec: what it is to do
 * @site: on which event
 * @pool: owns the result, and notes if memory ran out
 * @missing: the name of a field that @site lacks, or NULL
 * @registers: how many are in use
 * @source_at: the first register of each source's payload
 * @loads: run for every event
 * @steps: the list that is being written
 * @lazy: that list seldom runs, so it loads its own fields
 */
struct hist_compiler {
	struct hist_program *program;
	const struct hist_spec *spec;
	struct trace_event_file *site;
	struct hist_pool *pool;
	const char *missing;
	unsigned int registers;
	u16 source_at[HIST_MAX_REFS];
	struct hist_step_list loads, steps;
	bool lazy;
};

static inline u16 hist_take_registers(struct hist_compiler *compiler, unsigned int count)
{
	compiler->registers += count;
	return compiler->registers - count;
}

void hist_add_step(struct hist_compiler *compiler, struct hist_step step);
u16 hist_compile_value(struct hist_compiler *compiler, const struct hist_term *term);
void hist_compile_into(struct hist_compiler *compiler, const struct hist_term *term, u16 to);
void hist_compile_key(struct hist_compiler *compiler, const struct hist_term *term, u16 to,
		      bool padded);

#endif /* _HIST_COMPILER_H */
