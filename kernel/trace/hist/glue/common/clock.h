/* SPDX-License-Identifier: GPL-2.0 */
/* The clock that triggers use unless they name another. */
#ifndef _HIST_CLOCK_H
#define _HIST_CLOCK_H

#include <linux/preempt.h>
#include <linux/types.h>

/* Each home defines this. It counts nanoseconds, agrees on all CPUs, and needs preemption off. */
u64 hist_global_clock(void);

static __always_inline u64 hist_time_now(void)
{
	guard(preempt_notrace)();
	return hist_global_clock();
}

#endif /* _HIST_CLOCK_H */
