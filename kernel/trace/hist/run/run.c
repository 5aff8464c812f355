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
#include "simple.h"

/* What is known of a key. The forms between the first two are its number of words. */
enum form { ANY_KEY, FIELD_KEY = 9, CPU_KEY, NR_FORMS };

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
	/* The one store that it uses is brief, and it reads the time in nanoseconds. */
	BRIEF = BIT(4),
};

static __always_inline struct hist_key key_of(const struct hist_shape *shape, const u64 *words,
					      unsigned int form)
{
	if (form == ANY_KEY)
		return hist_key_in(shape, words);
	if (form >= FIELD_KEY)
		form = 1;
	return (struct hist_key){ words, form, hist_hash(words, form) };
}

static __always_inline void load_key(const struct hist_program *program, struct hist_event *event,
				     u64 *regs, u64 *words, unsigned int form)
{
	if (form < FIELD_KEY)
		hist_steps(program->key_steps, event, regs);
	else if (form == FIELD_KEY)
		*words = hist_load(&program->key_load, event->record, true);
	else
		*words = hist_event_cpu();
}

static __always_inline void run_timer(const struct hist_program *program, struct hist_event *event,
				      u64 *regs, unsigned int duties)
{
	const struct hist_timer *timer = &program->timer;
	u64 now;

	if ((duties & BRIEF) || likely(timer->reads == HIST_READS_NSECS))
		now = hist_read_time(event, READ_ONCE(program->hist->clock));
	else if (timer->reads == HIST_READS_USECS)
		now = hist_to_usecs(hist_read_time(event, READ_ONCE(program->hist->clock)));
	else
		return;
	regs[timer->now] = now;
	if (duties & FETCHES)
		regs[timer->elapsed] = now - regs[timer->since];
}

static __always_inline bool fails_sign_test(const struct hist_program *program, const u64 *regs)
{
	return unlikely(regs[program->tested] & program->tested_bits);
}

static noinline void lose_negative(const struct hist_program *program, u64 *regs, u32 length)
{
	hist_skip_stacks(program, program->fetches_end, regs, length);
	hist_lose(hist_tally_of(program), HIST_NEGATIVE, 1);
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
	struct hist_tally *tally = hist_tally_of(program);
	u32 row;

	if (program->row_key_at)
		hist_slot_copy(regs, regs + program->row_key_at, length);
	row = program->has_rows ? count(program, tally, key, regs) : 0;
	if (program->store)
		hist_keep(program, event, key, regs, hist_is_own_row(tally, row), false);
	hist_act_all(program, event, tally, row, regs);
	hist_wake_any_readers();
}

/* Does the same, and is quick if the event's row is found at the first try. */
static __always_inline void finish_quickly(const struct hist_program *program,
					   struct hist_event *event, u64 *regs, struct hist_key key,
					   unsigned int duties)
{
	struct hist_tally *tally = hist_tally_of(program);
	u32 row;

	if (unlikely(!hist_table_glance(&tally->table, key, &row) ||
		     !hist_count_quickly(tally, &program->inputs, row, regs))) {
		finish(program, event, regs, key.length, key.hash);
		return;
	}
	if ((duties & KEEPS) || ((duties & FETCHES) && program->store))
		hist_keep(program, event, key, regs, true, false);
	if (duties & ACTS)
		hist_act_all(program, event, tally, row, regs);
	hist_wake_any_readers();
}

static __always_inline void run(const struct hist_program *program, struct hist_event *event,
				u64 *regs, unsigned int form, unsigned int duties)
{
	struct hist_key key;

	load_key(program, event, regs, regs, form);
	if (duties & FETCHES) {
		key = key_of(&program->shape, regs, form);
		if (!hist_fetch(program, key, regs))
			return;
	}
	if (duties != COUNTS)
		run_timer(program, event, regs, duties);
	if ((duties != COUNTS || form == FIELD_KEY) && program->value_steps)
		hist_steps(program->value_steps, event, regs);
	/* The later the hash comes, the fewer registers the calls above must save. */
	if (!(duties & FETCHES))
		key = key_of(&program->shape, regs, form);
	if ((duties & ~BRIEF) == KEEPS)
		hist_keep(program, event, key, regs, false, duties & BRIEF);
	else if (duties & COUNTS)
		finish_quickly(program, event, regs, key, duties);
	else if (fails_sign_test(program, regs))
		lose_negative(program, regs, key.length);
	else
		finish(program, event, regs, key.length, key.hash);
}

static noinline void pair_slowly(const struct hist_program *program, struct hist_event *event,
				 u64 *regs, u32 length, u32 hash)
{
	if (hist_fetch_anyhow(program, regs, length, hash))
		program->run_paired(program, event, regs);
}

/* With by(), this is the first half. It returns whether the second is still to be run. */
static __always_inline bool pair(const struct hist_program *program, struct hist_event *event,
				 u64 *regs, unsigned int form, unsigned int duties)
{
	/* No later step reads the CPU from the key, so that can stay out of the registers. */
	u64 cpu, *words = form == CPU_KEY ? &cpu : regs + program->key_at;
	struct hist_key key;

	load_key(program, event, regs, words, form);
	key = key_of(&program->shape, words, form);
	if (hist_fetch_quickly(program, key, regs, duties & BRIEF))
		return true;
	if (form == CPU_KEY)
		regs[program->key_at] = cpu;
	pair_slowly(program, event, regs, key.length, key.hash);
	return false;
}

static __always_inline void run_pairing(const struct hist_program *program,
					struct hist_event *event, u64 *regs, unsigned int form,
					unsigned int duties)
{
	if (pair(program, event, regs, form, duties))
		program->run_paired(program, event, regs);
}

static __always_inline struct hist_key row_key(const struct hist_program *program, const u64 *regs,
					       unsigned int form)
{
	return key_of(&program->inputs.layout->shape, regs + program->row_key_at, form);
}

static __always_inline void work_out_values(const struct hist_program *program,
					    struct hist_event *event, u64 *regs,
					    unsigned int duties)
{
	run_timer(program, event, regs, duties);
	if (program->value_steps)
		hist_steps(program->value_steps, event, regs);
}

static __always_inline void finish_paired(const struct hist_program *program,
					  struct hist_event *event, u64 *regs, unsigned int form)
{
	if (fails_sign_test(program, regs))
		hist_lose(hist_tally_of(program), HIST_NEGATIVE, 1);
	else
		finish_quickly(program, event, regs, row_key(program, regs, form), ACTS);
}

/* This is the second half. */
static __always_inline void run_paired(const struct hist_program *program,
				       struct hist_event *event, u64 *regs, unsigned int form)
{
	work_out_values(program, event, regs, FETCHES);
	finish_paired(program, event, regs, form);
}

static noinline void finish_summary_slowly(const struct hist_program *program,
					   struct hist_event *event, u64 *regs)
{
	finish_paired(program, event, regs, ANY_KEY);
}

/* The floor rises only to a value that is not saved, since an attempt to save one can fail. */
static noinline void pass_floor(const struct hist_program *program, struct hist_event *event,
				u64 *regs, struct hist_tally *tally, u32 row)
{
	const struct hist_action_code *code = program->actions;

	if (hist_is_maximum(code, tally, row, regs))
		hist_act_tracked(program, code, event, tally, row, regs);
	else
		local64_set(hist_floor_of(hist_shard_of(tally, smp_processor_id(), row)),
			    regs[code->subject]);
	hist_wake_any_readers();
}

/* The second half, for a trigger for which summarizes() holds */
static __always_inline void run_summary(const struct hist_program *program,
					struct hist_event *event, u64 *regs, unsigned int form,
					unsigned int duties)
{
	struct hist_tally *tally;
	struct hist_key key;
	local64_t *shard;
	u64 value;
	u32 row;

	work_out_values(program, event, regs, duties);
	key = row_key(program, regs, form);
	/* To read a long key again costs less than to hold all of it in the CPU's registers. */
	if (form > 3)
		barrier();
	tally = hist_tally_of(program);
	if (!hist_table_glance(&tally->table, key, &row)) {
		finish_summary_slowly(program, event, regs);
		return;
	}
	shard = hist_shard_of(tally, smp_processor_id(), row);
	value = regs[program->inputs.sketched[0]];
	if (unlikely(local64_read(shard) != row || (s64)value < 0 ||
		     !hist_count_summary(tally, &program->inputs, row, regs, shard, value)))
		finish_summary_slowly(program, event, regs);
	else if (unlikely(value > local64_read(hist_floor_of(shard))))
		pass_floor(program, event, regs, tally, row);
	else
		hist_wake_any_readers();
}

/* Both halves in one, which is worth it where each is short. */
static __always_inline void run_span(const struct hist_program *program, struct hist_event *event,
				     u64 *regs, unsigned int form, unsigned int row_form)
{
	if (pair(program, event, regs, form, FETCHES | BRIEF))
		run_summary(program, event, regs, row_form, FETCHES | BRIEF);
}

/* Returns whether all that a row keeps is the summary of one value, and its worst case. */
static bool summarizes(const struct hist_program *program)
{
	const struct hist_action_code *action = program->actions;
	u16 value = program->inputs.sketched[0];

	return program->inputs.is_summary && (!program->tested_bits || program->tested == value) &&
	       action && action->is_last && action->saves_maximum && action->subject == value &&
	       program->inputs.layout->saved_words;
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
VARIANT(hist_run_brief_keep_1, run, 1, KEEPS | BRIEF)
VARIANT(hist_run_brief_keep_field, run, FIELD_KEY, KEEPS | BRIEF)
VARIANT(hist_run_brief_keep_cpu, run, CPU_KEY, KEEPS | BRIEF)
VARIANT(hist_run_start_field, run, FIELD_KEY, COUNTS | KEEPS)
VARIANT(hist_run_start_cpu, run, CPU_KEY, COUNTS | KEEPS)
VARIANT(hist_run_start_1, run, 1, COUNTS | KEEPS)
VARIANT(hist_run_start_2, run, 2, COUNTS | KEEPS)
VARIANT(hist_run_pair, run, ANY_KEY, COUNTS | PAIRS)
VARIANT(hist_run_pair_1, run, 1, COUNTS | PAIRS)
VARIANT(hist_run_pair_2, run, 2, COUNTS | PAIRS)
VARIANT(hist_run_pair_field, run, FIELD_KEY, COUNTS | PAIRS)
VARIANT(hist_run_pair_cpu, run, CPU_KEY, COUNTS | PAIRS)
VARIANT(hist_run_all, run, ANY_KEY, PAIRS)
VARIANT(hist_run_pairing, run_pairing, ANY_KEY, FETCHES)
VARIANT(hist_run_pairing_1, run_pairing, 1, FETCHES)
VARIANT(hist_run_pairing_field, run_pairing, FIELD_KEY, FETCHES)
VARIANT(hist_run_pairing_cpu, run_pairing, CPU_KEY, FETCHES)
VARIANT(hist_run_paired, run_paired, ANY_KEY)
VARIANT(hist_run_paired_1, run_paired, 1)
VARIANT(hist_run_paired_2, run_paired, 2)
VARIANT(hist_run_summary, run_summary, ANY_KEY, FETCHES)
VARIANT(hist_run_summary_1, run_summary, 1, FETCHES)
VARIANT(hist_run_summary_2, run_summary, 2, FETCHES)
VARIANT(hist_run_summary_3, run_summary, 3, FETCHES)
VARIANT(hist_run_summary_4, run_summary, 4, FETCHES)
VARIANT(hist_run_summary_5, run_summary, 5, FETCHES)
VARIANT(hist_run_summary_6, run_summary, 6, FETCHES)
VARIANT(hist_run_summary_7, run_summary, 7, FETCHES)
VARIANT(hist_run_summary_8, run_summary, 8, FETCHES)
VARIANT(hist_run_span_1_by_1, run_span, 1, 1)
VARIANT(hist_run_span_1_by_2, run_span, 1, 2)
VARIANT(hist_run_span_1_by_3, run_span, 1, 3)
VARIANT(hist_run_span_field_by_1, run_span, FIELD_KEY, 1)
VARIANT(hist_run_span_field_by_2, run_span, FIELD_KEY, 2)
VARIANT(hist_run_span_field_by_3, run_span, FIELD_KEY, 3)
VARIANT(hist_run_span_cpu_by_1, run_span, CPU_KEY, 1)
VARIANT(hist_run_span_cpu_by_2, run_span, CPU_KEY, 2)
VARIANT(hist_run_span_cpu_by_3, run_span, CPU_KEY, 3)

/* The variants of each path, by the form of key. Every path has one for any key. */
static const hist_run_t counting[NR_FORMS] = {
	hist_run_count, hist_run_count_1, hist_run_count_2, hist_run_count_3,
	[FIELD_KEY] = hist_run_count_field,
};

static const hist_run_t keeping[NR_FORMS] = {
	hist_run_keep, hist_run_keep_1, [FIELD_KEY] = hist_run_keep_field,
	[CPU_KEY] = hist_run_keep_cpu,
};

static const hist_run_t keeping_briefly[NR_FORMS] = {
	hist_run_keep, hist_run_brief_keep_1, [FIELD_KEY] = hist_run_brief_keep_field,
	[CPU_KEY] = hist_run_brief_keep_cpu,
};

static const hist_run_t starting[NR_FORMS] = {
	hist_run_pair, hist_run_start_1, hist_run_start_2, [FIELD_KEY] = hist_run_start_field,
	[CPU_KEY] = hist_run_start_cpu,
};

static const hist_run_t ending[NR_FORMS] = {
	hist_run_pair, hist_run_pair_1, hist_run_pair_2, [FIELD_KEY] = hist_run_pair_field,
	[CPU_KEY] = hist_run_pair_cpu,
};

static const hist_run_t pairing[NR_FORMS] = {
	hist_run_pairing, hist_run_pairing_1, [FIELD_KEY] = hist_run_pairing_field,
	[CPU_KEY] = hist_run_pairing_cpu,
};

/* There is one of these paths for each short key of a row, from that of one word on. */
static const hist_run_t spanning[][NR_FORMS] = {
	{ hist_run_pairing, hist_run_span_1_by_1, [FIELD_KEY] = hist_run_span_field_by_1,
	  [CPU_KEY] = hist_run_span_cpu_by_1 },
	{ hist_run_pairing, hist_run_span_1_by_2, [FIELD_KEY] = hist_run_span_field_by_2,
	  [CPU_KEY] = hist_run_span_cpu_by_2 },
	{ hist_run_pairing, hist_run_span_1_by_3, [FIELD_KEY] = hist_run_span_field_by_3,
	  [CPU_KEY] = hist_run_span_cpu_by_3 },
};

static const hist_run_t paired[NR_FORMS] = {
	hist_run_paired, hist_run_paired_1, hist_run_paired_2,
};

static const hist_run_t summarizing[NR_FORMS] = {
	hist_run_summary, hist_run_summary_1, hist_run_summary_2, hist_run_summary_3,
	hist_run_summary_4, hist_run_summary_5, hist_run_summary_6, hist_run_summary_7,
	hist_run_summary_8,
};

static hist_run_t pick(const hist_run_t *path, const struct hist_shape *shape, bool is_field)
{
	unsigned int words = shape->tail_words ? ANY_KEY : shape->words;

	return path[is_field ? FIELD_KEY : words < FIELD_KEY ? words : ANY_KEY] ?: path[ANY_KEY];
}

static bool is_brief(const struct hist_program *program, const struct hist_store *store)
{
	return store && hist_store_is_brief(store) && program->timer.reads == HIST_READS_NSECS;
}

static const hist_run_t *path_with_by(const struct hist_program *program)
{
	unsigned int words = program->inputs.layout->shape.words;

	if (words <= ARRAY_SIZE(spanning) && summarizes(program) &&
	    is_brief(program, program->sole_store))
		return spanning[words - 1];
	return pairing;
}

static hist_run_t choose(struct hist_program *program)
{
	bool pairs = program->fetches != program->fetches_end || program->actions;
	bool keeps = program->store;
	const hist_run_t *path;

	if (program->key_at && program->fetches == program->fetches_end)
		return program->run_paired;
	if (program->key_at)
		path = path_with_by(program);
	else if (program->tested_bits || (!program->has_rows && (pairs || !keeps)))
		return hist_run_all;
	else if (!program->has_rows)
		path = is_brief(program, program->store) ? keeping_briefly : keeping;
	else if (pairs)
		path = ending;
	else
		path = keeps ? starting : counting;
	if (path == counting)
		return hist_simplify(program, pick(path, &program->shape, program->key_is_field));
	if (path[CPU_KEY] && program->key_steps[0].op == HIST_OP_CPU &&
	    program->key_steps[1].op == HIST_OP_END && program->key_steps[0].to == program->key_at)
		return path[CPU_KEY];
	return pick(path, &program->shape, program->key_is_field);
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
	program->run_paired = pick(summarizes(program) ? summarizing : paired,
				   &program->inputs.layout->shape, false);
	program->run_passed = choose(program);
	program->run = program->guards[0].steps ? hist_run_guarded : program->run_passed;
}
