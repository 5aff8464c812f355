/* SPDX-License-Identifier: GPL-2.0 */
/* Seeded numbers, the same on every machine. */
#ifndef TEST_RANDOM_H
#define TEST_RANDOM_H

#include <stdlib.h>

#include "result/cell.h"

static inline uint64_t random_bits(void)
{
	uint64_t high = (uint32_t)mrand48();

	return high << 32 | (uint32_t)mrand48();
}

static inline unsigned int random_below(unsigned int end)
{
	return lrand48() % end;
}

/* Each number of digits is as likely as any other. */
static inline uint64_t random_magnitude(void)
{
	uint64_t bits = random_bits();

	return bits >> random_below(64);
}

#endif /* TEST_RANDOM_H */
