// SPDX-License-Identifier: GPL-2.0
/*
 * Runs a trigger's program for one event. Nothing here or below allocates,
 * sleeps, or waits for another context.
 */
#include <linux/math64.h>
#include <linux/string.h>
#include <linux/time64.h>

#include "env.h"
#include "hist.h"
#include "steps.h"

static __always_inline u64 read_time(const struct hist_program *program, struct hist_event *event)
{
	hist_clock_t clock = READ_ONCE(program->hist->clock);
	u64 now = event->now;

	if (event->clock != clock) {
		now = clock();
		if (!event->clock) {
			event->clock = clock;
			event->now = now;
		}
	}
	return program->usecs ? div_u64(now + NSEC_PER_USEC / 2, NSEC_PER_USEC) : now;
}

/* Compatibility: the bytes of the reader's key, cut or padded to the owner's size */
static noinline struct hist_key convert_key(const struct hist_program *program,
					    const struct hist_fetch *fetch, u64 *frame)
{
	unsigned int words = fetch->shape.words, length;
	u64 *packed = frame + fetch->work, *flat = packed + words;

	memset(flat, 0, words * sizeof(*flat));
	hist_key_flatten(&program->shape, flat, frame);
	hist_key_pack(&fetch->shape, packed, flat);
	length = hist_key_length(&fetch->shape, packed);
	return (struct hist_key){ packed, length, hist_hash(packed, length) };
}

static __always_inline bool fetch_all(const struct hist_program *program, struct hist_key key,
				      u64 *frame)
{
	const struct hist_fetch *fetch = program->fetches;
	struct hist_claim claim = {};

	for (u32 left = program->nr_fetches; left; left--, fetch++) {
		if (unlikely(fetch->follows))
			claim = (struct hist_claim){ fetch->claim.needs, 0, claim.stamp, claim.spend };
		else
			claim = fetch->claim;
		if (!hist_store_take(fetch->store,
				     likely(fetch->same_key) ? key : convert_key(program, fetch, frame),
				     frame + fetch->to, &claim))
			return false;
	}
	return true;
}

static noinline u32 add_row(const struct hist_program *program, struct hist_tally *tally,
			    struct hist_key key, u64 *frame)
{
	const struct hist_layout *layout = program->meters.layout;

	if (layout->labelled)
		hist_copy_string(frame + layout->shape.words, hist_task_comm(), HIST_COMM_SIZE - 1,
				 HIST_LABEL_WORDS);
	return hist_table_add(&tally->table, key, layout->trackers_at);
}

static __always_inline void keep_start(const struct hist_program *program, struct hist_event *event,
				       struct hist_tally *tally, struct hist_key key, u32 row)
{
	struct hist_casualties lost;

	if (!event->stamp)
		event->stamp = hist_next_stamp();
	lost = hist_store_put(program->hist->store, key, key.words + program->payload, event->stamp,
			      row);
	if (unlikely(lost.overwritten))
		hist_lose(tally, HIST_OVERWRITTEN, lost.overwritten);
	if (unlikely(lost.evicted))
		hist_lose(tally, HIST_EVICTED, lost.evicted);
}

static noinline void prepare(const struct hist_act *act, const struct hist_event *event, u64 *frame)
{
	hist_steps(act->steps, event, frame);
}

/* Gives whether the action is to run. save() is done here, with its handler. */
static __always_inline bool track(const struct hist_program *program, const struct hist_act *act,
				  struct hist_event *event, struct hist_tally *tally, u32 row,
				  u64 *frame)
{
	u64 *words = hist_table_row(&tally->table, row), value = frame[act->subject];
	atomic64_t *word = (atomic64_t *)words + act->word;
	s64 seen;

	if (act->deed == HIST_SAVE) {
		if (unlikely(hist_track_worth_saving(tally, row, word, act->rule, value, &seen))) {
			prepare(act, event, frame);
			hist_track_save(tally, row, word, act->rule, value, frame + act->args);
		}
		return false;
	}
	if (likely(!hist_track(word, act->rule, value)))
		return false;
	if (act->deed == HIST_SNAPSHOT)
		hist_capture(program->hist, value, words);
	return act->deed == HIST_EMIT;
}

static __always_inline void run_actions(const struct hist_program *program,
					struct hist_event *event, struct hist_tally *tally, u32 row,
					u64 *frame)
{
	const struct hist_act *act = program->acts;

	for (u32 left = program->nr_acts; left; left--, act++) {
		if (act->tracks && (!row || !track(program, act, event, tally, row, frame)))
			continue;
		if (act->steps)
			hist_steps(act->steps, event, frame);
		if (unlikely(!hist_emit(event, act->synth, frame + act->args)))
			hist_lose(tally, HIST_TOO_DEEP, 1);
	}
}

/* Where @length is a constant, the loops over the key go away. */
static __always_inline void run_keyed(const struct hist_program *program, struct hist_event *event,
				      u64 *frame, unsigned int length)
{
	struct hist_key key = { frame, length, hist_hash(frame, length) };
	/* Its content depends on this. Pairs with the release in hist_replace_tally(). */
	struct hist_tally *tally = READ_ONCE(program->hist->tally);
	u32 row;

	if (program->nr_fetches && !fetch_all(program, key, frame)) {
		hist_lose(tally, HIST_UNMATCHED, 1);
		return;
	}
	if (program->value_steps)
		hist_steps(program->value_steps, event, frame);

	row = hist_table_find(&tally->table, key);
	if (unlikely(!row) && !hist_table_is_full(&tally->table))
		row = add_row(program, tally, key, frame);
	if (unlikely(!row || !hist_count(tally, &program->meters, row, frame)))
		hist_lose(tally, HIST_DROPPED, 1);

	if (program->pairs) {
		if (program->hist->store)
			keep_start(program, event, tally, key, row);
		run_actions(program, event, tally, row, frame);
	}
	if (unlikely(READ_ONCE(hist_pollers)))
		hist_wake_readers();
}

/**
 * hist_run - count an event
 * @program: of a trigger whose filter it has passed
 * @event: the event
 * @frame: @program->frame_bytes of scratch space
 *
 * Context: any, with preemption off.
 */
void hist_run(const struct hist_program *program, struct hist_event *event, u64 *frame)
{
	const struct hist_step *load = program->loads;
	const void *record = event->record;

	for (u32 left = program->nr_loads; left; left--, load++)
		frame[load->to] = hist_load(load, record);
	if (program->time != HIST_NO_REGISTER)
		frame[program->time] = read_time(program, event);
	if (program->key_steps)
		hist_steps(program->key_steps, event, frame);

	if (program->short_key == 1)
		run_keyed(program, event, frame, 1);
	else if (program->short_key == 2)
		run_keyed(program, event, frame, 2);
	else
		run_keyed(program, event, frame,
			  program->short_key ?: hist_key_length(&program->shape, frame));
}
