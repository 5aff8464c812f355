/* SPDX-License-Identifier: GPL-2.0 */
/* The clock that triggers use unless they name another. */
#ifndef _HIST_CLOCK_H
#define _HIST_CLOCK_H

#include <linux/ktime.h>
#include <linux/preempt.h>
#include <linux/types.h>

/*
 * It counts nanoseconds, agrees on all CPUs, and needs preemption off. A module cannot tell whether
 * the CPUs' own clocks agree, and trace_clock_global() makes all CPUs share a lock. The monotonic
 * clock agrees across CPUs without one, so there it serves as global.
 */
#ifdef MODULE
#define hist_global_clock ktime_get_mono_fast_ns
#else
u64 hist_global_clock(void);
#endif

static __always_inline u64 hist_time_now(void)
{
	guard(preempt_notrace)();
	return hist_global_clock();
}

#endif /* _HIST_CLOCK_H */
