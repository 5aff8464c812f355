/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that a histogram has counted. To clear or drain it is to put a new tally
 * in its place.
 *
 * Each CPU has a bounded array of shards, and a row's number picks one of them. A
 * shard belongs to the first row that uses it there, and takes that CPU's events
 * with no atomic operation. Any other row falls back on the cells in the row
 * itself, which all CPUs share. A reader adds them all up.
 */
#ifndef _HIST_TALLY_H
#define _HIST_TALLY_H

#include <linux/smp.h>
#include <asm/local64.h>

#include "../base/loglin.h"
#include "layout.h"
#include "table.h"

enum hist_loss {
	HIST_DROPPED,
	HIST_UNMATCHED,
	HIST_OVERWRITTEN,
	HIST_EVICTED,
	HIST_TOO_DEEP,
	/* Such a start has had an end, so only its user knows whether this is a loss. */
	HIST_DISPLACED,
	HIST_NR_LOSSES,
};

/* Task, softirq, hardirq and NMI */
#define HIST_CONTEXTS 4

/**
 * struct hist_cpu - one CPU's share of a tally. Only that CPU writes to it.
 * @lost: by enum hist_loss
 * @savers: how many contexts are in hist_track_save()
 * @spares: the saved set that each of those fills, or 0 for its first
 * @shards: each is the number of its row, or 0; and then that row's cells
 */
struct hist_cpu {
	local64_t lost[HIST_NR_LOSSES];
	local64_t savers;
	u32 spares[HIST_CONTEXTS];
	local64_t shards[];
};

/**
 * struct hist_tally - the counts of a histogram
 * @table: the rows
 * @cpus: a struct hist_cpu for each CPU
 * @cpu_bytes: the distance between them
 * @shard_mask: the number of shards of each, less one
 * @shard_words: the size of a shard
 * @saved_stride: the size of a saved set
 * @saved: for save(): each is the tracked value and the fields that go with it
 * @sketches: for quantiles: rows of a hist_octave_key() and %HIST_SUBBUCKETS counters
 */
struct hist_tally {
	struct hist_table table;
	void *cpus;
	u32 cpu_bytes, shard_mask, shard_words, saved_stride;
	u64 *saved;
	struct hist_table sketches;
};

static __always_inline struct hist_cpu *hist_cpu_of(const struct hist_tally *tally,
						    unsigned int cpu)
{
	return tally->cpus + cpu * tally->cpu_bytes;
}

static __always_inline local64_t *hist_shard_of(const struct hist_tally *tally, unsigned int cpu,
						u32 row)
{
	return hist_cpu_of(tally, cpu)->shards + (row & tally->shard_mask) * tally->shard_words;
}

static __always_inline atomic64_t *hist_shared_cells(const struct hist_tally *tally,
						     const struct hist_layout *layout, u32 row)
{
	return (atomic64_t *)hist_table_row(&tally->table, row) + layout->cells_at;
}

/* Needs preemption off. */
static inline void hist_lose(const struct hist_tally *tally, enum hist_loss loss, u64 count)
{
	local64_add(count, &hist_cpu_of(tally, smp_processor_id())->lost[loss]);
}

static inline u64 hist_octave_key(u32 row, unsigned int sketch, unsigned int bucket)
{
	return (u64)row << 32 | sketch << 16 | bucket / HIST_SUBBUCKETS;
}

u64 hist_tally_bytes(const struct hist_layout *layout);
struct hist_tally *hist_tally_create(const struct hist_layout *layout);
void hist_tally_destroy(struct hist_tally *tally);
u64 hist_tally_lost(const struct hist_tally *tally, enum hist_loss loss);
u64 hist_tally_hits(const struct hist_tally *tally, const struct hist_layout *layout);

#endif /* _HIST_TALLY_H */
