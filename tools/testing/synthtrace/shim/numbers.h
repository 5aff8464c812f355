/* SPDX-License-Identifier: GPL-2.0 */
/* Limits, division and seeded random numbers */
#ifndef SHIM_NUMBERS_H
#define SHIM_NUMBERS_H

#define U16_MAX		UINT16_MAX
#define U32_MAX		UINT32_MAX
#define U64_MAX		UINT64_MAX
#define S64_MAX		INT64_MAX
#define S64_MIN		INT64_MIN

#define ALIGN(n, unit)			roundup(n, unit)
#define clamp_t(type, n, low, high)	min_t(type, max_t(type, n, low), high)

#define swap(a, b) ({			\
	typeof(a) *one = &(a);		\
	typeof(a) *other = &(b);	\
	typeof(a) kept = *one;		\
					\
	*one = *other;			\
	*other = kept;			\
})

static inline u64 div64_u64_rem(u64 dividend, u64 divisor, u64 *rest)
{
	*rest = dividend % divisor;
	return dividend / divisor;
}

static inline u64 div_u64_rem(u64 dividend, u32 divisor, u32 *rest)
{
	*rest = dividend % divisor;
	return dividend / divisor;
}

static inline u64 div64_u64(u64 dividend, u64 divisor)
{
	return dividend / divisor;
}

#define div_u64 div64_u64

static inline u64 mul_u64_u64_div_u64(u64 a, u64 b, u64 divisor)
{
	return (__uint128_t)a * b / divisor;
}

/* Follows srand48(), so that a test is the same on every run. */
static inline u64 get_random_u64(void)
{
	u64 high = (u32)mrand48();

	return high << 32 | (u32)mrand48();
}

#endif /* SHIM_NUMBERS_H */
