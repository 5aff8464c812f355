/* SPDX-License-Identifier: GPL-2.0 */
/* Single latencies, which synthctl itself only ever gets summed up by the kernel. */
#ifndef TEST_SAMPLE_H
#define TEST_SAMPLE_H

#include "result/result.h"

/* As in the kernel's .loglin, a power of two has 1 << LOGLIN_BITS buckets. */
#define LOGLIN_BITS 4

static inline void add_sample(const struct result *result, struct row *row, uint64_t ns)
{
	int shift = 63 - __builtin_clzll(ns | 1) - LOGLIN_BITS;
	uint64_t within = shift > 0 ? (1ULL << shift) - 1 : 0;
	struct row *one = row_new(result, NULL);

	one->count = 1;
	one->values[LATENCY_MIN] = cell_number(num_uint(ns));
	one->values[LATENCY_MAX] = cell_number(num_uint(ns));
	one->values[LATENCY_TOTAL] = cell_number(num_uint(ns));
	dist_add(&one->dists[0], num_uint(ns & ~within), num_uint(ns | within), 1);
	row_merge(result, row, one);
	row_free(result, one);
}

#endif /* TEST_SAMPLE_H */
