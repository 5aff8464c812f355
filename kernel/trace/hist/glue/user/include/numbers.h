/* SPDX-License-Identifier: GPL-2.0 */
/* Limits, bits and arithmetic. */
#ifndef _HIST_USER_NUMBERS_H
#define _HIST_USER_NUMBERS_H

#include <endian.h>

#include "compiler.h"

#define U8_MAX		UINT8_MAX
#define U16_MAX		UINT16_MAX
#define U32_MAX		UINT32_MAX
#define U64_MAX		ULLONG_MAX
#define S32_MAX		INT32_MAX
#define S64_MAX		LLONG_MAX
#define S64_MIN		LLONG_MIN

#define SZ_1K		(1 << 10)
#define SZ_4K		(4 * SZ_1K)
#define SZ_32K		(32 * SZ_1K)
#define SZ_64K		(64 * SZ_1K)
#define SZ_256K		(256 * SZ_1K)
#define SZ_1M		(1 << 20)
#define SZ_2M		(2 * SZ_1M)
#define SZ_4M		(4 * SZ_1M)
#define SZ_32M		(32 * SZ_1M)
#define SZ_64M		(64 * SZ_1M)
#define SZ_512M		(512 * SZ_1M)
#define SZ_4G		(1ULL << 32)

#define NSEC_PER_USEC	1000L
#define NSEC_PER_SEC	1000000000LL

#define BITS_PER_BYTE		CHAR_BIT
#define BITS_PER_LONG		(__SIZEOF_LONG__ * BITS_PER_BYTE)
#define BITS_TO_LONGS(bits)	DIV_ROUND_UP(bits, BITS_PER_LONG)
#define BIT(number)		(1UL << (number))
#define BIT_ULL(number)		(1ULL << (number))
#define GENMASK(high, low)	((2UL << (high)) - BIT(low))
#define GENMASK_ULL(high, low)	((2ULL << (high)) - BIT_ULL(low))

#define DIV_ROUND_UP(n, unit)	(((n) + (unit) - 1) / (unit))
#define ALIGN(n, unit)		(((n) + (unit) - 1) & -(typeof(n))(unit))
#define round_down(n, unit)	((n) & -(typeof(n))(unit))

/* Each use has variables of its own, so that these can be nested. */
#define __choose(a, b, relation, one, other) ({	\
	typeof((a) + 0) one = (a);		\
	typeof((b) + 0) other = (b);		\
						\
	one relation other ? one : other;	\
})
#define __choose_as(a, b, relation, id)	__choose(a, b, relation, one##id, other##id)
#define __choose_once(...)		__choose_as(__VA_ARGS__)

#define min(a, b)			__choose_once(a, b, <, __COUNTER__)
#define max(a, b)			__choose_once(a, b, >, __COUNTER__)
#define min_t(type, a, b)		((type)min((type)(a), (type)(b)))
#define max_t(type, a, b)		((type)max((type)(a), (type)(b)))
#define clamp(n, low, high)		min(max(n, low), high)
#define clamp_t(type, n, low, high)	min_t(type, max_t(type, n, low), high)

#define swap(a, b) ({			\
	typeof(a) *one = &(a);		\
	typeof(a) *other = &(b);	\
	typeof(a) kept = *one;		\
					\
	*one = *other;			\
	*other = kept;			\
})

#define __unaligned(at) ((struct { typeof(*(at)) value; } __with(__packed__) *)(at))->value

#define get_unaligned(at)		(__unaligned(at))
#define get_unaligned_le64(at)		le64toh(__unaligned((const u64 *)(at)))
#define put_unaligned_le64(number, at)	(__unaligned((u64 *)(at)) = htole64(number))

static inline u64 rol64(u64 word, unsigned int shift)
{
	return word << (shift & 63) | word >> (-shift & 63);
}

static inline unsigned int fls64(u64 word)
{
	return word ? 64 - __builtin_clzll(word) : 0;
}

static inline bool is_power_of_2(u64 n)
{
	return n && !(n & (n - 1));
}

static inline unsigned long roundup_pow_of_two(unsigned long n)
{
	return BIT(fls64(n - 1));
}

static inline unsigned long rounddown_pow_of_two(unsigned long n)
{
	return BIT(fls64(n) - 1);
}

static inline bool test_bit(unsigned long number, const unsigned long *bits)
{
	return bits[number / BITS_PER_LONG] & BIT(number % BITS_PER_LONG);
}

static inline void __set_bit(unsigned long number, unsigned long *bits)
{
	bits[number / BITS_PER_LONG] |= BIT(number % BITS_PER_LONG);
}

/* Multiplies by 2^32 over the golden ratio, which spreads neighbours widely. */
static inline u32 hash_32(u32 value, unsigned int bits)
{
	return value * 0x9e3779b9U >> (32 - bits);
}

/* These two give SIZE_MAX, which no allocator grants, where the true size does not fit. */
static inline size_t array_size(size_t count, size_t size)
{
	return __builtin_mul_overflow(count, size, &size) ? SIZE_MAX : size;
}

static inline size_t size_add(size_t a, size_t b)
{
	return __builtin_add_overflow(a, b, &a) ? SIZE_MAX : a;
}

#define struct_size(whole, member, count) \
	size_add(sizeof(*(whole)), array_size(count, sizeof(*(whole)->member)))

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
#ifdef __SIZEOF_INT128__
	return (__uint128_t)a * b / divisor;
#else
	u64 whole = a / divisor, part = a % divisor, quotient = 0, rest = 0;

	/* Long multiplication, with the product kept as a quotient and a rest. */
	for (u64 bit = BIT_ULL(63); bit; bit >>= 1) {
		bool carry = rest >= divisor - rest;

		quotient = 2 * quotient + carry;
		rest = 2 * rest - carry * divisor;
		if (b & bit) {
			carry = rest >= divisor - part;
			quotient += whole + carry;
			rest += part - carry * divisor;
		}
	}
	return quotient;
#endif
}

#endif /* _HIST_USER_NUMBERS_H */
