// SPDX-License-Identifier: GPL-2.0
/* Allocates the scratch space. */
#include <linux/sizes.h>
#include <linux/slab.h>

#include "glue.h"
#include "scratch.h"

#define SCRATCH_BYTES SZ_32K

DEFINE_PER_CPU(struct hist_scratch, hist_scratch);

/**
 * hist_scratch_allocate - give each CPU its scratch space, unless it has it
 *
 * The space comes with the first histogram, and stays.
 *
 * Context: holds event_mutex.
 * Return: 0 or -ENOMEM.
 */
int hist_scratch_allocate(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		struct hist_scratch *scratch = per_cpu_ptr(&hist_scratch, cpu);

		if (scratch->end)
			continue;
		scratch->top = kvzalloc_node(SCRATCH_BYTES, GFP_KERNEL, cpu_to_node(cpu));
		if (!scratch->top)
			return -ENOMEM;
		scratch->end = scratch->top + SCRATCH_BYTES;
	}
	return 0;
}
