// SPDX-License-Identifier: GPL-2.0
/* Tells the recorder of CPU quotas, from the hooks in the fair scheduler and from its queues. */
#include <linux/mmu_context.h>

#include "../../../../sched/sched.h"
#include "../../sched_hook.h"
#include "../common/recorder.h"

static_assert(offsetof(struct task_group, css) == 0);

/**
 * hist_queue_unthrottled - record the throttling of a group that is about to be released
 * @cfs_rq: the group's queue on one CPU, whose throttled_clock is set
 *
 * The scheduler starts that clock when the queue is both throttled and not empty.
 */
void hist_queue_unthrottled(struct cfs_rq *cfs_rq)
{
	hist_note_throttling(cpu_of(rq_of(cfs_rq)), &cfs_rq->tg->css, cfs_rq->throttled_clock);
}

/**
 * hist_task_regrouped - record that a task is moved to another group
 * @task: whose entity still belongs to the old one
 */
void hist_task_regrouped(struct task_struct *task)
{
	hist_note_group_change(task, &task->se.cfs_rq->tg->css);
}

int hist_quotas_watch(void)
{
	return 0;
}

void hist_quotas_unwatch(void)
{
}

bool hist_quotas_are_heard(void)
{
	return true;
}

/* The caller holds the lock of that CPU's run queue. */
u64 hist_throttled_since(unsigned int cpu, struct cgroup_subsys_state *group)
{
	return css_tg(group)->cfs_rq[cpu]->throttled_clock;
}

enum hist_hold hist_quota_hold(const struct task_struct *task)
{
	return HIST_HELD_BY_ALL;
}

enum hist_hold hist_quota_first_hold(const struct task_struct *task)
{
	return HIST_HELD_BY_ALL;
}
