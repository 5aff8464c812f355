/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Scratch space holds the records of events that bypass the ring buffer, and the registers
 * of programs. Both can be too large for the kernel stack.
 *
 * Each CPU has its own space, and uses it as a stack. The caller keeps preemption off, and
 * needs no lock: an interrupt gives back all that it took before the code that it
 * interrupted goes on.
 */
#ifndef _HIST_SCRATCH_H
#define _HIST_SCRATCH_H

#include <linux/percpu.h>
#include <linux/sizes.h>

#include "../../base/event.h"

#define HIST_SCRATCH_BYTES SZ_32K

/* An event with the registers of its one program. It costs less here than on the stack. */
struct hist_scratch_frame {
	struct hist_event event;
	u64 regs[] __aligned(8);
};

/* The space from @top to @end is free. */
struct hist_scratch {
	void *top, *end;
};

DECLARE_PER_CPU(struct hist_scratch, hist_scratch);

int hist_scratch_allocate(void);
void hist_scratch_free(void);

static __always_inline void *hist_scratch_top(void)
{
	return raw_cpu_read(hist_scratch.top);
}

/*
 * Takes the @bytes that begin at @top, and frees all above them. Returns false if they do
 * not fit. @bytes must be a multiple of eight, and too small to wrap the address.
 */
static __always_inline bool hist_scratch_take(void *top, size_t bytes)
{
	if (unlikely(top + bytes > raw_cpu_read(hist_scratch.end)))
		return false;
	raw_cpu_write(hist_scratch.top, top + bytes);
	/* An interrupt must see that the space is taken before we write to it. */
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
