// SPDX-License-Identifier: GPL-2.0
/*
 * Runs a trigger's program for one event. Nothing here or below allocates,
 * sleeps, or waits for another context.
 *
 * The path is compiled several times, for each form of key and each set of duties that is
 * worth it, so that a trigger does not pay for what it lacks. What is seldom needed is out of
 * line, to leave the rest the CPU's registers.
 */
#include <linux/kernel.h>

#include "act.h"
#include "fetch.h"
#include "guard.h"
#include "run.h"

/* What is known of a key. The forms between these two are its number of words. */
enum form { ANY_KEY, FIELD_KEY = 4, NR_FORMS };

/* What a variant of the path can do. It does the first two for every event. */
enum duty {
	COUNTS = BIT(0),
	KEEPS = BIT(1),
	/* It fetches starts, keeps its own and runs actions, if the program has them. */
	PAIRS = BIT(2),
	/* It also tests nonnegative(), and counts only if the program has rows. */
	ALL = BIT(3) | PAIRS,
};

static __always_inline struct hist_key key_of(const struct hist_shape *shape, const u64 *words,
					      unsigned int form)
{
	if (form == ANY_KEY)
		return hist_key_in(shape, words);
	return (struct hist_key){ words, form, hist_hash(words, form) };
}

static __always_inline struct hist_key make_key(const struct hist_program *program,
						struct hist_event *event, u64 *regs, u64 *words,
						unsigned int form)
{
	if (form != FIELD_KEY) {
		hist_steps(program->key_steps, event, regs);
		return key_of(&program->shape, words, form);
	}
	*words = hist_load(program->key_steps, event->record, true);
	return key_of(NULL, words, 1);
}

static noinline u32 count_in_new_row(const struct hist_program *program, struct hist_tally *tally,
				     u64 *regs, u32 length, u32 hash)
{
	const struct hist_layout *layout = program->inputs.layout;
	u32 row;

	if (layout->labelled)
		hist_load_name(regs + layout->shape.words, hist_task_comm());
	row = hist_table_add(&tally->table, (struct hist_key){ regs, length, hash },
			     layout->trackers_at);
	return hist_count_slowly(tally, &program->inputs, row, regs);
}

/* Returns the row whose trackers apply to the event, or 0. */
static __always_inline u32 count(const struct hist_program *program, struct hist_tally *tally,
				 struct hist_key key, u64 *regs)
{
	u32 row = hist_table_find(&tally->table, key);

	if (likely(row))
		return hist_count(tally, &program->inputs, row, regs);
	if (tally->other || !hist_table_is_full(&tally->table))
		return count_in_new_row(program, tally, regs, key.length, key.hash);
	hist_lose(tally, HIST_DROPPED, 1);
	return 0;
}

/* Its content depends on this load. Pairs with the release in hist_replace_tally(). */
static __always_inline struct hist_tally *tally_of(const struct hist_program *program)
{
	return READ_ONCE(program->hist->tally);
}

static __always_inline bool fails_sign_test(const struct hist_program *program, const u64 *regs)
{
	return unlikely(regs[program->tested] & program->tested_bits);
}

static noinline void lose_negative(const struct hist_program *program, u64 *regs, u32 length)
{
	hist_skip_stacks(program, program->fetches_end, regs, length);
	hist_lose(tally_of(program), HIST_NEGATIVE, 1);
}

static __always_inline void wake_readers(void)
{
	if (unlikely(READ_ONCE(hist_pollers)))
		hist_wake_readers();
}

static __always_inline void run(const struct hist_program *program, struct hist_event *event,
				u64 *regs, unsigned int form, unsigned int duties)
{
	struct hist_key key = make_key(program, event, regs, regs, form);
	struct hist_tally *tally = NULL;
	u32 row = 0;

	if ((duties & PAIRS) && !hist_fetch(program, key, regs))
		return;
	if ((duties & KEEPS) || program->value_steps)
		hist_steps(program->value_steps, event, regs);
	if (duties == ALL && fails_sign_test(program, regs)) {
		lose_negative(program, regs, key.length);
		return;
	}
	if (duties == ALL ? program->has_rows : duties & COUNTS) {
		tally = tally_of(program);
		row = count(program, tally, key, regs);
	}
	if ((duties & KEEPS) || ((duties & PAIRS) && program->store))
		hist_keep(program, event, key, regs, tally && hist_is_own_row(tally, row));
	if (duties & PAIRS)
		hist_act_all(program, event, tally, row, regs);
	if (duties != KEEPS)
		wake_readers();
}

/* With by(), this first half ends the path of most events that have no start. */
static __always_inline void run_pairing(const struct hist_program *program,
					struct hist_event *event, u64 *regs, unsigned int form)
{
	if (hist_fetch(program, make_key(program, event, regs, regs + program->key_at, form), regs))
		program->run_paired(program, event, regs);
}

static __always_inline void run_paired(const struct hist_program *program,
				       struct hist_event *event, u64 *regs, unsigned int form)
{
	struct hist_tally *tally;
	u32 row;

	hist_steps(program->value_steps, event, regs);
	tally = tally_of(program);
	if (fails_sign_test(program, regs)) {
		hist_lose(tally, HIST_NEGATIVE, 1);
		return;
	}
	row = count(program, tally, key_of(&program->inputs.layout->shape, regs, form), regs);
	hist_act_all(program, event, tally, row, regs);
	wake_readers();
}

#define VARIANT(name, path, ...)								\
static void name(const struct hist_program *program, struct hist_event *event, u64 *regs)	\
{												\
	path(program, event, regs, __VA_ARGS__);						\
}

VARIANT(hist_run_count, run, ANY_KEY, COUNTS)
VARIANT(hist_run_count_1, run, 1, COUNTS)
VARIANT(hist_run_count_2, run, 2, COUNTS)
VARIANT(hist_run_count_3, run, 3, COUNTS)
VARIANT(hist_run_count_field, run, FIELD_KEY, COUNTS)
VARIANT(hist_run_keep, run, ANY_KEY, KEEPS)
VARIANT(hist_run_keep_1, run, 1, KEEPS)
VARIANT(hist_run_keep_field, run, FIELD_KEY, KEEPS)
VARIANT(hist_run_start_field, run, FIELD_KEY, COUNTS | KEEPS)
VARIANT(hist_run_pair, run, ANY_KEY, COUNTS | PAIRS)
VARIANT(hist_run_pair_1, run, 1, COUNTS | PAIRS)
VARIANT(hist_run_pair_2, run, 2, COUNTS | PAIRS)
VARIANT(hist_run_pair_field, run, FIELD_KEY, COUNTS | PAIRS)
VARIANT(hist_run_all, run, ANY_KEY, ALL)
VARIANT(hist_run_pairing, run_pairing, ANY_KEY)
VARIANT(hist_run_pairing_1, run_pairing, 1)
VARIANT(hist_run_pairing_field, run_pairing, FIELD_KEY)
VARIANT(hist_run_paired, run_paired, ANY_KEY)
VARIANT(hist_run_paired_1, run_paired, 1)
VARIANT(hist_run_paired_2, run_paired, 2)
VARIANT(hist_run_paired_3, run_paired, 3)

/* The variants of each path, by the form of key. Every path has one for any key. */
static const hist_run_t counting[NR_FORMS] = {
	hist_run_count, hist_run_count_1, hist_run_count_2, hist_run_count_3,
	[FIELD_KEY] = hist_run_count_field,
};

static const hist_run_t keeping[NR_FORMS] = {
	hist_run_keep, hist_run_keep_1, [FIELD_KEY] = hist_run_keep_field,
};

static const hist_run_t starting[NR_FORMS] = {
	hist_run_pair, hist_run_pair_1, hist_run_pair_2, [FIELD_KEY] = hist_run_start_field,
};

static const hist_run_t ending[NR_FORMS] = {
	hist_run_pair, hist_run_pair_1, hist_run_pair_2, [FIELD_KEY] = hist_run_pair_field,
};

static const hist_run_t pairing[NR_FORMS] = {
	hist_run_pairing, hist_run_pairing_1, [FIELD_KEY] = hist_run_pairing_field,
};

static const hist_run_t paired[NR_FORMS] = {
	hist_run_paired, hist_run_paired_1, hist_run_paired_2, hist_run_paired_3,
};

static hist_run_t pick(const hist_run_t *path, unsigned int words, bool is_field)
{
	return path[is_field ? FIELD_KEY : words < FIELD_KEY ? words : ANY_KEY] ?: path[ANY_KEY];
}

static hist_run_t choose(const struct hist_program *program)
{
	bool pairs = program->fetches != program->fetches_end ||
		     program->actions != program->actions_end;
	bool keeps = program->store && program->value_steps;
	const hist_run_t *path;

	if (program->key_at)
		path = pairing;
	else if (program->tested_bits || (!program->has_rows && (pairs || !keeps)))
		return hist_run_all;
	else if (!program->has_rows)
		path = keeping;
	else if (pairs || program->store)
		path = keeps && !pairs ? starting : ending;
	else
		path = counting;
	return pick(path, program->shape.words, program->key_is_field);
}

/**
 * hist_choose_run - give a program the functions that run it
 * @program: is otherwise complete
 */
void hist_choose_run(struct hist_program *program)
{
	if (program->fetches + 1 == program->fetches_end && program->fetches->same_key &&
	    !program->nests)
		program->sole_fetch = program->fetches;
	program->run_paired = pick(paired, program->inputs.layout->shape.words, false);
	program->run_passed = choose(program);
	program->run = program->guards[0].steps ? hist_run_guarded : program->run_passed;
}
