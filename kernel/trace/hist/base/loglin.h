/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The log-linear scale of .loglin keys and of quantiles. Each power of two has
 * sixteen equal steps, so the middle of a step is within 1/32 of all its values.
 * Numbers below 32 have a step each, and negative ones mirror the positive.
 */
#ifndef _HIST_LOGLIN_H
#define _HIST_LOGLIN_H

#include <linux/bitops.h>
#include <linux/limits.h>
#include <linux/minmax.h>
#include <linux/types.h>

#define HIST_STEP_BITS	4
#define HIST_STEPS	16

/* Steps are numbered in ascending order of their values. This one holds zero. */
#define HIST_STEP_ZERO	(64 * HIST_STEPS)

struct hist_range {
	u64 low, high;
};

static inline unsigned int hist_loglin_step(u64 value, bool is_signed)
{
	bool negative = is_signed && (s64)value < 0;
	u64 size = negative ? -value : value;
	unsigned int shift = fls64(size | HIST_STEPS) - HIST_STEP_BITS - 1;
	unsigned int distance = shift * HIST_STEPS + (size >> shift);

	return negative ? HIST_STEP_ZERO - distance : HIST_STEP_ZERO + distance;
}

/* Both ends belong to the step. */
static inline struct hist_range hist_loglin_range(unsigned int step)
{
	bool negative = step < HIST_STEP_ZERO;
	unsigned int distance = negative ? HIST_STEP_ZERO - step : step - HIST_STEP_ZERO;
	unsigned int shift = max(distance / HIST_STEPS, 1U) - 1;
	u64 near = (u64)(distance - shift * HIST_STEPS) << shift;
	u64 far = near + (1ULL << shift) - 1;

	if (negative)
		return (struct hist_range){ -min_t(u64, far, S64_MIN), -near };
	return (struct hist_range){ near, far };
}

#endif /* _HIST_LOGLIN_H */
