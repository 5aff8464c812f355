// SPDX-License-Identifier: GPL-2.0
/*
 * Counts the events of a simple trigger straight from the record. This path uses none of the
 * program's registers and makes no call. That matters most in a large table: it is so short
 * that the CPU goes on past it while the index and the row are still on their way to the cache.
 */
#include <linux/kernel.h>

#include "act.h"
#include "simple.h"
#include "steps.h"

/* The forms of key after this one are its number of fields. */
#define NAME_KEY 0

static __always_inline void load_key(const struct hist_step *loads, const void *record, u64 *words,
				     unsigned int form)
{
	if (form == NAME_KEY)
		hist_load_two_words(words, record, loads);
#pragma GCC unroll 8
	for (size_t i = 0; i < form; i++)
		words[i] = hist_load(loads + i, record, true);
}

/* Returns false, with nothing counted, if the row may be due for a shard. */
static __always_inline bool count(const struct hist_step *loads, size_t sums, const void *record,
				  struct hist_tally *tally, u32 row, atomic64_t *shared)
{
	local64_t *shard;

	if (hist_is_in_lap(shared)) {
		for (size_t i = 0; i < sums; i++)
			atomic64_add(hist_load(loads + i, record, true), shared + 1 + i);
		atomic64_inc(shared);
		return true;
	}
	shard = hist_shard_of(tally, smp_processor_id(), row);
	if (unlikely(local64_read(shard) != row))
		return false;
	for (size_t i = 0; i < sums; i++)
		local64_add(hist_load(loads + i, record, true), shard + 2 + i);
	local64_inc(shard + 1);
	return true;
}

static __always_inline bool drop(struct hist_tally *tally)
{
	if (!hist_table_is_full(&tally->table) || tally->other)
		return false;
	hist_lose(tally, HIST_DROPPED, 1);
	return true;
}

static __always_inline void run(const struct hist_program *program, struct hist_event *event,
				u64 *regs, unsigned int form, size_t sums)
{
	const size_t length = form == NAME_KEY ? 2 : form, row_words = length + 1 + sums;
	const struct hist_simple *simple = &program->simple;
	u64 words[HIST_SIMPLE_KEYS] __uninitialized;
	struct hist_tally *tally;
	struct hist_key key;
	u32 row;

	load_key(simple->keys, event->record, words, form);
	key = (struct hist_key){ words, length, hist_hash(words, length) };
	tally = hist_tally_of(program);
	row = hist_table_find_short(&tally->table, key, row_words);
	if (unlikely(!row) ? drop(tally) :
	    count(simple->sums, sums, event->record, tally, row,
		  (atomic64_t *)tally->table.rows + row * row_words + length))
		hist_wake_any_readers();
	else
		simple->general(program, event, regs);
}

#define VARIANT(name, ...)									\
static void name(const struct hist_program *program, struct hist_event *event, u64 *regs)	\
{												\
	run(program, event, regs, __VA_ARGS__);							\
}

VARIANT(hist_count_name, NAME_KEY, 0)
VARIANT(hist_count_1, 1, 0)
VARIANT(hist_count_2, 2, 0)
VARIANT(hist_count_3, 3, 0)
VARIANT(hist_sum_name, NAME_KEY, 1)
VARIANT(hist_sum_1, 1, 1)
VARIANT(hist_sum_2, 2, 1)
VARIANT(hist_sum_3, 3, 1)
VARIANT(hist_two_sums_name, NAME_KEY, 2)
VARIANT(hist_two_sums_1, 1, 2)
VARIANT(hist_two_sums_2, 2, 2)
VARIANT(hist_two_sums_3, 3, 2)

static const hist_run_t variants[HIST_SIMPLE_SUMS + 1][HIST_SIMPLE_KEYS + 1] = {
	{ hist_count_name, hist_count_1, hist_count_2, hist_count_3 },
	{ hist_sum_name, hist_sum_1, hist_sum_2, hist_sum_3 },
	{ hist_two_sums_name, hist_two_sums_1, hist_two_sums_2, hist_two_sums_3 },
};

/* Copies the step that fills the register @to into @found, if its operation is @op. */
static bool find_step(const struct hist_program *program, u16 to, enum hist_op op,
		      struct hist_step *found)
{
	const struct hist_step *const lists[] = { program->key_steps, program->value_steps };

	for (size_t i = 0; i < ARRAY_SIZE(lists) && lists[i]; i++) {
		for (const struct hist_step *step = lists[i]; step->op != HIST_OP_END; step++) {
			if (step->to == to && step->op == op) {
				*found = *step;
				return true;
			}
		}
	}
	return false;
}

/**
 * hist_simplify - choose the path of a trigger that only counts in rows
 * @program: has neither variables nor actions
 * @general: a path that does all that the trigger may need
 *
 * Return: a shorter path if the trigger is simple, and otherwise @general.
 */
hist_run_t hist_simplify(struct hist_program *program, hist_run_t general)
{
	const struct hist_aggregate_inputs *inputs = &program->inputs;
	struct hist_simple *simple = &program->simple;
	unsigned int form = program->shape.words;

	if (!inputs->only_sums || inputs->sums > HIST_SIMPLE_SUMS || form > HIST_SIMPLE_KEYS ||
	    inputs->layout->labelled)
		return general;
	if (form == 2 && find_step(program, 0, HIST_OP_NAME, simple->keys))
		form = NAME_KEY;
	for (unsigned int i = 0; i < form; i++) {
		if (!find_step(program, i, HIST_OP_QUICK_LOAD, simple->keys + i))
			return general;
	}
	for (size_t i = 0; i < inputs->sums; i++) {
		if (!find_step(program, inputs->from[i], HIST_OP_QUICK_LOAD, simple->sums + i))
			return general;
	}
	simple->general = general;
	return variants[inputs->sums][form];
}
