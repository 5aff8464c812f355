// SPDX-License-Identifier: GPL-2.0
/* The tracing core's clocks, by name. It does not export its table. */
#include <linux/ktime.h>
#include <linux/string.h>
#include <linux/timex.h>
#include <linux/trace_clock.h>

#include "../../core/env.h"
#include "../common/clock.h"

static u64 counter_clock(void)
{
	static atomic64_t counter;

	return atomic64_inc_return(&counter);
}

#ifdef CONFIG_X86_TSC
static u64 tsc_clock(void)
{
	return rdtsc_ordered();
}
#endif

static const struct {
	const char *name;
	hist_clock_t read;
	bool in_ns;
} clocks[] = {
	{ "global", hist_global_clock, true },
	{ "local", trace_clock_local, true },
	{ "counter", counter_clock },
	{ "uptime", trace_clock_jiffies },
	{ "perf", trace_clock, true },
	{ "mono", hist_global_clock, true },
	{ "mono_raw", ktime_get_raw_fast_ns, true },
	{ "boot", ktime_get_boot_fast_ns, true },
	{ "tai", ktime_get_tai_fast_ns, true },
#ifdef CONFIG_X86_TSC
	{ "x86-tsc", tsc_clock },
#endif
};

hist_clock_t hist_clock_find(const char *name, bool *in_ns)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(clocks); i++) {
		if (!strcmp(clocks[i].name, name)) {
			*in_ns = clocks[i].in_ns;
			return clocks[i].read;
		}
	}
	return NULL;
}

/* No export changes the clock of a trace buffer, and the histograms do not depend on it. */
void hist_instance_set_clock(struct hist_instance *instance, const char *name)
{
}
