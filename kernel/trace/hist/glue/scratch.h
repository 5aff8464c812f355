/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Each CPU has a stack of scratch space, for records and frames. It needs
 * preemption off and no more: an interrupt gives back all that it takes before
 * the code below it goes on.
 */
#ifndef _HIST_SCRATCH_H
#define _HIST_SCRATCH_H

#include <linux/percpu.h>

struct hist_scratch {
	void *top, *end;
};

DECLARE_PER_CPU(struct hist_scratch, hist_scratch);

static __always_inline void *hist_scratch_top(void)
{
	return raw_cpu_read(hist_scratch.top);
}

/* Takes all from the top up to @end, a multiple of eight. Gives false if there is no room. */
static __always_inline bool hist_scratch_take(void *end)
{
	if (unlikely(end > raw_cpu_read(hist_scratch.end)))
		return false;
	raw_cpu_write(hist_scratch.top, end);
	/* The space is ours before we write to it. */
	barrier();
	return true;
}

/* Gives back @start, and all that was taken after it. */
static __always_inline void hist_scratch_return(void *start)
{
	barrier();
	raw_cpu_write(hist_scratch.top, start);
}

#endif /* _HIST_SCRATCH_H */
