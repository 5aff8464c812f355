// SPDX-License-Identifier: GPL-2.0
/*
 * Counts an event where count.h has no short way. The same code serves a CPU's
 * own cells and the shared ones: @shared is a constant wherever it is inlined.
 */
#include "count.h"

union cell {
	local64_t own;
	atomic64_t shared;
};

static __always_inline void add(union cell *cell, u64 value, bool shared)
{
	if (shared)
		atomic64_add(value, &cell->shared);
	else
		local64_add(value, &cell->own);
}

static __always_inline u64 add_return(union cell *cell, u64 value, bool shared)
{
	return shared ? atomic64_add_return_relaxed(value, &cell->shared) :
			local64_add_return(value, &cell->own);
}

static __always_inline void lift(union cell *cell, u64 value, bool shared)
{
	s64 old;

	if (!shared) {
		hist_lift_own(&cell->own, value);
		return;
	}
	old = atomic64_read(&cell->shared);
	while (unlikely(value > (u64)old) &&
	       !atomic64_try_cmpxchg_relaxed(&cell->shared, &old, value))
		;
}

/* Negative values have a sum of their own, so that a carry is rare. */
static __always_inline void add_wide(union cell *cell, u64 value, bool is_signed, bool shared)
{
	if (is_signed && (s64)value < 0) {
		value = -value;
		cell += 2;
	}
	if (unlikely(add_return(cell, value, shared) < value))
		add(cell + 1, 1, shared);
}

static __always_inline void update(union cell *cells, const struct hist_aggregate_inputs *inputs,
				   const u64 *regs, bool wide, bool shared)
{
	const struct hist_layout *layout = inputs->layout;
	size_t sums = inputs->sums, i;

	for (i = sums; i; i--)
		add(cells + i, regs[inputs->from[i - 1]], shared);
	for (i = inputs->extremes; i; i--)
		lift(cells + sums + i, regs[inputs->from[sums + i - 1]] ^ inputs->flips[i - 1],
		     shared);
	for (i = wide ? inputs->wide_sums : 0; i; i--) {
		size_t index = layout->nr_aggregates - i;

		add_wide(cells + layout->aggregates[index].cell,
			 regs[inputs->from[index - layout->nr_sketches]],
			 layout->aggregates[index].is_signed, shared);
	}
	/* A reader that sees the count sees an extreme. Pairs with copy.c:merge(). */
	smp_wmb();
	add(cells, 1, shared);
}

static __always_inline unsigned int bucket_of(const struct hist_aggregate_inputs *inputs,
					      size_t sketch, const u64 *regs)
{
	u64 value = regs[inputs->sketched[sketch]];

	if (likely((s64)value >= 0))
		return hist_loglin_bucket(value, false);
	return hist_loglin_bucket(value, inputs->layout->aggregates[sketch].is_signed);
}

/* Counts in all of the sketches, or in none. */
static bool count_in_sketches(struct hist_tally *tally, const struct hist_aggregate_inputs *inputs,
			      u32 row, const u64 *regs)
{
	atomic64_t *counters[HIST_MAX_VALUES] __uninitialized;
	size_t i;

	for (i = 0; i < inputs->layout->nr_sketches; i++) {
		counters[i] = hist_sketch_counter(&tally->sketches[i], row,
						  bucket_of(inputs, i, regs));
		if (unlikely(!counters[i]))
			return false;
	}
	while (i--)
		atomic64_inc(counters[i]);
	return true;
}

/* Returns this CPU's cells for @row, or NULL if another row has them. */
static local64_t *claim_shard(struct hist_tally *tally, u32 row)
{
	local64_t *shard = hist_shard_of(tally, smp_processor_id(), row);
	s64 owner = local64_read(shard);

	if (unlikely(!owner))
		owner = local64_cmpxchg(shard, 0, row) ?: row;
	return owner == row ? shard + 1 : NULL;
}

/* A row is busy if it has done as many laps as there are to each shard. */
static local64_t *claim_shard_if_busy(struct hist_tally *tally, const struct hist_layout *layout,
				      u32 row)
{
	atomic64_t *shared = hist_shared_cells(tally, layout, row);
	u64 laps = (u64)atomic64_read(shared) / HIST_LAP;
	local64_t *own = NULL;

	if (local64_read(hist_shard_of(tally, smp_processor_id(), row)) == row ||
	    laps * (tally->shard_mask + 1) >= atomic64_read(&tally->laps))
		own = claim_shard(tally, row);
	if (!own && !hist_is_in_lap(shared))
		atomic64_inc(&tally->laps);
	return own;
}

/**
 * hist_count_slowly - count an event in its row, or else in the row of :other, or else drop it
 * @tally: has the row
 * @inputs: what to add
 * @row: the number of the event's row, or 0 if the table had no room for it
 * @regs: the event's registers
 *
 * An event also misses its row if a sketch has no room. It misses the row of :other only once
 * that has closed thousands of counters, each after 2^31 events.
 *
 * Context: any, with preemption off.
 * Return: the row whose trackers apply to the event, or 0.
 */
u32 hist_count_slowly(struct hist_tally *tally, const struct hist_aggregate_inputs *inputs,
		      u32 row, const u64 *regs)
{
	local64_t *own = NULL;

	if (likely(row && count_in_sketches(tally, inputs, row, regs))) {
		own = inputs->only_sums ? claim_shard_if_busy(tally, inputs->layout, row) :
					  claim_shard(tally, row);
	} else if (tally->other && count_in_sketches(tally, inputs, tally->other, regs)) {
		row = tally->other;
	} else {
		hist_lose(tally, HIST_DROPPED, 1);
		return tally->other ? 0 : row;
	}
	if (own)
		update((union cell *)own, inputs, regs, true, false);
	else
		update((union cell *)hist_shared_cells(tally, inputs->layout, row), inputs, regs,
		       true, true);
	return row;
}

/**
 * hist_count_statistics - count an event in a row that has at most one sketch, and no mean
 * @tally: has the row
 * @inputs: what to add
 * @row: its number
 * @regs: the event's registers
 * @shard: this CPU's shard, which the row owns
 *
 * Context: any, with preemption off.
 * Return: as hist_count_quickly().
 */
bool hist_count_statistics(struct hist_tally *tally, const struct hist_aggregate_inputs *inputs,
			   u32 row, const u64 *regs, local64_t *shard)
{
	unsigned int sketches = inputs->layout->nr_sketches;

	if (unlikely(sketches > 1 || inputs->wide_sums))
		return false;
	if (sketches &&
	    !hist_sketch_count_at_home(tally->sketches, row, bucket_of(inputs, 0, regs)))
		return false;
	update((union cell *)shard + 1, inputs, regs, false, false);
	return true;
}

/**
 * hist_count_cells - add the cells of many events to a row
 * @tally: has the row, and events may be using it
 * @layout: of its histogram
 * @row: its number
 * @cells: what to add. The events are already in the sketches.
 */
void hist_count_cells(struct hist_tally *tally, const struct hist_layout *layout, u32 row,
		      const u64 *cells)
{
	union cell *sums = (union cell *)hist_shared_cells(tally, layout, row);

	for (size_t i = layout->nr_sketches; i < layout->nr_aggregates; i++) {
		const struct hist_aggregate *aggregate = &layout->aggregates[i];
		unsigned int at = aggregate->cell;

		if (aggregate->kind == HIST_EXTREME) {
			lift(sums + at, cells[at], true);
		} else if (aggregate->kind == HIST_SUM) {
			add(sums + at, cells[at], true);
		} else {
			for (; at < aggregate->cell + (2 << aggregate->is_signed); at += 2) {
				add_wide(sums + at, cells[at], false, true);
				add(sums + at + 1, cells[at + 1], true);
			}
		}
	}
	/* As in update(), a reader that sees the count sees an extreme. */
	smp_wmb();
	add(sums, cells[0], true);
}
