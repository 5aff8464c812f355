/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Each CPU has a stack of scratch space, for records and registers. It needs
 * preemption off and no more: an interrupt gives back all that it takes before
 * the code below it goes on.
 */
#ifndef _HIST_SCRATCH_H
#define _HIST_SCRATCH_H

#include <linux/percpu.h>
#include <linux/sizes.h>

#define HIST_SCRATCH_BYTES SZ_32K

struct hist_scratch {
	void *top, *end;
};

DECLARE_PER_CPU(struct hist_scratch, hist_scratch);

int hist_scratch_allocate(void);

static __always_inline void *hist_scratch_top(void)
{
	return raw_cpu_read(hist_scratch.top);
}

/*
 * Makes @bytes at @top the last that are taken; or gives false. They are a multiple
 * of eight, and too few to wrap the address.
 */
static __always_inline bool hist_scratch_take(void *top, size_t bytes)
{
	if (unlikely(top + bytes > raw_cpu_read(hist_scratch.end)))
		return false;
	raw_cpu_write(hist_scratch.top, top + bytes);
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
