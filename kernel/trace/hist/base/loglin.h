/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The log-linear scale, which .loglin keys and quantiles use. Each power of two is divided
 * into sixteen equal buckets, so the middle of a bucket is within 1/32 of every value in it.
 * Each number below 32 has a bucket of its own. The buckets of negative numbers mirror those
 * of positive ones.
 */
#ifndef _HIST_LOGLIN_H
#define _HIST_LOGLIN_H

#include <linux/bitops.h>
#include <linux/limits.h>
#include <linux/minmax.h>
#include <linux/types.h>

#define HIST_SUBBUCKET_BITS	4
#define HIST_SUBBUCKETS	16

/* Buckets are numbered in ascending order of their values. This one holds zero. */
#define HIST_BUCKET_ZERO	(64 * HIST_SUBBUCKETS)
#define HIST_NR_BUCKETS		(2 * HIST_BUCKET_ZERO)

struct hist_range {
	u64 low, high;
};

static inline unsigned int hist_loglin_bucket(u64 value, bool is_signed)
{
	bool negative = is_signed && (s64)value < 0;
	u64 size = negative ? -value : value;
	unsigned int shift = fls64(size | HIST_SUBBUCKETS) - HIST_SUBBUCKET_BITS - 1;
	unsigned int distance = shift * HIST_SUBBUCKETS + (size >> shift);

	return negative ? HIST_BUCKET_ZERO - distance : HIST_BUCKET_ZERO + distance;
}

/* Returns the lowest and the highest value of @bucket. */
static inline struct hist_range hist_loglin_range(unsigned int bucket)
{
	bool negative = bucket < HIST_BUCKET_ZERO;
	unsigned int distance = negative ? HIST_BUCKET_ZERO - bucket : bucket - HIST_BUCKET_ZERO;
	unsigned int shift = max(distance / HIST_SUBBUCKETS, 1U) - 1;
	u64 near = (u64)(distance - shift * HIST_SUBBUCKETS) << shift;
	u64 far = near + (1ULL << shift) - 1;

	if (negative)
		return (struct hist_range){ -min_t(u64, far, S64_MIN), -near };
	return (struct hist_range){ near, far };
}

#endif /* _HIST_LOGLIN_H */
