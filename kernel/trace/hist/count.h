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

void hist_count_slowly(struct hist_tally *tally, const struct hist_meters *meters, u32 row,
		       const u64 *frame);

/* The short way is for sums, in a part that the row has already. */
static __always_inline void hist_count(struct hist_tally *tally, const struct hist_meters *meters,
				       u32 row, const u64 *frame)
{
	local64_t *part = hist_part_of(tally, smp_processor_id(), row);

	if (unlikely(local64_read(part) != row))
		goto slowly;
	if (meters->count) {
		size_t i = meters->count;

		if (!meters->only_sums)
			goto slowly;
		do {
			local64_add(frame[meters->from[i - 1]], part + 1 + i);
		} while (--i);
	}
	local64_inc(part + 1);
	return;
slowly:
	hist_count_slowly(tally, meters, row, frame);
}

#endif /* _HIST_COUNT_H */
