// SPDX-License-Identifier: GPL-2.0
/* The hooks of a switch between tasks or cgroups. */

/* Does the task have a group for this PMU and CPU, even a disabled one? */
static bool task_uses_pmu(struct perf_event_pmu_context *epc, struct rb_root *tree)
{
	return perf_pmu_ctx_is_active(epc) ||
	       perf_group_node_first(tree, -1, epc->pmu) ||
	       perf_group_node_first(tree, smp_processor_id(), epc->pmu);
}

/* The core has taken off all that has lower priority, and holds both locks. */
void perf_groups_sched_in(struct perf_event_pmu_context *epc, bool pinned)
{
	struct perf_cpu_context *cpuctx = this_cpu_ptr(&perf_cpu_context);
	struct perf_event_context *ctx = epc->ctx;
	struct rb_root *tree = pinned ? &ctx->groups.pinned : &ctx->groups.flexible;
	struct perf_groups_visit visit;

	if (RB_EMPTY_ROOT(tree) || !pmu_serves_this_cpu(epc->pmu))
		return;
	visit_begin(&visit, this_cpc(epc->pmu));
	if (ctx->task) {
		visit.pmu.task_queue = &epc->queue;
		/* It may be the task's turn. */
		if (visit.pmu.cpu_queue->waiting)
			ctx_time_update(cpuctx, &cpuctx->ctx);
	}
	if (pinned)
		perf_policy_add_pinned(&visit.pmu, &epc->queue);
	else
		perf_policy_add_flexible(&visit.pmu, &epc->queue);
	if (ctx->task && task_uses_pmu(epc, tree))
		__link_epc(epc);
	visit_end(&visit);
}

/*
 * The core is about to take the flexible groups off. A task that runs in bursts
 * between the ticks is aged here, by its own clock.
 */
void perf_groups_sched_out(struct perf_event_pmu_context *epc)
{
	struct perf_group_queue *queue = &epc->queue;
	struct perf_cpu_pmu_context *cpc = this_cpc(epc->pmu);

	if (epc->ctx->task && (queue->waiting || cpc->epc.queue.waiting) &&
	    task_is_due(epc, ktime_to_ns(cpc->hrtimer_interval)))
		perf_policy_age(queue);
}

/* The previous task's groups are off, unless the next task took them over. */
void perf_groups_task_switched(void)
{
	struct perf_cpu_context *cpuctx = this_cpu_ptr(&perf_cpu_context);
	struct perf_event_pmu_context *epc;
	struct perf_groups_visit visit;

	if (likely(!__this_cpu_read(perf_groups_displaced)) || cpuctx->task_ctx)
		return;
	__this_cpu_write(perf_groups_displaced, false);

	guard(perf_ctx_lock)(cpuctx, NULL);
	update_both_times(cpuctx);
	list_for_each_entry(epc, &cpuctx->ctx.pmu_ctx_list, pmu_ctx_entry) {
		visit_begin(&visit, this_cpc(epc->pmu));
		perf_policy_task_left(&visit.pmu);
		visit_end(&visit);
	}
}

#ifdef CONFIG_CGROUP_PERF
/*
 * Installs a cgroup event that cannot count yet, and leaves the PMU alone.
 * Returns false for any other event. The caller holds both locks.
 */
bool perf_groups_install_aside(struct perf_event *event)
{
	struct perf_cpu_context *cpuctx = this_cpu_ptr(&perf_cpu_context);
	struct perf_event_context *ctx = event->ctx;

	if (!event->cgrp)
		return false;
	if (__perf_effective_state(event) > PERF_EVENT_STATE_OFF &&
	    perf_group_cgroup_within(perf_cgroup_from_task(current, ctx), event->cgrp))
		return false;

	ctx_time_freeze(cpuctx, ctx);
	add_event_to_ctx(event, ctx);
	/* The context's clock drives the cgroups', so it must run from now on. */
	if (!ctx->is_active)
		ctx_sched_in(ctx, NULL, EVENT_ALL);
	return true;
}

/* The caller holds both locks, and has seen that cpuctx->cgrp is set. */
void perf_groups_cgroup_switched(struct perf_cgroup *to)
{
	struct perf_cpu_context *cpuctx = this_cpu_ptr(&perf_cpu_context);
	struct perf_cgroup *from = cpuctx->cgrp;
	struct perf_event_pmu_context *epc;
	struct perf_groups_visit visit;
	int cpu = smp_processor_id();

	update_both_times(cpuctx);
	cgroup_clocks_set(cpuctx, cpu, to, false);
	cpuctx->cgrp = to;
	cgroup_clocks_set(cpuctx, cpu, from, true);

	/* A group may be disabled as it stops. If that clears ->cgrp, no PMU is left to visit. */
	list_for_each_entry(epc, &cpuctx->ctx.pmu_ctx_list, pmu_ctx_entry) {
		if (!epc->nr_cgroups || !pmu_serves_this_cpu(epc->pmu))
			continue;
		visit_begin(&visit, this_cpc(epc->pmu));
		perf_policy_switch_cgroup(&visit.pmu, from);
		visit_end(&visit);
	}
}
#endif
