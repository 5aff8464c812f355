/* SPDX-License-Identifier: GPL-2.0 */
/* How the kernels differ in the way in which a CPU quota stops tasks. */
#ifndef _HIST_COMPAT_SCHEDULER_H
#define _HIST_COMPAT_SCHEDULER_H

#include <linux/sched.h>
#include <linux/version.h>

/* From 6.18 on, a throttled group stays queued, and each task stops on its way to user mode. */
#define HIST_THROTTLES_TASKS (LINUX_VERSION_CODE >= KERNEL_VERSION(6, 18, 0))

static inline bool hist_task_is_throttled(const struct task_struct *task)
{
#if HIST_THROTTLES_TASKS
	return READ_ONCE(task->throttled);
#else
	return false;
#endif
}

#endif /* _HIST_COMPAT_SCHEDULER_H */
