/* SPDX-License-Identifier: GPL-2.0 */
/* The sets that a filter writes as CPUS{0-3,8}. Each is a bitmap of hist_nr_cpus() bits. */
#ifndef _HIST_FILTER_CPUS_H
#define _HIST_FILTER_CPUS_H

#include <linux/bitops.h>
#include <linux/cpumask.h>

#include "../base/event.h"

static inline bool hist_cpus_have(const unsigned long *cpus, u32 cpu)
{
	return cpu < hist_nr_cpus() && (cpus[cpu / BITS_PER_LONG] & BIT(cpu % BITS_PER_LONG));
}

bool hist_cpus_parse(unsigned long *cpus, const char *list);
int hist_cpus_sole(const unsigned long *cpus);
bool hist_cpus_equal(const unsigned long *cpus, const void *mask, size_t bytes);
bool hist_cpus_meet(const unsigned long *cpus, const void *mask, size_t bytes);

#endif /* _HIST_FILTER_CPUS_H */
