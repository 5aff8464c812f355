/* SPDX-License-Identifier: GPL-2.0 */
/* Arithmetic on 64-bit words that may hold signed or unsigned numbers. */
#ifndef _HIST_DIVIDE_H
#define _HIST_DIVIDE_H

#include <linux/limits.h>
#include <linux/math64.h>
#include <linux/time64.h>

/* Divides, and rounds towards zero. As on stock Linux, a division by zero gives all ones. */
static inline u64 hist_divide(u64 dividend, u64 divisor, bool signed_dividend, bool signed_divisor)
{
	bool below = signed_dividend && (s64)dividend < 0;
	bool by_below = signed_divisor && (s64)divisor < 0;
	u64 quotient;

	if (!divisor)
		return U64_MAX;
	quotient = div64_u64(below ? -dividend : dividend, by_below ? -divisor : divisor);
	return below != by_below ? -quotient : quotient;
}

/* Returns -1, 0 or 1, as @a is less than, equal to or greater than @b. */
static inline int hist_compare(u64 a, u64 b, bool is_signed)
{
	if (a == b)
		return 0;
	return (is_signed ? (s64)a < (s64)b : a < b) ? -1 : 1;
}

/* Rounds a time in nanoseconds to the nearest microsecond, as .usecs does. */
static __always_inline u64 hist_to_usecs(u64 nsecs)
{
	return div_u64(nsecs + NSEC_PER_USEC / 2, NSEC_PER_USEC);
}

#endif /* _HIST_DIVIDE_H */
