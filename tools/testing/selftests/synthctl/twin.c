// SPDX-License-Identifier: GPL-2.0
/* A function that has the name of one in caller.c. */
#include "twin.h"

static __attribute__((noipa)) void twin(void)
{
	asm volatile("");
}

void call_other_twin(long count)
{
	for (long i = 0; i < count; i++)
		twin();
}
