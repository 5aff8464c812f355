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
#include "copy.h"
#include "statistic.h"

/* A copy in the making. It has the first @used rows of @tally, and then the row of :other. */
struct copier {
	struct hist_copy *copy;
	const struct hist_layout *layout;
	const struct hist_tally *tally;
	u32 used, row_words;
};

/* Returns the number that a row of the tally has in the copy. */
static u32 renumbered(const struct copier *copier, u32 row)
{
	return min(row, copier->used + 1);
}

static u64 *row_at(const struct copier *copier, u32 row)
{
	return copier->copy->memory + (size_t)(renumbered(copier, row) - 1) * copier->row_words;
}

/* Either @own or @shared has the cells. */
static void merge(const struct copier *copier, u32 row, local64_t *own, atomic64_t *shared)
{
	u64 cells[HIST_MAX_CELLS];

	cells[0] = own ? local64_read(own) : atomic64_read(shared);
	if (!cells[0])
		return;
	/* Pairs with count.c:update(), and with the cmpxchg that published the row's key. */
	smp_rmb();
	for (unsigned int i = 1; i < copier->layout->nr_cells; i++)
		cells[i] = own ? local64_read(own + i) : atomic64_read(shared + i);
	hist_merge_cells(copier->layout, row_at(copier, row) + copier->layout->cells_at, cells);
}

static void merge_cpu(const struct copier *copier, unsigned int cpu)
{
	for (u32 at = 0; at <= min(copier->used, copier->tally->shard_mask); at++) {
		local64_t *shard = hist_shard_of(copier->tally, cpu, at);
		u32 row = local64_read(shard);

		if (row && row <= copier->used)
			merge(copier, row, shard + 1, NULL);
	}
	cond_resched();
}

static void merge_shared(const struct copier *copier, u32 row)
{
	merge(copier, row, NULL, hist_shared_cells(copier->tally, copier->layout, row));
}

static void copy_key(const struct hist_layout *layout, u64 *to, const u64 *from)
{
	hist_key_flatten(&layout->shape, to, from);
	if (layout->labelled)
		memcpy(to + layout->shape.words, from + layout->shape.words,
		       HIST_LABEL_WORDS * sizeof(u64));
}

static void copy_trackers(const struct copier *copier, u32 row, u64 *to, const u64 *from)
{
	const struct hist_spec *spec = copier->copy->spec;
	u64 *saved = to + copier->copy->saved_at;

	for (unsigned int at = copier->layout->trackers_at; at < copier->layout->cells_at; at++) {
		const atomic64_t *word = (const atomic64_t *)from + at;

		if (&spec->actions[at - copier->layout->trackers_at] == spec->save_action) {
			saved[0] = hist_track_read(copier->tally, row, word, saved + 1);
			to[at] = saved[1];
		} else {
			to[at] = atomic64_read(word);
		}
	}
}

static void finish_row(const struct copier *copier, u32 row)
{
	const u64 *from = hist_table_row(&copier->tally->table, row);
	struct hist_copy *copy = copier->copy;
	const struct hist_spec *spec = copy->spec;
	u64 *to = row_at(copier, row), *cells = to + copier->layout->cells_at;

	/* Such a row is still being made, or lost the race for its key. */
	if (!cells[0])
		return;
	copy_trackers(copier, row, to, from);
	for (unsigned int i = 0; i < spec->syntax.nr_values; i++) {
		u64 value = hist_statistic(spec, copy->buckets, renumbered(copier, row), cells, i);

		to[copy->values_at + i] = value;
		copy->totals[i] += value;
		if (hist_compare(value, copy->maxima[i], spec->values[i]->type.is_signed) > 0)
			copy->maxima[i] = value;
	}
	copy->hits += cells[0];
	if (row == copier->tally->other) {
		copy->other = to;
	} else {
		copy_key(copier->layout, to, from);
		copy->rows[copy->entries++] = to;
	}
}

static void visit_rows(const struct copier *copier, void (*visit)(const struct copier *, u32))
{
	for (u32 row = 1; row <= copier->used; row++) {
		visit(copier, row);
		if (!(row % 64))
			cond_resched();
	}
	if (copier->tally->other)
		visit(copier, copier->tally->other);
}

static int copy_tally(struct hist_copy *copy, const struct hist_tally *tally)
{
	const struct hist_layout *layout = &copy->spec->layout;
	struct copier copier = { copy, layout, tally, atomic_read(&tally->table.used) };
	unsigned int cpu;

	for (enum hist_loss loss = 0; loss < HIST_NR_LOSSES; loss++)
		copy->lost[loss] = hist_tally_lost(tally, loss);
	if (!copier.used)
		return 0;

	copy->values_at = layout->cells_at + layout->nr_cells;
	copy->saved_at = copy->values_at + copy->spec->syntax.nr_values;
	copier.row_words = copy->saved_at + (copy->spec->save_action ? 1 + tally->saved_stride : 0);
	copy->memory = hist_alloc((copier.used + 1ULL) * copier.row_words * sizeof(u64));
	copy->rows = hist_alloc((u64)copier.used * sizeof(*copy->rows));
	if (!copy->memory || !copy->rows)
		return -ENOMEM;

	for_each_possible_cpu(cpu)
		merge_cpu(&copier, cpu);
	visit_rows(&copier, merge_shared);
	/* An event is in the sketches before it is in a count, so no row lacks its buckets. */
	for (unsigned int i = 0; i < layout->nr_sketches; i++) {
		if (hist_buckets_take(&copy->buckets[i], &tally->sketches[i], copier.used))
			return -ENOMEM;
	}
	visit_rows(&copier, finish_row);
	return 0;
}

static void copy_peak(struct hist_copy *copy, struct hist *hist)
{
	const struct hist_layout *layout = &hist->spec->layout;
	size_t size = (1 + layout->trackers_at) * sizeof(u64);
	u64 *packed = hist_pool_alloc(&copy->pool, size);

	if (!packed || !hist_snapshot_read(hist, packed))
		return;
	copy->peak = hist_pool_alloc(&copy->pool, size);
	if (!copy->peak)
		return;
	copy->peak[0] = packed[0];
	copy_key(layout, copy->peak + 1, packed + 1);
}

/**
 * hist_copy_create - make a copy that names a trigger, and has nothing else yet
 * @trigger: the trigger
 *
 * Return: the copy, or NULL. The caller must also check whether its pool has failed.
 */
struct hist_copy *hist_copy_create(const struct hist_trigger *trigger)
{
	struct hist_copy *copy = kzalloc(sizeof(*copy), GFP_KERNEL);

	if (!copy)
		return NULL;
	copy->spec = hist_spec_of(trigger);
	refcount_inc(&copy->spec->refs);
	copy->hist = trigger->program.hist;
	copy->paused = hist_site_paused(trigger);
	if (trigger->filter)
		copy->filter = hist_pool_printf(&copy->pool, "%s", trigger->filter);
	return copy;
}

/**
 * hist_copy_take - copy what a trigger shows
 * @trigger: the trigger
 * @tally: one of its histogram, or NULL to show nothing counted
 *
 * Return: the copy, whose rows are in no order yet; or NULL.
 */
struct hist_copy *hist_copy_take(const struct hist_trigger *trigger,
				 const struct hist_tally *tally)
{
	struct hist_copy *copy = hist_copy_create(trigger);
	struct hist *hist = trigger->program.hist;

	if (!copy)
		return NULL;
	if (hist->readers)
		copy->waiting = hist_store_waiting(hist->store);
	if (hist->spec->snapshot_action)
		copy_peak(copy, hist);
	if (!copy->pool.failed && !(tally && copy_tally(copy, tally)))
		return copy;
	hist_copy_free(copy);
	return NULL;
}

/**
 * hist_copy_free - free a copy
 * @copy: needs no lock
 */
void hist_copy_free(struct hist_copy *copy)
{
	for (unsigned int i = 0; i < HIST_MAX_VALUES; i++)
		hist_buckets_free(&copy->buckets[i]);
	hist_free(copy->memory);
	hist_free(copy->rows);
	hist_pool_free(&copy->pool);
	hist_spec_put(copy->spec);
	kfree(copy);
}
