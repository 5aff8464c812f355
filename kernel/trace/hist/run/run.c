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

/* What is known of a key. The forms between the first two are its number of words. */
enum form { ANY_KEY, FIELD_KEY = 4, CPU_KEY, NR_FORMS };

/* What a variant of the path is quick at */
enum duty {
	/* It counts each event, and there is no nonnegative(). */
	COUNTS = BIT(0),
	/* It keeps each event as a start. */
	KEEPS = BIT(1),
	/* It fetches starts and keeps its own, if the program has them. */
	FETCHES = BIT(2),
	/* It runs actions, if the program has them. */
	ACTS = BIT(3),
	PAIRS = FETCHES | ACTS,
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
	if (form < FIELD_KEY) {
		hist_steps(program->key_steps, event, regs);
		return key_of(&program->shape, words, form);
	}
	*words = form == CPU_KEY ? hist_event_cpu() :
				   hist_load(&program->key_load, event->record, true);
	return key_of(NULL, words, 1);
}

static __always_inline void run_timer(const struct hist_program *program, struct hist_event *event,
				      u64 *regs, bool ends)
{
	const struct hist_timer *timer = &program->timer;
	u64 now;

	if (!timer->reads)
		return;
	now = hist_read_time(event, READ_ONCE(program->hist->clock));
	if (timer->usecs)
		now = hist_to_usecs(now);
	regs[timer->now] = now;
	if (ends)
		regs[timer->elapsed] = now - regs[timer->since];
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

/* Returns the row whose trackers apply to the event, or 0. */
static __always_inline u32 count(const struct hist_program *program, struct hist_tally *tally,
				 struct hist_key key, u64 *regs)
{
	const struct hist_layout *layout = program->inputs.layout;
	u32 row = hist_table_find(&tally->table, key);

	if (row && hist_count_quickly(tally, &program->inputs, row, regs))
		return row;
	if (!row && !hist_table_is_full(&tally->table)) {
		if (layout->labelled)
			hist_load_name(regs + layout->shape.words, hist_task_comm());
		row = hist_table_add(&tally->table, key, layout->trackers_at);
	}
	if (row || tally->other)
		return hist_count_slowly(tally, &program->inputs, row, regs);
	hist_lose(tally, HIST_DROPPED, 1);
	return 0;
}

/* Does all that is left for an event whose registers are complete, whatever it may need. */
static noinline void finish(const struct hist_program *program, struct hist_event *event,
			    u64 *regs, u32 length, u32 hash)
{
	const struct hist_key key = { regs, length, hash };
	struct hist_tally *tally = tally_of(program);
	u32 row = program->has_rows ? count(program, tally, key, regs) : 0;

	if (program->store)
		hist_keep(program, event, key, regs, hist_is_own_row(tally, row));
	hist_act_all(program, event, tally, row, regs);
	wake_readers();
}

/* Does the same, and is quick if the event's row is found at the first try. */
static __always_inline void finish_quickly(const struct hist_program *program,
					   struct hist_event *event, u64 *regs, struct hist_key key,
					   unsigned int duties)
{
	struct hist_tally *tally = tally_of(program);
	u32 row = hist_table_glance(&tally->table, key);

	if (unlikely(!row || !hist_count_quickly(tally, &program->inputs, row, regs))) {
		finish(program, event, regs, key.length, key.hash);
		return;
	}
	if ((duties & KEEPS) || ((duties & FETCHES) && program->store))
		hist_keep(program, event, key, regs, true);
	if (duties == ACTS)
		hist_act_seldom(program, event, tally, row, regs);
	else if (duties & ACTS)
		hist_act_all(program, event, tally, row, regs);
	wake_readers();
}

static __always_inline void run(const struct hist_program *program, struct hist_event *event,
				u64 *regs, unsigned int form, unsigned int duties)
{
	struct hist_key key = make_key(program, event, regs, regs, form);

	if ((duties & FETCHES) && !hist_fetch(program, key, regs))
		return;
	if (duties != COUNTS)
		run_timer(program, event, regs, duties & FETCHES);
	if ((duties != COUNTS || form == FIELD_KEY) && program->value_steps)
		hist_steps(program->value_steps, event, regs);
	if (duties == KEEPS)
		hist_keep(program, event, key, regs, false);
	else if (duties & COUNTS)
		finish_quickly(program, event, regs, key, duties);
	else if (fails_sign_test(program, regs))
		lose_negative(program, regs, key.length);
	else
		finish(program, event, regs, key.length, key.hash);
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
	run_timer(program, event, regs, true);
	if (program->value_steps)
		hist_steps(program->value_steps, event, regs);
	if (fails_sign_test(program, regs))
		hist_lose(tally_of(program), HIST_NEGATIVE, 1);
	else
		finish_quickly(program, event, regs,
			       key_of(&program->inputs.layout->shape, regs, form), ACTS);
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
VARIANT(hist_run_keep_cpu, run, CPU_KEY, KEEPS)
VARIANT(hist_run_start_field, run, FIELD_KEY, COUNTS | KEEPS)
VARIANT(hist_run_start_1, run, 1, COUNTS | KEEPS)
VARIANT(hist_run_start_2, run, 2, COUNTS | KEEPS)
VARIANT(hist_run_pair, run, ANY_KEY, COUNTS | PAIRS)
VARIANT(hist_run_pair_1, run, 1, COUNTS | PAIRS)
VARIANT(hist_run_pair_2, run, 2, COUNTS | PAIRS)
VARIANT(hist_run_pair_field, run, FIELD_KEY, COUNTS | PAIRS)
VARIANT(hist_run_all, run, ANY_KEY, PAIRS)
VARIANT(hist_run_pairing, run_pairing, ANY_KEY)
VARIANT(hist_run_pairing_1, run_pairing, 1)
VARIANT(hist_run_pairing_field, run_pairing, FIELD_KEY)
VARIANT(hist_run_pairing_cpu, run_pairing, CPU_KEY)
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
	[CPU_KEY] = hist_run_keep_cpu,
};

static const hist_run_t starting[NR_FORMS] = {
	hist_run_pair, hist_run_start_1, hist_run_start_2, [FIELD_KEY] = hist_run_start_field,
};

static const hist_run_t ending[NR_FORMS] = {
	hist_run_pair, hist_run_pair_1, hist_run_pair_2, [FIELD_KEY] = hist_run_pair_field,
};

static const hist_run_t pairing[NR_FORMS] = {
	hist_run_pairing, hist_run_pairing_1, [FIELD_KEY] = hist_run_pairing_field,
	[CPU_KEY] = hist_run_pairing_cpu,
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
	bool pairs = program->fetches != program->fetches_end || program->actions;
	bool keeps = program->store;
	const hist_run_t *path;

	if (program->key_at)
		path = pairing;
	else if (program->tested_bits || (!program->has_rows && (pairs || !keeps)))
		return hist_run_all;
	else if (!program->has_rows)
		path = keeping;
	else if (pairs)
		path = ending;
	else
		path = keeps ? starting : counting;
	if (path[CPU_KEY] && program->key_steps[0].op == HIST_OP_CPU &&
	    program->key_steps[1].op == HIST_OP_END)
		return path[CPU_KEY];
	return pick(path, program->shape.words, program->key_is_field);
}

/**
 * hist_choose_run - give a program the functions that run it
 * @program: is otherwise complete
 */
void hist_choose_run(struct hist_program *program)
{
	if (program->fetches + 1 == program->fetches_end && program->fetches->same_key &&
	    !program->nests) {
		program->sole_store = program->fetches->store;
		program->sole_claim = hist_quicken_claim(&program->fetches->claim);
		program->sole_to = program->fetches->to;
	}
	program->key_load = *program->key_steps;
	program->gate = hist_find_gate(program);
	program->saves_maximum = program->actions && program->actions->is_last &&
				 program->actions->saves_maximum;
	program->run_paired = pick(paired, program->inputs.layout->shape.words, false);
	program->run_passed = choose(program);
	program->run = program->guards[0].steps ? hist_run_guarded : program->run_passed;
}
