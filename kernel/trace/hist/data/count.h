/* SPDX-License-Identifier: GPL-2.0 */
/* Counts one event in a row. This runs for every event; tally.h describes the counters. */
#ifndef _HIST_COUNT_H
#define _HIST_COUNT_H

#include "tally.h"

/**
 * struct hist_aggregate_inputs - where an event has the values for a row's aggregates
 * @layout: the histogram's layout, which lists the aggregates
 * @has_values: whether there are any
 * @only_sums: whether all aggregates are of kind %HIST_SUM
 * @is_summary: whether there is one sketch, whose value is also that of the first sum and of the
 *	first extreme, and there is no mean. This is the usual way to describe a latency.
 * @has_more: whether there are more than two sums and extremes in all
 * @sums: how many are of kind %HIST_SUM. They have the cells after the row's count.
 * @extremes: how many are of kind %HIST_EXTREME. They have the cells after those.
 * @wide_sums: how many are of kind %HIST_WIDE_SUM
 * @from: for each aggregate but the sketches, the register that holds its value
 * @flips: the flip of each of the extremes
 * @sketched: for each sketch, the register that holds its value
 */
struct hist_aggregate_inputs {
	const struct hist_layout *layout;
	bool has_values, only_sums, is_summary, has_more;
	size_t sums, extremes, wide_sums;
	u16 from[HIST_MAX_VALUES];
	u64 flips[HIST_MAX_VALUES];
	u16 sketched[HIST_MAX_VALUES];
};

u32 hist_count_slowly(struct hist_tally *tally, const struct hist_aggregate_inputs *inputs,
		      u32 row, const u64 *regs);
bool hist_count_statistics(struct hist_tally *tally, const struct hist_aggregate_inputs *inputs,
			   u32 row, const u64 *regs, local64_t *shard);
void hist_count_cells(struct hist_tally *tally, const struct hist_layout *layout, u32 row,
		      const u64 *cells);

/*
 * Adds the event to @row in the common cases. Returns false, with nothing counted, if it needs
 * hist_count_slowly(). Preemption must be off.
 */
static __always_inline bool hist_count_quickly(struct hist_tally *tally,
					       const struct hist_aggregate_inputs *inputs, u32 row,
					       const u64 *regs)
{
	local64_t *shard = hist_shard_of(tally, smp_processor_id(), row);
	atomic64_t *shared;

	if (likely(local64_read(shard) == row)) {
		if (inputs->has_values) {
			size_t i = inputs->sums;

			if (!inputs->only_sums)
				return hist_count_statistics(tally, inputs, row, regs, shard);
			do {
				local64_add(regs[inputs->from[i - 1]], shard + 1 + i);
			} while (--i);
		}
		local64_inc(shard + 1);
		return true;
	}
	shared = hist_shared_cells(tally, inputs->layout, row);
	if (!inputs->only_sums || !hist_is_in_lap(shared))
		return false;
	for (size_t i = inputs->sums; i; i--)
		atomic64_add(regs[inputs->from[i - 1]], shared + i);
	atomic64_inc(shared);
	return true;
}

static __always_inline void hist_lift_own(local64_t *cell, u64 value)
{
	s64 old = local64_read(cell);

	while (unlikely(value > (u64)old) && !local64_try_cmpxchg(cell, &old, value))
		;
}

/*
 * Does the same if @inputs are a summary, and the row owns this CPU's @shard. @value is the one
 * that is summarized, and is not negative.
 */
static __always_inline bool hist_count_summary(struct hist_tally *tally,
					       const struct hist_aggregate_inputs *inputs, u32 row,
					       const u64 *regs, local64_t *shard, u64 value)
{
	local64_t *cells = shard + 2;

	if (!hist_sketch_count_at_home(tally->sketches, row, hist_loglin_bucket(value, false)))
		return false;
	local64_add(value, cells);
	if (likely(!inputs->has_more)) {
		hist_lift_own(cells + 1, value ^ inputs->flips[0]);
	} else {
		size_t sums = inputs->sums;

		hist_lift_own(cells + sums, value ^ inputs->flips[0]);
		for (size_t i = 1; i < sums; i++)
			local64_add(regs[inputs->from[i]], cells + i);
		for (size_t i = 1; i < inputs->extremes; i++)
			hist_lift_own(cells + sums + i,
				      regs[inputs->from[sums + i]] ^ inputs->flips[i]);
	}
	/* A reader that sees the count sees an extreme. Pairs with copy.c:merge(). */
	smp_wmb();
	local64_inc(shard + 1);
	return true;
}

#endif /* _HIST_COUNT_H */
