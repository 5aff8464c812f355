/* SPDX-License-Identifier: GPL-2.0 */
/* Counts one event in a row. This runs for every event; tally.h describes the counters. */
#ifndef _HIST_COUNT_H
#define _HIST_COUNT_H

#include "tally.h"

/**
 * struct hist_aggregate_inputs - where an event has the values for a row's aggregates
 * @layout: the histogram's layout, which lists the aggregates
 * @only_sums: whether all aggregates are of kind %HIST_SUM. Aggregate i then has cell i + 1,
 *	after the row's count.
 * @count: the number of aggregates
 * @from: for each aggregate, the register that holds its value
 */
struct hist_aggregate_inputs {
	const struct hist_layout *layout;
	bool only_sums;
	u32 count;
	u16 from[HIST_MAX_VALUES];
};

void hist_count_slowly(struct hist_tally *tally, const struct hist_aggregate_inputs *inputs,
		       u32 row, const u64 *regs);
void hist_count_cells(struct hist_tally *tally, const struct hist_layout *layout, u32 row,
		      const u64 *cells);
u32 hist_count_anywhere(struct hist_tally *tally, const struct hist_aggregate_inputs *inputs,
			u32 row, const u64 *regs);

/*
 * Adds the event to @row. The common case is handled inline: the histogram has only sums,
 * and the shard already has an owner, be it this row or another. Preemption must be off.
 */
static __always_inline void hist_count(struct hist_tally *tally,
				       const struct hist_aggregate_inputs *inputs, u32 row,
				       const u64 *regs)
{
	local64_t *shard = hist_shard_of(tally, smp_processor_id(), row);
	s64 owner = local64_read(shard);
	size_t i = inputs->count;

	if (unlikely(!owner || (i && !inputs->only_sums))) {
		hist_count_slowly(tally, inputs, row, regs);
	} else if (likely(owner == row)) {
		for (; i; i--)
			local64_add(regs[inputs->from[i - 1]], shard + 1 + i);
		local64_inc(shard + 1);
	} else {
		atomic64_t *shared = hist_shared_cells(tally, inputs->layout, row);

		for (; i; i--)
			atomic64_add(regs[inputs->from[i - 1]], shared + i);
		atomic64_inc(shared);
	}
}

#endif /* _HIST_COUNT_H */
