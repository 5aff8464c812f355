/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A tally holds everything that a histogram has counted: its rows, and the counts of what it
 * lost. To clear or drain a histogram, we put a new, empty tally in its place.
 *
 * To avoid atomic operations, each CPU has a small array of private counters, called shards.
 * A row's number selects one shard of the array. The first row to claim a shard keeps it.
 * Other rows that map to it use the shared, atomic cells in the row itself. A reader adds up
 * the shared cells of a row and its shards on all CPUs.
 *
 * Where there are more rows than shards, a row that has only sums must be busy to claim one.
 * Otherwise early rows would keep the shards from the busy ones, and each event of the many
 * quiet rows would read a shard in vain. A row counts in its shared cells in laps, and is
 * judged between two of them. While its shards take all of its events, it begins no new lap.
 */
#ifndef _HIST_TALLY_H
#define _HIST_TALLY_H

#include <linux/cache.h>
#include <linux/smp.h>
#include <asm/local64.h>

#include "layout.h"
#include "nest.h"
#include "sketch.h"
#include "table.h"

/* The ways in which an event or a start can be lost. Users see a counter for each. */
enum hist_loss {
	/* The table had no room for the event's row, or a sketch had none for its value. */
	HIST_DROPPED,
	/* An end found no start with its key. */
	HIST_UNMATCHED,
	/* A start was replaced by a later one with the same key before an end read it. */
	HIST_OVERWRITTEN,
	/* A start was given up before an end read it, as a rule to make room for another key. */
	HIST_EVICTED,
	/* Handling the event ran into a limit of nesting or size. */
	HIST_TOO_DEEP,
	/* The event happened, but the glue's source of events did not deliver it. */
	HIST_MISSED,
	/* The expression of nonnegative() was below zero. */
	HIST_NEGATIVE,
	/*
	 * A start was given up after an end had read it, though another end could have read
	 * it again. Only the user knows whether that is a loss.
	 */
	HIST_DISPLACED,
	HIST_NR_LOSSES,
};

/* The number of events in a lap */
#define HIST_LAP 256

/* The contexts that can interrupt each other on one CPU: task, softirq, hardirq and NMI. */
#define HIST_CONTEXTS 4

/**
 * struct hist_cpu - the part of a tally that only one CPU writes to
 * @lost: the loss counters, indexed by enum hist_loss
 * @savers: how many contexts of this CPU are inside hist_track_save()
 * @spares: for each of those levels of nesting, the number of the saved set that it fills
 *	next. 0 stands for the set that the level has from the beginning.
 * @first_floor: hist_floor_of() the first shard
 * @shards: the shards. Each is the number of the row that owns it, or 0 while it is free,
 *	followed by cells like those of a row. With save(), the floor of the next comes last.
 */
struct hist_cpu {
	local64_t lost[HIST_NR_LOSSES];
	local64_t savers;
	u32 spares[HIST_CONTEXTS];
	local64_t first_floor;
	local64_t shards[];
};

/**
 * struct hist_tally - the counts of a histogram
 * @table: the rows
 * @cpus: a struct hist_cpu for each possible CPU
 * @cpu_bytes: the distance from one of @cpus to the next
 * @shard_mask: the number of shards on each CPU, less one
 * @shard_words: the size of a shard, in words
 * @other: the number of the row of :other, or 0. It follows the last row, has no key, and is
 *	not in the table's index.
 * @saved_stride: the size of a saved set, in words
 * @saved: the saved sets of save(), which track.h describes; or NULL
 * @sketches: the distributions behind quantiles and .dist, as many as the layout has
 * @laps: how many laps all rows have begun. It starts at 1 if there are more rows than shards.
 */
struct hist_tally {
	struct hist_table table;
	void *cpus;
	u32 cpu_bytes, shard_mask, shard_words, other, saved_stride;
	u64 *saved;
	struct hist_sketch sketches[HIST_MAX_VALUES];
	atomic64_t laps ____cacheline_aligned;
};

static __always_inline struct hist_cpu *hist_cpu_of(const struct hist_tally *tally,
						    unsigned int cpu)
{
	return tally->cpus + cpu * tally->cpu_bytes;
}

/* Returns the shard that @row maps to on @cpu. Another row may own it. */
static __always_inline local64_t *hist_shard_of(const struct hist_tally *tally, unsigned int cpu,
						u32 row)
{
	return hist_cpu_of(tally, cpu)->shards + (row & tally->shard_mask) * tally->shard_words;
}

/*
 * With save(), the word before a shard is its floor: a value that the saved maximum of its row is
 * known to have reached. An event whose value is no greater need not look at the saved set.
 */
static __always_inline local64_t *hist_floor_of(local64_t *shard)
{
	return shard - 1;
}

static __always_inline atomic64_t *hist_shared_cells(const struct hist_tally *tally,
						     const struct hist_layout *layout, u32 row)
{
	return (atomic64_t *)hist_table_row(&tally->table, row) + layout->cells_at;
}

/* Returns whether the row with these @shared cells is in the middle of a lap. */
static __always_inline bool hist_is_in_lap(const atomic64_t *shared)
{
	return (u64)atomic64_read(shared) % HIST_LAP;
}

/* Returns whether @row has a key, and so is neither 0 nor the row of :other. */
static __always_inline bool hist_is_own_row(const struct hist_tally *tally, u32 row)
{
	return row - 1 < tally->table.limit;
}

/* Adds @count to one of this CPU's loss counters. Preemption must be off. */
static inline void hist_lose(const struct hist_tally *tally, enum hist_loss loss, u64 count)
{
	local64_add(count, &hist_cpu_of(tally, smp_processor_id())->lost[loss]);
	if ((loss == HIST_TOO_DEEP || loss == HIST_MISSED) && count)
		hist_nest_void_all();
}

u64 hist_tally_bytes(const struct hist_layout *layout, u32 rows);
struct hist_tally *hist_tally_create(const struct hist_layout *layout, u32 rows);
u32 hist_tally_wants(const struct hist_tally *tally, const struct hist_layout *layout);
void hist_tally_destroy(struct hist_tally *tally);
void hist_tally_reset(struct hist_tally *tally, const struct hist_layout *layout);
u64 hist_tally_lost(const struct hist_tally *tally, enum hist_loss loss);
u64 hist_tally_hits(const struct hist_tally *tally, const struct hist_layout *layout);

#endif /* _HIST_TALLY_H */
