/* SPDX-License-Identifier: GPL-2.0 */
/* Counts one event in a row. This is the event's path; tally.h has the layout. */
#ifndef _HIST_COUNT_H
#define _HIST_COUNT_H

#include "tally.h"

/**
 * struct hist_aggregate_inputs - what an event adds to a row, beside one to its count
 * @layout: has the aggregates
 * @only_sums: they are all of kind %HIST_SUM, and so aggregate i has cell i + 1
 * @count: their number
 * @from: for each, the register of its value
 */
struct hist_aggregate_inputs {
	const struct hist_layout *layout;
	bool only_sums;
	u32 count;
	u16 from[HIST_MAX_VALUES];
};

void hist_count_slowly(struct hist_tally *tally, const struct hist_aggregate_inputs *inputs,
		       u32 row, const u64 *regs);

/* The short ways are for sums, in a shard that has its owner already. */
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
