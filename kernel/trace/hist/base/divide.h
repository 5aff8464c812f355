/* SPDX-License-Identifier: GPL-2.0 */
/* Division, for the binder's constants and for events alike. */
#ifndef _HIST_DIVIDE_H
#define _HIST_DIVIDE_H

#include <linux/limits.h>
#include <linux/math64.h>

/* Rounds towards zero. As on stock, to divide by zero gives all ones. */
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

#endif /* _HIST_DIVIDE_H */
