/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The interpreter of a program's steps. The loads of numbers are inline here, and steps.c has
 * the rest.
 */
#ifndef _HIST_STEPS_H
#define _HIST_STEPS_H

#include <linux/unaligned.h>

#include "../base/divide.h"
#include "../core/program.h"

void hist_run_plain_steps(const struct hist_step *step, struct hist_event *event, u64 *regs);
void hist_run_any_steps(const struct hist_step *step, struct hist_event *event, u64 *regs);
void hist_run_steps(const struct hist_step *step, struct hist_event *event, u64 *regs);

/* Loads a number from @record. @quickly promises that hist_loads_quickly() holds for @step. */
static __always_inline u64 hist_load(const struct hist_step *step, const void *record, bool quickly)
{
	u64 window = get_unaligned((const u64 *)(record + step->a));

	if (!quickly || IS_ENABLED(CONFIG_CPU_BIG_ENDIAN))
		window <<= step->left;
	return (s64)window >> step->right & step->number;
}

static __always_inline u64 hist_read_time(struct hist_event *event, hist_clock_t clock)
{
	if (unlikely(event->clock))
		return event->clock == clock ? event->now : clock();
	event->clock = clock;
	event->now = clock();
	return event->now;
}

/* The lowest bit set in the result is the top bit of the first byte of @word that is zero. */
static __always_inline u64 hist_find_nul(u64 word)
{
	const u64 ones = ~0ULL / 0xff;

	return (word - ones) & ~word & ones << 7;
}

/* Returns the base-2 logarithm of @value, rounded up. All values below 2 give 0. */
static __always_inline u64 hist_log2(u64 value, bool is_signed)
{
	if (unlikely((s64)value <= 0) && (!value || is_signed))
		return 0;
	return (unsigned int)fls64(value - 1);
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
	u64 *end = to + words, word, nul;

	for (;; from += sizeof(word), length -= sizeof(word)) {
		if (length >= sizeof(word))
			word = get_unaligned_le64(from);
		else
			word = get_unaligned_le64(from + length - sizeof(word)) >> 8 >>
			       8 * (sizeof(word) - 1 - length);
		nul = hist_find_nul(word);
		if (nul)
			break;
		put_unaligned_le64(word, to++);
	}
	put_unaligned_le64(word & (nul ^ (nul - 1)), to++);
	while (to < end)
		WRITE_ONCE(*to++, 0);
}

/* Stores the last word of a string: the bytes at @from, without the first @shift bits. */
static __always_inline void hist_load_last_word(u64 *to, const char *from, unsigned int shift)
{
	u64 word = get_unaligned_le64(from) >> shift, nul = hist_find_nul(word);

	put_unaligned_le64(word & (nul ^ (nul - 1)), to);
}

/* Copies the string of a %HIST_OP_NAME. The rest of @step is read only for a long one. */
static __always_inline void hist_load_two_words(u64 *to, const void *record,
						const struct hist_step *step)
{
	u64 word = get_unaligned_le64(record + step->a), nul = hist_find_nul(word);

	if (nul) {
		put_unaligned_le64(word & (nul ^ (nul - 1)), to);
		to[1] = 0;
		return;
	}
	put_unaligned_le64(word, to);
	hist_load_last_word(to + 1, record + step->base, step->right);
}

/* Copies a task's name. It may change meanwhile, but the copy still ends in a NUL. */
static __always_inline void hist_load_name(u64 *to, const char *from)
{
	const struct hist_step step = { .base = sizeof(u64) - 1, .right = BITS_PER_BYTE };

	hist_load_two_words(to, from, &step);
}

/* Runs the rest of a list of steps, from a @step that is no quick load. */
static __always_inline void hist_other_steps(const struct hist_step *step, struct hist_event *event,
					     u64 *regs)
{
	if (step->op == HIST_OP_END)
		return;
	if (step->op < HIST_OP_CALL)
		hist_run_plain_steps(step, event, regs);
	else
		hist_run_any_steps(step, event, regs);
}

/* Runs a list of steps. Its quick loads come first, and HIST_OP_END comes last. */
static __always_inline void hist_steps(const struct hist_step *step, struct hist_event *event,
				       u64 *regs)
{
	const void *record = event->record;

	for (; step->op == HIST_OP_QUICK_LOAD; step++)
		regs[step->to] = hist_load(step, record, true);
	/* The loop is shorter if it need not hold the operation in a register for what follows. */
	barrier();
	hist_other_steps(step, event, regs);
}

#endif /* _HIST_STEPS_H */
