// SPDX-License-Identifier: GPL-2.0
/*
 * Copies a tally, which events may still be adding to. A row's sums may then
 * include an event that its count does not. A retired tally is copied exactly.
 */
#include <linux/cpumask.h>
#include <linux/sched.h>
#include <linux/string.h>

#include "../base/divide.h"
#include "../base/memory.h"
#include "../core/env.h"
#include "snapshot.h"
#include "statistic.h"

/* A copy in the making. Row number n of @tally goes to place n - 1. */
struct copy {
	struct hist_snapshot *snapshot;
	const struct hist_layout *layout;
	const struct hist_tally *tally;
	u32 used, row_words;
};

static u64 *row_at(const struct copy *copy, u32 row)
{
	return copy->snapshot->memory + (size_t)(row - 1) * copy->row_words;
}

/* Either @own or @shared has the cells. */
static void merge(const struct copy *copy, u32 row, local64_t *own, atomic64_t *shared)
{
	u64 cells[HIST_MAX_CELLS];

	cells[0] = own ? local64_read(own) : atomic64_read(shared);
	if (!cells[0])
		return;
	/* Pairs with count.c:update(), and with the cmpxchg that published the row's key. */
	smp_rmb();
	for (unsigned int i = 1; i < copy->layout->nr_cells; i++)
		cells[i] = own ? local64_read(own + i) : atomic64_read(shared + i);
	hist_merge_cells(copy->layout, row_at(copy, row) + copy->layout->cells_at, cells);
}

static void merge_cpu(const struct copy *copy, unsigned int cpu)
{
	for (u32 at = 0; at <= min(copy->used, copy->tally->part_mask); at++) {
		local64_t *part = hist_part_of(copy->tally, cpu, at);
		u32 row = local64_read(part);

		if (row && row <= copy->used)
			merge(copy, row, part + 1, NULL);
	}
	cond_resched();
}

static void copy_key(const struct hist_layout *layout, u64 *to, const u64 *from)
{
	hist_key_flatten(&layout->shape, to, from);
	if (layout->labelled)
		memcpy(to + layout->shape.words, from + layout->shape.words,
		       HIST_LABEL_WORDS * sizeof(u64));
}

static void copy_trackers(const struct copy *copy, u32 row, u64 *to, const u64 *from)
{
	const struct hist_spec *spec = copy->snapshot->spec;
	u64 *saved = to + copy->snapshot->saved_at;

	for (unsigned int at = copy->layout->trackers_at; at < copy->layout->cells_at; at++) {
		const atomic64_t *word = (const atomic64_t *)from + at;

		if (&spec->actions[at - copy->layout->trackers_at] == spec->saver) {
			saved[0] = hist_track_read(copy->tally, row, word, saved + 1);
			to[at] = saved[1];
		} else {
			to[at] = atomic64_read(word);
		}
	}
}

static void finish_row(const struct copy *copy, u32 row)
{
	const u64 *from = hist_table_row(&copy->tally->table, row);
	struct hist_snapshot *snapshot = copy->snapshot;
	const struct hist_spec *spec = snapshot->spec;
	u64 *to = row_at(copy, row), *cells = to + copy->layout->cells_at;

	merge(copy, row, NULL, hist_shared_cells(copy->tally, copy->layout, row));
	/* Such a row is still being made, or lost the race for its key. */
	if (!cells[0])
		return;
	copy_key(copy->layout, to, from);
	copy_trackers(copy, row, to, from);
	for (unsigned int i = 0; i < spec->syntax.nr_values; i++) {
		u64 value = hist_statistic(spec, copy->tally, row, cells, i);

		to[snapshot->values_at + i] = value;
		snapshot->totals[i] += value;
		if (hist_compare(value, snapshot->maxima[i], spec->values[i]->type.is_signed) > 0)
			snapshot->maxima[i] = value;
	}
	snapshot->hits += cells[0];
	snapshot->rows[snapshot->entries++] = to;
}

static int copy_tally(struct hist_snapshot *snapshot, const struct hist_tally *tally)
{
	const struct hist_layout *layout = &snapshot->spec->layout;
	struct copy copy = { snapshot, layout, tally, atomic_read(&tally->table.used) };
	unsigned int cpu;

	for (enum hist_loss loss = 0; loss < HIST_NR_LOSSES; loss++)
		snapshot->lost[loss] = hist_tally_lost(tally, loss);
	if (!copy.used)
		return 0;

	snapshot->values_at = layout->cells_at + layout->nr_cells;
	snapshot->saved_at = snapshot->values_at + snapshot->spec->syntax.nr_values;
	copy.row_words = snapshot->saved_at + (snapshot->spec->saver ? 1 + tally->record_words : 0);
	snapshot->memory = hist_alloc((u64)copy.used * copy.row_words * sizeof(u64));
	snapshot->rows = hist_alloc((u64)copy.used * sizeof(*snapshot->rows));
	if (!snapshot->memory || !snapshot->rows)
		return -ENOMEM;

	for_each_possible_cpu(cpu)
		merge_cpu(&copy, cpu);
	for (u32 row = 1; row <= copy.used; row++) {
		finish_row(&copy, row);
		cond_resched();
	}
	return 0;
}

static void copy_peak(struct hist_snapshot *snapshot, struct hist *hist)
{
	const struct hist_layout *layout = &hist->spec->layout;
	size_t size = (1 + layout->trackers_at) * sizeof(u64);
	u64 *packed = hist_pool_alloc(&snapshot->pool, size);

	if (!packed || !hist_capture_read(hist, packed))
		return;
	snapshot->peak = hist_pool_alloc(&snapshot->pool, size);
	if (!snapshot->peak)
		return;
	snapshot->peak[0] = packed[0];
	copy_key(layout, snapshot->peak + 1, packed + 1);
}

/**
 * hist_snapshot_take - copy what a trigger shows
 * @trigger: the trigger
 * @tally: one of its histogram, or NULL to show nothing counted
 *
 * Return: the snapshot, whose rows are in no order yet; or NULL.
 */
struct hist_snapshot *hist_snapshot_take(const struct hist_trigger *trigger,
					 const struct hist_tally *tally)
{
	struct hist_snapshot *snapshot = kzalloc(sizeof(*snapshot), GFP_KERNEL);
	struct hist *hist = trigger->program.hist;

	if (!snapshot)
		return NULL;
	snapshot->spec = hist->spec;
	refcount_inc(&hist->spec->refs);
	snapshot->paused = hist_hook_paused(trigger);
	if (trigger->filter)
		snapshot->filter = hist_pool_printf(&snapshot->pool, "%s", trigger->filter);
	if (hist->readers)
		snapshot->waiting = hist_store_waiting(hist->store);
	if (hist->spec->capturer)
		copy_peak(snapshot, hist);
	if (!snapshot->pool.failed && !(tally && copy_tally(snapshot, tally)))
		return snapshot;
	hist_snapshot_free(snapshot);
	return NULL;
}

/**
 * hist_snapshot_free - free a snapshot
 * @snapshot: needs no lock
 */
void hist_snapshot_free(struct hist_snapshot *snapshot)
{
	hist_free(snapshot->memory);
	hist_free(snapshot->rows);
	hist_pool_free(&snapshot->pool);
	hist_spec_put(snapshot->spec);
	kfree(snapshot);
}
