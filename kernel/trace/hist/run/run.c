// SPDX-License-Identifier: GPL-2.0
/*
 * Runs a trigger's program for one event. Nothing here or below allocates,
 * sleeps, or waits for another context.
 *
 * run() is compiled once for each size of key that is worth it, with and without
 * pairing. What is seldom needed is out of line, to leave it the CPU's registers.
 */
#include <linux/string.h>

#include "../base/divide.h"
#include "../data/nest.h"
#include "../data/pairing.h"
#include "act.h"
#include "run.h"

static __always_inline u64 read_time(const struct hist_program *program, struct hist_event *event)
{
	hist_clock_t clock = READ_ONCE(program->hist->clock);
	u64 now;

	if (likely(!event->clock)) {
		event->clock = clock;
		now = clock();
		event->now = now;
	} else {
		now = event->clock == clock ? event->now : clock();
	}
	return program->usecs ? hist_to_usecs(now) : now;
}

static __always_inline struct hist_key key_in(const struct hist_shape *shape, const u64 *words)
{
	unsigned int length = shape->tail_words ? hist_key_length(shape, words) : shape->words;

	return (struct hist_key){ words, length, hist_hash(words, length) };
}

/* Compatibility: the bytes of the reader's key, cut or padded to the owner's size */
static struct hist_key convert_key(const struct hist_program *program,
				   const struct hist_fetch *fetch, u64 *regs)
{
	u64 *packed = regs + fetch->work, *flat = packed + fetch->shape.words;

	memset(flat, 0, fetch->shape.words * sizeof(*flat));
	hist_key_flatten(&program->shape, flat, regs);
	hist_key_pack(&fetch->shape, packed, flat);
	return key_in(&fetch->shape, packed);
}

static noinline bool pop(const struct hist_program *program, const struct hist_fetch *fetch,
			 u64 *regs)
{
	struct hist_key key = convert_key(program, fetch, regs);

	return hist_nest_pop(fetch->store, regs + fetch->work - 1, key.length, regs + fetch->to);
}

/* Returns the registers that hold a word for the level, and then the key. */
static u64 *make_nest_key(const struct hist_program *program, u64 *regs, unsigned int length)
{
	memcpy(regs + program->nest_key + 1, regs, length * sizeof(*regs));
	return regs + program->nest_key;
}

/* An event that is not counted still moves its stacks, or later ends would get other starts. */
static noinline void keep_stacks_in_step(const struct hist_program *program,
					 const struct hist_fetch *fetch, u64 *regs, u32 length)
{
	struct hist_store *store = program->store;

	for (; fetch < program->fetches_end; fetch++) {
		if (fetch->nested)
			pop(program, fetch, regs);
	}
	if (store && store->nested &&
	    hist_nest_push_nothing(store, make_nest_key(program, regs, length), length))
		hist_lose(READ_ONCE(program->hist->tally), HIST_OVERWRITTEN, 1);
}

static __always_inline bool take(const struct hist_program *program, const struct hist_fetch *fetch,
				 struct hist_key key, u64 *regs, struct hist_claim *claim)
{
	if (unlikely(!fetch->same_key)) {
		if (fetch->nested)
			return pop(program, fetch, regs);
		key = convert_key(program, fetch, regs);
	}
	return hist_store_take(fetch->store, key, regs + fetch->to, claim);
}

static noinline bool fetch_all(const struct hist_program *program, u64 *regs, u32 length, u32 hash)
{
	const struct hist_key key = { regs, length, hash };
	const struct hist_fetch *fetch;
	struct hist_claim claim = {};

	for (fetch = program->fetches; fetch < program->fetches_end; fetch++) {
		claim.needs = fetch->claim.needs;
		claim.consumes = fetch->claim.consumes;
		claim.follows = fetch->claim.follows;
		claim.spend &= claim.follows;
		if (take(program, fetch, key, regs, &claim))
			continue;
		if (unlikely(program->nests))
			keep_stacks_in_step(program, fetch + 1, regs, length);
		hist_lose(READ_ONCE(program->hist->tally), HIST_UNMATCHED, 1);
		return false;
	}
	return true;
}

static __always_inline bool fetch(const struct hist_program *program, struct hist_key key,
				  u64 *regs)
{
	const struct hist_fetch *first = program->fetches;

	if (first == program->fetches_end)
		return true;
	if (likely(program->one_fetch &&
		   hist_store_take_quickly(first->store, key, regs + first->to, &first->claim)))
		return true;
	return fetch_all(program, regs, key.length, key.hash);
}

static __always_inline void load_label(const struct hist_layout *layout, u64 *regs)
{
	if (layout->labelled)
		hist_load_string(regs + layout->shape.words, hist_task_comm(), HIST_COMM_SIZE - 1,
				 HIST_LABEL_WORDS);
}

/* Gives the row, in which the event is counted; or 0, and it is counted as dropped. */
static noinline u32 count_in_new_row(const struct hist_program *program, struct hist_tally *tally,
				     u64 *regs, u32 length, u32 hash)
{
	const struct hist_layout *layout = program->inputs.layout;
	u32 row;

	load_label(layout, regs);
	row = hist_table_add(&tally->table, (struct hist_key){ regs, length, hash },
			     layout->trackers_at);
	if (row)
		hist_count_slowly(tally, &program->inputs, row, regs);
	else
		hist_lose(tally, HIST_DROPPED, 1);
	return row;
}

static noinline void keep_start(const struct hist_program *program, struct hist_event *event,
				u64 *regs, u32 length, u32 hash, bool has_row)
{
	struct hist_tally *tally = READ_ONCE(program->hist->tally);
	struct hist_store *store = program->store;
	struct hist_put_losses lost;

	if (!event->stamp)
		event->stamp = hist_next_stamp();
	if (unlikely(store->nested))
		lost = hist_nest_push(store, make_nest_key(program, regs, length), length,
				      regs + program->payload);
	else
		lost = hist_store_put(store, (struct hist_key){ regs, length, hash },
				      regs + program->payload, event->stamp, has_row);
	if (lost.overwritten)
		hist_lose(tally, HIST_OVERWRITTEN, lost.overwritten);
	if (lost.evicted)
		hist_lose(tally, HIST_EVICTED, lost.evicted);
	if (lost.displaced)
		hist_lose(tally, HIST_DISPLACED, 1);
}

/* Loads the fields and works out the key. @length is its number of words, or 0 for any. */
static __always_inline struct hist_key make_key(const struct hist_program *program,
						struct hist_event *event, u64 *regs,
						unsigned int length)
{
	const struct hist_step *load = program->loads, *end = program->loads_end;
	const void *record = event->record;

	for (; load != end; load++)
		regs[load->to] = hist_load(load, record, true);
	if (program->time != HIST_NO_REGISTER) {
		u64 now = read_time(program, event);

		regs[program->time] = now;
	}
	if (program->key_steps)
		hist_steps(program->key_steps, event, regs);
	return length ? (struct hist_key){ regs, length, hist_hash(regs, length) } :
			key_in(&program->shape, regs);
}

/* Returns the event's row, or 0 if it has none. */
static __always_inline u32 count(const struct hist_program *program, struct hist_tally *tally,
				 struct hist_key key, u64 *regs)
{
	u32 row = hist_table_find(&tally->table, key);

	if (likely(row))
		hist_count(tally, &program->inputs, row, regs);
	else if (hist_table_is_full(&tally->table))
		hist_lose(tally, HIST_DROPPED, 1);
	else
		row = count_in_new_row(program, tally, regs, key.length, key.hash);
	return row;
}

/* The same for a histogram with :other. @counted gets the row in which the event is counted. */
static __always_inline u32 count_with_other(const struct hist_program *program,
					    struct hist_tally *tally, struct hist_key key,
					    u64 *regs, u32 *counted)
{
	const struct hist_layout *layout = program->inputs.layout;
	u32 row = hist_table_find(&tally->table, key);

	/* The row of :other has no key, so snapshot() may need the one in the registers. */
	load_label(layout, regs);
	if (unlikely(!row) && !hist_table_is_full(&tally->table))
		row = hist_table_add(&tally->table, key, layout->trackers_at);
	*counted = hist_count_anywhere(tally, &program->inputs, row, regs);
	return row;
}

static __always_inline void run(const struct hist_program *program, struct hist_event *event,
				u64 *regs, unsigned int length, bool pairs, bool other)
{
	struct hist_key key = make_key(program, event, regs, length);
	struct hist_tally *tally;
	u32 row, counted;

	if (pairs && !fetch(program, key, regs))
		return;
	if (program->value_steps)
		hist_steps(program->value_steps, event, regs);

	/* Its content depends on this. Pairs with the release in hist_replace_tally(). */
	tally = READ_ONCE(program->hist->tally);
	row = other ? count_with_other(program, tally, key, regs, &counted) :
		      count(program, tally, key, regs);

	if (pairs && program->store &&
	    unlikely(!row ||
		     !hist_store_put_quickly(program->store, key, regs + program->payload)))
		keep_start(program, event, regs, key.length, key.hash, row);
	if (pairs)
		hist_act_all(program, event, tally, other ? counted : row, regs);
	if (unlikely(READ_ONCE(hist_pollers)))
		hist_wake_readers();
}

#define DEFINE_RUN(name, length, pairs)								\
static void name(const struct hist_program *program, struct hist_event *event, u64 *regs)	\
{												\
	run(program, event, regs, length, pairs, false);					\
}

DEFINE_RUN(hist_run_any, 0, false)
DEFINE_RUN(hist_run_1, 1, false)
DEFINE_RUN(hist_run_2, 2, false)
DEFINE_RUN(hist_run_3, 3, false)
DEFINE_RUN(hist_run_pair_any, 0, true)
DEFINE_RUN(hist_run_pair_1, 1, true)
DEFINE_RUN(hist_run_pair_2, 2, true)

static void hist_run_other(const struct hist_program *program, struct hist_event *event, u64 *regs)
{
	run(program, event, regs, 0, true, true);
}

/* The start that this event would have replaced must not pair with this event's end. */
static noinline void turn_away(const struct hist_program *program, struct hist_event *event,
			       u64 *regs)
{
	struct hist_key key = make_key(program, event, regs, 0);

	if (unlikely(program->nests))
		keep_stacks_in_step(program, program->fetches, regs, key.length);
	if (program->store && !program->store->nested && hist_store_has_readers(program->store))
		hist_store_drop(program->store, key);
}

static void hist_run_guarded(const struct hist_program *program, struct hist_event *event,
			     u64 *regs)
{
	const struct hist_guard_code *guard = program->guards, *end = guard + program->nr_guards;

	if (unlikely(program->guards_need_time))
		regs[program->time] = read_time(program, event);
	for (; guard != end; guard++) {
		if (guard->steps)
			hist_steps(guard->steps, event, regs);
		if (!regs[guard->value] == guard->wants_zero)
			continue;
		if (program->nests || (program->store && hist_store_has_readers(program->store)))
			turn_away(program, event, regs);
		return;
	}
	program->run_passed(program, event, regs);
}

/**
 * hist_choose_run - give a program the function that runs it
 * @program: is otherwise complete
 */
void hist_choose_run(struct hist_program *program)
{
	static typeof(program->run) const runs[][2] = {
		{ hist_run_any, hist_run_pair_any },
		{ hist_run_1, hist_run_pair_1 },
		{ hist_run_2, hist_run_pair_2 },
		{ hist_run_3, hist_run_pair_any },
	};
	bool fetches = program->fetches != program->fetches_end;
	bool pairs = fetches || program->store || program->actions != program->actions_end;
	unsigned int length = program->shape.words;

	program->one_fetch = program->fetches + 1 == program->fetches_end &&
			     program->fetches->same_key;
	program->run_passed = runs[length < ARRAY_SIZE(runs) ? length : 0][pairs];
	if (program->inputs.layout->other)
		program->run_passed = hist_run_other;
	program->run = program->nr_guards ? hist_run_guarded : program->run_passed;
}
