/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The interpreter of a program's steps. The commonest operations are inline here, and
 * steps.c has the rest.
 */
#ifndef _HIST_STEPS_H
#define _HIST_STEPS_H

#include <linux/unaligned.h>

#include "../core/program.h"

void hist_step_string(const struct hist_step *step, const struct hist_event *event, u64 *regs);
void hist_step_rare(const struct hist_step *step, const struct hist_event *event, u64 *regs);

/* Loads a number from @record. @quickly promises that hist_loads_quickly() holds for @step. */
static __always_inline u64 hist_load(const struct hist_step *step, const void *record, bool quickly)
{
	u64 window = get_unaligned((const u64 *)(record + step->a));

	if (!quickly || IS_ENABLED(CONFIG_CPU_BIG_ENDIAN))
		window <<= step->left;
	return (s64)window >> step->right & step->number;
}

/* Returns the base-2 logarithm of @value, rounded up. All values below 2 give 0. */
static __always_inline u64 hist_log2(u64 value, bool is_signed)
{
	if (!value || (is_signed && (s64)value < 0))
		return 0;
	return fls64(value - 1);
}

/*
 * Copies a string a word at a time, until its NUL or for @length bytes. The copy always ends
 * in a NUL, and is padded with zeroes to @words words or at least to a whole word.
 *
 * Nothing past @from + @length is read. The last load may instead reach back as far as eight
 * bytes before that end, and so to before @from. Those bytes must be readable.
 */
static __always_inline void hist_load_string(u64 *to, const char *from, size_t length,
					     size_t words)
{
	const u64 ones = ~0ULL / 0xff;
	u64 *end = to + words, word, nul;

	for (;; from += sizeof(word), length -= sizeof(word)) {
		if (length >= sizeof(word))
			word = get_unaligned_le64(from);
		else
			word = get_unaligned_le64(from + length - sizeof(word)) >> 8 >>
			       8 * (sizeof(word) - 1 - length);
		/* The lowest bit set in this is the top bit of the first byte that is zero. */
		nul = (word - ones) & ~word & ones << 7;
		if (nul)
			break;
		put_unaligned_le64(word, to++);
	}
	put_unaligned_le64(word & (nul ^ (nul - 1)), to++);
	while (to < end)
		WRITE_ONCE(*to++, 0);
}

/* Runs a list of steps, which has at least one before its HIST_OP_END. */
static __always_inline void hist_steps(const struct hist_step *step,
				       const struct hist_event *event, u64 *regs)
{
	do {
		if (step->op == HIST_OP_SUBTRACT)
			regs[step->to] = regs[step->a] - regs[step->b];
		else if (step->op == HIST_OP_COPY)
			regs[step->to] = regs[step->a];
		else if (step->op == HIST_OP_LOG2)
			regs[step->to] = hist_log2(regs[step->a], step->is_signed);
		else if (step->op == HIST_OP_STRING)
			hist_step_string(step, event, regs);
		else
			hist_step_rare(step, event, regs);
	} while ((++step)->op != HIST_OP_END);
}

#endif /* _HIST_STEPS_H */
