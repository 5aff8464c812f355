/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The calls that core.c makes to the group scheduler. Each is guarded by
 * PERF_GROUPS, so with the stock scheduler the compiler drops them, and with
 * this one it drops the code that they replace.
 */
#ifndef _KERNEL_EVENTS_GROUPS_HOOKS_H
#define _KERNEL_EVENTS_GROUPS_HOOKS_H

#include <linux/perf_event.h>

#define PERF_GROUPS	IS_ENABLED(CONFIG_PERF_GROUPS_SYNTHTRACE)

/* groups_glue.h */
void perf_groups_init_event(struct perf_event *event);
void perf_groups_init_pmu_ctx(struct perf_event_pmu_context *epc);
void perf_groups_add_leader(struct perf_event *event, struct perf_event_context *ctx);
void perf_groups_del_leader(struct perf_event *event);
void perf_groups_add_event(struct perf_event *event);
void perf_groups_del_event(struct perf_event *event);
void perf_groups_event_mapped(struct perf_event *event);
void perf_groups_event_toggled(struct perf_event *event, bool on);
void perf_groups_event_stopped(struct perf_event *event);
void perf_groups_inherit(struct perf_event *child, struct perf_event *parent);
bool perf_groups_install_aside(struct perf_event *event);
void perf_groups_sched_in(struct perf_event_pmu_context *epc, bool pinned);
void perf_groups_sched_out(struct perf_event_pmu_context *epc);
void perf_groups_task_switched(void);
void perf_groups_cgroup_switched(struct perf_cgroup *to);
bool perf_groups_rotate(struct perf_cpu_pmu_context *cpc);
void perf_groups_scheduler_tick(void);
struct perf_event *perf_groups_first_leader(struct rb_root *tree, int cpu, struct pmu *pmu);
struct perf_event *perf_groups_next_leader(struct perf_event *event);

/* groups_clock.h */
void perf_groups_start_clocks(struct perf_cpu_context *cpuctx, int cpu);
void perf_groups_stop_clocks(struct perf_cpu_context *cpuctx, int cpu);
u64 perf_groups_cgroup_time(struct perf_event *event);
u64 perf_groups_cgroup_time_now(struct perf_event *event, u64 now);

/* In these, @kind is the word "pinned" or "flexible". */
#ifdef CONFIG_PERF_GROUPS_SYNTHTRACE

#define perf_groups_tree(ctx, kind)	(&(ctx)->groups.kind)

/* Needs ctx->lock. */
#define perf_groups_for_each_on(event, ctx, kind, cpu, pmu)				\
	for (event = perf_groups_first_leader(perf_groups_tree(ctx, kind), cpu, pmu);	\
	     event; event = perf_groups_next_leader(event))

#define perf_groups_is_pinned(event)	((event)->attr.pinned)
#define perf_groups_is_flexible(event)	(!(event)->attr.pinned)

/* Needs only ctx->mutex, under which the trees change but the list does not. */
#define perf_groups_for_each(event, ctx, kind)						\
	list_for_each_entry_reverse(event, &(ctx)->event_list, event_entry)		\
		if (event->group_leader != event || !perf_groups_is_##kind(event)) {} else

#else

#define perf_groups_tree(ctx, kind)	(&(ctx)->kind##_groups.tree)
#define perf_groups_for_each_on(event, ctx, kind, cpu, pmu)				\
	perf_event_groups_for_cpu_pmu(event, &(ctx)->kind##_groups, cpu, pmu)
#define perf_groups_for_each(event, ctx, kind)						\
	perf_event_groups_for_each(event, &(ctx)->kind##_groups)

#endif

#endif /* _KERNEL_EVENTS_GROUPS_HOOKS_H */
