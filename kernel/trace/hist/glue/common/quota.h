/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the recorder needs to know of CPU quotas. Linux has no tracepoint for them, so each home
 * defines these functions in its own way, and reports to the hist_note_*() of recorder.h.
 *
 * A group of the scheduler is known here by its cgroup state, which is its first member.
 */
#ifndef _HIST_QUOTA_H
#define _HIST_QUOTA_H

#include <linux/cgroup.h>
#include <linux/sched.h>

#include "../../waits/stay.h"

#ifdef CONFIG_CFS_BANDWIDTH

/* These two start and stop the reports. They sleep, and the first returns 0 or -ENOMEM. */
int hist_quotas_watch(void);
void hist_quotas_unwatch(void);

/* The rest needs interrupts off. This is false if a throttling may have gone unreported. */
bool hist_quotas_are_heard(void);

/* Returns when the throttling of @group on @cpu began, or 0 if it is not throttled there. */
u64 hist_throttled_since(unsigned int cpu, struct cgroup_subsys_state *group);

/* How throttling holds a waiting task from now on, and how it did when the task left its CPU */
enum hist_hold hist_quota_hold(const struct task_struct *task);
enum hist_hold hist_quota_first_hold(const struct task_struct *task);

static inline struct cgroup_subsys_state *hist_sched_group(const struct task_struct *task)
{
	return (struct cgroup_subsys_state *)READ_ONCE(task->sched_task_group);
}

#else

static inline int hist_quotas_watch(void) { return 0; }
static inline void hist_quotas_unwatch(void) { }
static inline bool hist_quotas_are_heard(void) { return true; }
static inline u64 hist_throttled_since(unsigned int cpu, const void *group) { return 0; }
static inline enum hist_hold hist_quota_hold(const void *task) { return HIST_NOT_HELD; }
static inline enum hist_hold hist_quota_first_hold(const void *task) { return HIST_NOT_HELD; }
static inline struct cgroup_subsys_state *hist_sched_group(const void *task) { return NULL; }

#endif /* CONFIG_CFS_BANDWIDTH */

#endif /* _HIST_QUOTA_H */
