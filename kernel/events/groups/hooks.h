/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The calls that perf's core.c makes to the group scheduler. Each call is guarded
 * by PERF_GROUPS. With the stock scheduler the compiler drops the calls, and with
 * ours it drops the code that they replace, so the stock trees stay empty.
 *
 * Each function is described where it is defined, in the file named above it.
 */
#ifndef _KERNEL_EVENTS_GROUPS_HOOKS_H
#define _KERNEL_EVENTS_GROUPS_HOOKS_H

#include <linux/perf_event.h>

#define PERF_GROUPS	IS_ENABLED(CONFIG_PERF_GROUPS_SYNTHTRACE)

/* core_event.c */
void perf_groups_init_event(struct perf_event *event);
void perf_groups_init_pmu_ctx(struct perf_event_pmu_context *epc);
void perf_groups_init_unit(struct perf_cpu_pmu_context *cpc);
void perf_groups_add_leader(struct perf_event *event, struct perf_event_context *ctx);
void perf_groups_del_leader(struct perf_event *event);
void perf_groups_add_event(struct perf_event *event);
void perf_groups_del_event(struct perf_event *event);
void perf_groups_event_mapped(struct perf_event *event);
void perf_groups_event_toggled(struct perf_event *event, bool on);
void perf_groups_event_stopped(struct perf_event *event);
void perf_groups_tp_target(u64 count, void *record, struct pt_regs *regs,
			   struct perf_sample_data *data, struct perf_raw_record *raw,
			   struct perf_event_context *ctx);

/* core_fork.c */
void perf_groups_inherit(struct perf_event *child, struct perf_event *parent);
int perf_groups_inherit_all(struct perf_event_context *ctx, struct task_struct *child,
			    u64 clone_flags, int *inherited_all);

/* core_resched.c */
void perf_groups_resched(struct perf_event_context *task_ctx, struct pmu *pmu, unsigned int type);
bool perf_groups_install_aside(struct perf_event *event);

/* core_switch.c */
void perf_groups_task_in(struct perf_event_context *ctx, struct task_struct *task);
void perf_groups_task_out(struct perf_event_context *ctx, struct task_struct *task);
void perf_groups_sched_out(struct perf_event_pmu_context *epc);
void perf_groups_task_switched(void);
void perf_groups_cgroup_switched(struct perf_cgroup *to);

/* core_timer.c */
bool perf_groups_rotate(struct perf_cpu_pmu_context *cpc);
void perf_groups_scheduler_tick(void);

/* core_clock.c */
void perf_groups_start_clocks(struct perf_cpu_context *cpuctx, int cpu);
void perf_groups_stop_clocks(struct perf_cpu_context *cpuctx, int cpu);
u64 perf_groups_cgroup_time(struct perf_event *event);
u64 perf_groups_cgroup_time_now(struct perf_event *event, u64 now);

/*
 * The PMU to reschedule for @event. A software event in a group of software events
 * keeps a PMU of its own, but goes on only with its leader.
 */
static inline struct pmu *perf_groups_pmu_of(struct perf_event *event)
{
	return (PERF_GROUPS ? event->group_leader : event)->pmu_ctx->pmu;
}

/*
 * Called before each change of an event's state. It is inline because most changes
 * are between active and inactive, which the trees do not record.
 */
static inline void perf_groups_set_state(struct perf_event *event, enum perf_event_state state)
{
	bool was_on = event->state > PERF_EVENT_STATE_OFF, on = state > PERF_EVENT_STATE_OFF;

	if (on != was_on)
		perf_groups_event_toggled(event, on);
}

#endif /* _KERNEL_EVENTS_GROUPS_HOOKS_H */
