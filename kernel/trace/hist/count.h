/* SPDX-License-Identifier: GPL-2.0 */
/* Counts one event in a row. This is the event's path; tally.h has the layout. */
#ifndef _HIST_COUNT_H
#define _HIST_COUNT_H

#include "tally.h"

/**
 * struct hist_meters - what an event adds to a row, beside one to its count
 * @layout: has the gauges
 * @only_sums: they are all of kind %HIST_SUM, and so gauge i has cell i + 1
 * @count: their number
 * @from: for each, the register of its value
 */
struct hist_meters {
	const struct hist_layout *layout;
	bool only_sums;
	u32 count;
	u16 from[HIST_MAX_VALUES];
};

bool hist_count_gauges(struct hist_tally *tally, const struct hist_meters *meters, u32 row,
		       const u64 *frame);

/* Gives this CPU's cells of the row, or NULL if another row has that part. */
static __always_inline local64_t *hist_own_cells(const struct hist_tally *tally, u32 row)
{
	local64_t *part = hist_part_of(tally, smp_processor_id(), row);
	s64 owner = local64_read(part);

	if (unlikely(!owner))
		owner = local64_cmpxchg(part, 0, row) ?: row;
	return likely(owner == row) ? part + 1 : NULL;
}

static __always_inline atomic64_t *hist_shared_cells(const struct hist_tally *tally,
						     const struct hist_layout *layout, u32 row)
{
	return (atomic64_t *)hist_table_row(&tally->table, row) + layout->cells_at;
}

/* Gives false if the event is not counted, because a sketch has no room for it. */
static __always_inline bool hist_count(struct hist_tally *tally, const struct hist_meters *meters,
				       u32 row, const u64 *frame)
{
	atomic64_t *shared;
	local64_t *own;

	if (!meters->only_sums)
		return hist_count_gauges(tally, meters, row, frame);
	own = hist_own_cells(tally, row);
	if (likely(own)) {
		for (size_t i = meters->count; i; i--)
			local64_add(frame[meters->from[i - 1]], own + i);
		local64_inc(own);
		return true;
	}
	shared = hist_shared_cells(tally, meters->layout, row);
	for (size_t i = meters->count; i; i--)
		atomic64_add(frame[meters->from[i - 1]], shared + i);
	atomic64_inc(shared);
	return true;
}

#endif /* _HIST_COUNT_H */
