// SPDX-License-Identifier: GPL-2.0
/* Sizes a tally, makes it, and reads its totals. */
#include <linux/cpumask.h>
#include <linux/log2.h>
#include <linux/sched.h>
#include <linux/sizes.h>

#include "../base/memory.h"
#include "tally.h"
#include "track.h"

/* The shards of one CPU are its share of those of all, within these bounds. */
#define ALL_SHARDS_BYTES	SZ_2M
#define MIN_SHARDS_BYTES	SZ_32K
#define MAX_SHARDS_BYTES	SZ_256K

static u32 shard_words(const struct hist_layout *layout)
{
	return 1 + layout->nr_cells + !!layout->saved_words;
}

static u32 nr_shards(const struct hist_layout *layout, u32 rows)
{
	u32 bytes = clamp_t(u32, ALL_SHARDS_BYTES / nr_cpu_ids, MIN_SHARDS_BYTES, MAX_SHARDS_BYTES);
	u32 fit = bytes / (shard_words(layout) * sizeof(u64));

	return min_t(u32, rows, rounddown_pow_of_two(fit));
}

static u32 cpu_bytes(const struct hist_layout *layout, u32 rows)
{
	u32 shards = nr_shards(layout, rows) * shard_words(layout) * sizeof(u64);

	return ALIGN(sizeof(struct hist_cpu) + shards, SMP_CACHE_BYTES);
}

static u64 saved_bytes(const struct hist_layout *layout, u32 rows)
{
	u64 saved = hist_first_spare_set(rows) + nr_cpu_ids * HIST_CONTEXTS;

	return layout->saved_words ? saved * (1 + layout->saved_words) * sizeof(u64) : 0;
}

/**
 * hist_tally_bytes - the memory of a tally
 * @layout: of its histogram
 * @rows: its size
 *
 * Return: a number of bytes.
 */
u64 hist_tally_bytes(const struct hist_layout *layout, u32 rows)
{
	return hist_table_bytes(rows, layout->cells_at + layout->nr_cells) +
	       (u64)nr_cpu_ids * cpu_bytes(layout, rows) + saved_bytes(layout, rows) +
	       layout->nr_sketches * hist_sketch_bytes(rows);
}

static void reset_laps(struct hist_tally *tally, u32 rows)
{
	atomic64_set(&tally->laps, rows > tally->shard_mask + 1);
}

static bool allocate(struct hist_tally *tally, const struct hist_layout *layout, u32 rows)
{
	if (hist_table_init(&tally->table, rows, layout->cells_at + layout->nr_cells))
		return false;
	for (unsigned int i = 0; i < layout->nr_sketches; i++) {
		if (hist_sketch_init(&tally->sketches[i], rows, tally->other))
			return false;
	}
	if (layout->saved_words) {
		tally->saved = hist_alloc(saved_bytes(layout, rows));
		if (!tally->saved)
			return false;
	}
	tally->cpus = hist_alloc((u64)nr_cpu_ids * tally->cpu_bytes);
	return tally->cpus;
}

/**
 * hist_tally_create - make an empty tally
 * @layout: of its histogram
 * @rows: its size, a power of two
 *
 * Return: the tally, or NULL.
 */
struct hist_tally *hist_tally_create(const struct hist_layout *layout, u32 rows)
{
	struct hist_tally *tally;

	if (!hist_memory_fits_copy(hist_tally_bytes(layout, rows)))
		return NULL;
	tally = kzalloc(sizeof(*tally), GFP_KERNEL);
	if (!tally)
		return NULL;
	tally->cpu_bytes = cpu_bytes(layout, rows);
	tally->shard_mask = nr_shards(layout, rows) - 1;
	tally->shard_words = shard_words(layout);
	tally->other = layout->other ? rows + 1 : 0;
	tally->saved_stride = 1 + layout->saved_words;
	reset_laps(tally, rows);
	if (allocate(tally, layout, rows))
		return tally;
	hist_tally_destroy(tally);
	return NULL;
}

/* What has overflowed may need much more room, and what is half full may need it soon. */
static u32 growth(u32 used, u32 limit)
{
	return used >= limit ? 4 : used > limit / 2 ? 2 : 1;
}

/**
 * hist_tally_wants - the size for the tally that follows this one
 * @tally: the tally, which events may be using
 * @layout: of its histogram
 *
 * Return: a number of rows, which may be above %HIST_MAX_ROWS.
 */
u32 hist_tally_wants(const struct hist_tally *tally, const struct hist_layout *layout)
{
	u32 factor = growth(atomic_read(&tally->table.used), tally->table.limit);

	for (unsigned int i = 0; i < layout->nr_sketches; i++) {
		const struct hist_sketch *sketch = &tally->sketches[i];

		factor = max(factor, growth(atomic_read(&sketch->used), sketch->limit));
	}
	return tally->table.limit * factor;
}

/**
 * hist_tally_destroy - free a tally
 * @tally: no event can reach it; or NULL
 */
void hist_tally_destroy(struct hist_tally *tally)
{
	if (!tally)
		return;
	hist_table_destroy(&tally->table);
	for (unsigned int i = 0; i < HIST_MAX_VALUES; i++)
		hist_sketch_destroy(&tally->sketches[i]);
	hist_free(tally->saved);
	hist_free(tally->cpus);
	kfree(tally);
}

/* The rows in use, the row of :other and the CPUs have only swapped sets with each other. */
static void reset_saved(struct hist_tally *tally, u32 used)
{
	size_t set_bytes = tally->saved_stride * sizeof(u64);

	hist_zero(hist_saved_of(tally, 1, 0), used * set_bytes);
	hist_zero(hist_saved_of(tally, tally->table.limit + 1, 0),
		  (1 + nr_cpu_ids * HIST_CONTEXTS) * set_bytes);
}

/**
 * hist_tally_reset - empty a tally, so that it can be used again
 * @tally: no event can reach it
 * @layout: of its histogram
 *
 * This clears only what was used, and so is much quicker than to make a new tally.
 */
void hist_tally_reset(struct hist_tally *tally, const struct hist_layout *layout)
{
	u32 used = atomic_read(&tally->table.used);
	size_t words = (min(used, tally->shard_mask) + 1) * tally->shard_words;
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		hist_zero(hist_cpu_of(tally, cpu), sizeof(struct hist_cpu) + words * sizeof(u64));
	if (tally->saved)
		reset_saved(tally, used);
	for (unsigned int i = 0; i < layout->nr_sketches; i++)
		hist_sketch_reset(&tally->sketches[i]);
	reset_laps(tally, tally->table.limit);
	hist_table_reset(&tally->table);
}

/**
 * hist_tally_lost - read a loss counter
 * @tally: the tally
 * @loss: which
 *
 * Return: the sum over all CPUs.
 */
u64 hist_tally_lost(const struct hist_tally *tally, enum hist_loss loss)
{
	unsigned int cpu;
	u64 lost = 0;

	for_each_possible_cpu(cpu)
		lost += local64_read(&hist_cpu_of(tally, cpu)->lost[loss]);
	return lost;
}

/**
 * hist_tally_hits - count the events in all rows
 * @tally: the tally
 * @layout: of its histogram
 *
 * Return: their number.
 */
u64 hist_tally_hits(const struct hist_tally *tally, const struct hist_layout *layout)
{
	u32 used = atomic_read(&tally->table.used);
	unsigned int cpu;
	u64 hits = 0;

	if (layout->other)
		hits = atomic64_read(hist_shared_cells(tally, layout, tally->other));
	for (u32 row = 1; row <= used; row++)
		hits += atomic64_read(hist_shared_cells(tally, layout, row));
	for_each_possible_cpu(cpu) {
		for (u32 shard = 0; shard <= min(used, tally->shard_mask); shard++)
			hits += local64_read(hist_shard_of(tally, cpu, shard) + 1);
		cond_resched();
	}
	return hits;
}
