/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the fair scheduler tells the hist engine about CPU quotas, for which there
 * is no tracepoint. The caller holds the run queue's lock.
 */
#ifndef _HIST_SCHED_HOOK_H
#define _HIST_SCHED_HOOK_H

struct cfs_rq;
struct task_struct;

#if defined(CONFIG_HIST_SYNTHTRACE) && defined(CONFIG_CFS_BANDWIDTH)
void hist_queue_unthrottled(struct cfs_rq *cfs_rq);
void hist_task_regrouped(struct task_struct *task);
#else
static inline void hist_queue_unthrottled(struct cfs_rq *cfs_rq) { }
static inline void hist_task_regrouped(struct task_struct *task) { }
#endif

#endif /* _HIST_SCHED_HOOK_H */
