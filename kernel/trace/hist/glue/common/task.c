// SPDX-License-Identifier: GPL-2.0
/* What the running task and CPU add to an event. */
#include <linux/cgroup.h>
#include <linux/percpu.h>
#include <linux/sched.h>

#include "../../core/env.h"

static_assert(HIST_COMM_SIZE == TASK_COMM_LEN);

static DEFINE_PER_CPU(u32, stamps);

/**
 * hist_next_stamp - tell an event from all others near it in time
 *
 * Return: a number that is not 0.
 */
u32 hist_next_stamp(void)
{
	u32 stamp;

	do {
		stamp = this_cpu_add_return(stamps, nr_cpu_ids) + raw_smp_processor_id();
	} while (unlikely(!stamp));
	return stamp;
}

const char *hist_task_comm(void)
{
	return current->comm;
}

u64 hist_task_tgid(void)
{
	return current->tgid;
}

u64 hist_task_cgroup(void)
{
#ifdef CONFIG_CGROUPS
	/* Preemption is off, which holds up the grace period that frees a css_set. */
	return cgroup_id(task_dfl_cgroup(current));
#else
	return 0;
#endif
}
