// SPDX-License-Identifier: GPL-2.0
/* The tracing core's clocks, by name. */
#include <linux/sched/clock.h>
#include <linux/trace_clock.h>

#include "../common/clock.h"
#include "glue.h"

/* Where the CPUs agree anyway, the global clock needs no lock. Both count from the same zero. */
u64 hist_global_clock(void)
{
#ifdef CONFIG_HAVE_UNSTABLE_SCHED_CLOCK
	if (!sched_clock_stable())
		return trace_clock_global();
	/* This is local_clock(), less a second test of the same. */
	return sched_clock_noinstr() + __sched_clock_offset;
#else
	return local_clock_noinstr();
#endif
}

hist_clock_t hist_clock_find(const char *name, bool *in_ns)
{
	hist_clock_t clock = tracing_find_clock(name, in_ns);

	return clock == trace_clock_global ? hist_global_clock : clock;
}

void hist_instance_set_clock(struct hist_instance *instance, const char *name)
{
	/* It fails only for an unknown name, and hist_clock_find() knew this one. */
	tracing_set_clock(hist_array_of(instance), name);
}
