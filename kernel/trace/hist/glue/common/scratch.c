// SPDX-License-Identifier: GPL-2.0
/* Allocates the scratch space. */
#include <linux/slab.h>
#include <linux/topology.h>

#include "../../core/env.h"
#include "scratch.h"

DEFINE_PER_CPU(struct hist_scratch, hist_scratch);

/**
 * hist_scratch_allocate - give each CPU its scratch space, unless it has it
 *
 * The space comes with the first histogram, and stays.
 *
 * Context: holds the lock of commands.
 * Return: 0 or -ENOMEM.
 */
int hist_scratch_allocate(void)
{
	static bool ready;
	unsigned int cpu;

	if (ready)
		return 0;
	for_each_possible_cpu(cpu) {
		struct hist_scratch *scratch = per_cpu_ptr(&hist_scratch, cpu);

		if (scratch->end)
			continue;
		scratch->top = kvzalloc_node(HIST_SCRATCH_BYTES, GFP_KERNEL, cpu_to_node(cpu));
		if (!scratch->top)
			return -ENOMEM;
		scratch->end = scratch->top + HIST_SCRATCH_BYTES;
	}
	/* Events have no barrier between their look at a file's flags and at this. */
	hist_sync();
	ready = true;
	return 0;
}

/**
 * hist_scratch_free - free the scratch space for good, as when the module is unloaded
 *
 * Context: no event runs any more.
 */
void hist_scratch_free(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		kvfree(per_cpu(hist_scratch, cpu).top);
}
