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

static __always_inline u64 add(union cell *cell, u64 value, bool shared)
{
	return shared ? atomic64_add_return_relaxed(value, &cell->shared) :
			local64_add_return(value, &cell->own);
}

static __always_inline void lift(union cell *cell, u64 value, bool shared)
{
	s64 old = shared ? atomic64_read(&cell->shared) : local64_read(&cell->own);

	while (unlikely(value > (u64)old) &&
	       !(shared ? atomic64_try_cmpxchg_relaxed(&cell->shared, &old, value) :
			  local64_try_cmpxchg(&cell->own, &old, value)))
		;
}

/* Negative values have a sum of their own, so that a carry is rare. */
static __always_inline void add_wide(union cell *cell, u64 value, bool is_signed, bool shared)
{
	if (is_signed && (s64)value < 0) {
		value = -value;
		cell += 2;
	}
	if (unlikely(add(cell, value, shared) < value))
		add(cell + 1, 1, shared);
}

static __always_inline void update(union cell *cells, const struct hist_aggregate_inputs *inputs,
				   const u64 *regs, bool shared)
{
	const struct hist_layout *layout = inputs->layout;

	for (size_t i = layout->nr_sketches; i < inputs->count; i++) {
		const struct hist_aggregate *aggregate = &layout->aggregates[i];
		u64 value = regs[inputs->from[i]];

		if (aggregate->kind == HIST_EXTREME)
			lift(cells + aggregate->cell, value ^ aggregate->flip, shared);
		else if (aggregate->kind == HIST_SUM)
			add(cells + aggregate->cell, value, shared);
		else
			add_wide(cells + aggregate->cell, value, aggregate->is_signed, shared);
	}
	/* A reader that sees the count sees an extreme. Pairs with copy.c:merge(). */
	smp_wmb();
	add(cells, 1, shared);
}

/* Counts in all of the sketches, or in none. */
static noinline bool count_in_sketches(struct hist_tally *tally,
				       const struct hist_aggregate_inputs *inputs, u32 row,
				       const u64 *regs)
{
	atomic64_t *counters[HIST_MAX_VALUES] __uninitialized;
	const struct hist_layout *layout = inputs->layout;
	size_t i;

	for (i = 0; i < layout->nr_sketches; i++) {
		unsigned int bucket = hist_loglin_bucket(regs[inputs->from[i]],
							 layout->aggregates[i].is_signed);

		counters[i] = hist_sketch_counter(&tally->sketches[i], row, bucket);
		if (unlikely(!counters[i]))
			return false;
	}
	while (i--)
		atomic64_inc(counters[i]);
	return true;
}

static noinline void count_in_cells(struct hist_tally *tally,
				    const struct hist_aggregate_inputs *inputs, u32 row,
				    const u64 *regs)
{
	local64_t *shard = hist_shard_of(tally, smp_processor_id(), row);
	s64 owner = local64_read(shard);

	if (unlikely(!owner))
		owner = local64_cmpxchg(shard, 0, row) ?: row;
	if (owner == row)
		update((union cell *)shard + 1, inputs, regs, false);
	else
		update((union cell *)hist_shared_cells(tally, inputs->layout, row), inputs, regs,
		       true);
}

/**
 * hist_count_slowly - count an event in a row
 * @tally: has the row
 * @inputs: what to add
 * @row: its number
 * @regs: the event's registers
 *
 * An event for which a sketch has no room is dropped.
 *
 * Context: any, with preemption off.
 */
void hist_count_slowly(struct hist_tally *tally, const struct hist_aggregate_inputs *inputs,
		       u32 row, const u64 *regs)
{
	if (!inputs->layout->nr_sketches || count_in_sketches(tally, inputs, row, regs))
		count_in_cells(tally, inputs, row, regs);
	else
		hist_lose(tally, HIST_DROPPED, 1);
}

/**
 * hist_count_anywhere - count an event in its row, or else in the row of :other
 * @tally: of a histogram with :other
 * @inputs: what to add
 * @row: the number of the event's row, or 0 if the table had no room for it
 * @regs: the event's registers
 *
 * Context: any, with preemption off.
 * Return: the row in which the event is counted. It is 0, and the event is dropped, only
 * once the row of :other has closed thousands of counters, each after 2^31 events.
 */
u32 hist_count_anywhere(struct hist_tally *tally, const struct hist_aggregate_inputs *inputs,
			u32 row, const u64 *regs)
{
	const struct hist_layout *layout = inputs->layout;

	if (likely(row && (!layout->nr_sketches || count_in_sketches(tally, inputs, row, regs)))) {
		count_in_cells(tally, inputs, row, regs);
		return row;
	}
	if (unlikely(!count_in_sketches(tally, inputs, layout->other, regs))) {
		hist_lose(tally, HIST_DROPPED, 1);
		return 0;
	}
	update((union cell *)hist_shared_cells(tally, layout, layout->other), inputs, regs, true);
	return layout->other;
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
