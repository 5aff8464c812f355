/* SPDX-License-Identifier: GPL-2.0 */
/* Works out the values that a row shows from the counters that events update. */
#ifndef _HIST_STATISTIC_H
#define _HIST_STATISTIC_H

#include "../spec/spec.h"
#include "buckets.h"

void hist_merge_cells(const struct hist_layout *layout, u64 *sum, const u64 *cells);
u64 hist_statistic(const struct hist_spec *spec, const struct hist_buckets *buckets, u32 row,
		   const u64 *cells, unsigned int value);

#endif /* _HIST_STATISTIC_H */
