// SPDX-License-Identifier: GPL-2.0
/*
 * Adds one tally to another that events are using. Each row goes where its events would
 * have gone: to the row with its key, or else to that of :other, or else it is dropped.
 * Only a drain that fails needs this, for the few events that came while it ran.
 */
#include <linux/cpumask.h>
#include <linux/preempt.h>
#include <linux/sched.h>

#include "../read/statistic.h"
#include "control.h"

struct folder {
	const struct hist_spec *spec;
	const struct hist_layout *layout;
	struct hist_tally *into;
	const struct hist_tally *from;
};

/* No event can reach these cells, so they are read as plain words. */
static void gather_cells(const struct folder *folder, u32 row, u64 *cells)
{
	unsigned int cpu;

	hist_merge_cells(folder->layout, cells,
			 (const u64 *)hist_shared_cells(folder->from, folder->layout, row));
	for_each_possible_cpu(cpu) {
		const u64 *shard = (const u64 *)hist_shard_of(folder->from, cpu, row);

		if (shard[0] == row)
			hist_merge_cells(folder->layout, cells, shard + 1);
	}
}

/* Claims the counters that @target needs for the buckets of @row, and counts if @add is set. */
static bool move_buckets(const struct folder *folder, u32 row, u32 target, bool add)
{
	for (unsigned int i = 0; i < folder->layout->nr_sketches; i++) {
		for (unsigned int bucket = 0; bucket < HIST_NR_BUCKETS; bucket++) {
			u64 count = hist_sketch_count(&folder->from->sketches[i], row, bucket);
			atomic64_t *counter;

			if (!count)
				continue;
			counter = hist_sketch_counter(&folder->into->sketches[i], target, bucket);
			if (!counter)
				return false;
			/* A drain is too short for 2^31 events, so no carry reaches the tag. */
			if (add)
				atomic64_add(count, counter);
		}
	}
	return true;
}

/* Returns the row that has room for all of @row, or 0. */
static u32 find_target(const struct folder *folder, u32 row)
{
	const struct hist_layout *layout = folder->layout;
	struct hist_key key = { hist_table_row(&folder->from->table, row) };
	struct hist_table *table = &folder->into->table;
	u32 target = 0;

	if (row != folder->from->other) {
		key.length = hist_key_length(&layout->shape, key.words);
		key.hash = hist_hash(key.words, key.length);
		target = hist_table_find(table, key) ?:
			 hist_table_add(table, key, layout->trackers_at);
	}
	if (target && move_buckets(folder, row, target, false))
		return target;
	target = folder->into->other;
	return target && move_buckets(folder, row, target, false) ? target : 0;
}

static void move_trackers(const struct folder *folder, u32 row, u32 target)
{
	const struct hist_layout *layout = folder->layout;

	for (unsigned int at = layout->trackers_at; at < layout->cells_at; at++) {
		const struct hist_action *action = &folder->spec->actions[at - layout->trackers_at];
		atomic64_t *tracker = (atomic64_t *)hist_table_row(&folder->into->table, target);
		u64 word = hist_table_row(&folder->from->table, row)[at];
		const u64 *saved;

		if (!word ||
		    (target == folder->into->other && hist_rule_of(action) == HIST_DIFFERENT))
			continue;
		if (action != folder->spec->save_action) {
			hist_track(tracker + at, hist_rule_of(action), word);
			continue;
		}
		saved = hist_saved_of(folder->from, row, word);
		hist_track_save(folder->into, target, tracker + at, hist_rule_of(action), saved[0],
				saved + 1);
	}
}

static void fold_row(const struct folder *folder, u32 row)
{
	u64 cells[HIST_MAX_CELLS] = {};
	u32 target;

	gather_cells(folder, row, cells);
	if (!cells[0])
		return;
	target = find_target(folder, row);
	if (target)
		move_buckets(folder, row, target, true);
	preempt_disable();
	if (target) {
		hist_count_cells(folder->into, folder->layout, target, cells);
		move_trackers(folder, row, target);
	} else {
		hist_lose(folder->into, HIST_DROPPED, cells[0]);
	}
	preempt_enable();
	cond_resched();
}

/**
 * hist_fold - add all that one tally has counted to another
 * @spec: the histogram of both
 * @into: events may be using it
 * @from: no event can reach it
 */
void hist_fold(const struct hist_spec *spec, struct hist_tally *into, const struct hist_tally *from)
{
	const struct folder folder = { spec, &spec->layout, into, from };

	for (u32 row = 1; row <= atomic_read(&from->table.used); row++)
		fold_row(&folder, row);
	if (from->other)
		fold_row(&folder, from->other);
	for (enum hist_loss loss = 0; loss < HIST_NR_LOSSES; loss++) {
		u64 lost = hist_tally_lost(from, loss);

		preempt_disable();
		hist_lose(into, loss, lost);
		preempt_enable();
	}
}
