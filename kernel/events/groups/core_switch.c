// SPDX-License-Identifier: GPL-2.0
/* The hooks of a switch between tasks or cgroups. */

/*
 * A driver may count on being disabled and enabled at each switch of a task that
 * has its events: arm64 grants and revokes user access to the counters then. x86's
 * drivers do not, so there a switch that changes nothing leaves the PMU alone.
 */
#define PERF_GROUPS_ALWAYS_DISABLE	(!IS_ENABLED(CONFIG_X86))

/* The caller holds both locks, and has seen that @ctx has events. */
void perf_groups_task_in(struct perf_event_context *ctx, struct task_struct *task)
{
	struct perf_cpu_context *cpuctx = this_cpu_ptr(&perf_cpu_context);
	struct perf_event_pmu_context *epc;
	struct perf_cpu_pmu_context *cpc;
	struct perf_groups_visit visit;

	ctx_sched_in(ctx, NULL, EVENT_ALL);
	list_for_each_entry(epc, &ctx->pmu_ctx_list, pmu_ctx_entry) {
		if (!pmu_serves_this_cpu(epc->pmu))
			continue;
		cpc = this_cpc(epc->pmu);
		if (cpc->epc.nr_events)
			ctx_time_update(cpuctx, &cpuctx->ctx);
		visit_begin(&visit, cpc, epc, ctx->timestamp);
		if (PERF_GROUPS_ALWAYS_DISABLE)
			visit_disable_pmu(&visit.pmu);
		perf_policy_task_in(&visit.pmu);
		if (link_task(epc) && cpc->sched_cb_usage && epc->pmu->sched_task) {
			visit_disable_pmu(&visit.pmu);
			epc->pmu->sched_task(epc, task, true);
		}
		visit_end(&visit);
	}
}

/* The core is about to take the groups of @epc off. It holds only their context's lock. */
void perf_groups_sched_out(struct perf_event_pmu_context *epc)
{
	struct perf_cpu_pmu_context *cpc = this_cpc(epc->pmu);
	struct perf_groups_visit visit;

	if (cpc->task_epc != epc || !(epc->queue.left_out || cpc->epc.queue.left_out))
		return;
	visit_begin(&visit, cpc, epc, epc->ctx->timestamp);
	perf_policy_task_out(&visit.pmu);
}

static void release_pmu(struct perf_cpu_pmu_context *cpc)
{
	if (cpc->unit.held) {
		cpc->unit.held = false;
		perf_pmu_enable(cpc->epc.pmu);
	}
}

/*
 * Where the CPU's groups may get counters back, the PMU stays disabled until
 * perf_groups_task_switched(), which follows with interrupts still off.
 */
void perf_groups_task_out(struct perf_event_context *ctx, struct task_struct *task)
{
	struct perf_event_pmu_context *epc;
	struct perf_cpu_pmu_context *cpc;

	guard(raw_spinlock)(&ctx->lock);
	list_for_each_entry(epc, &ctx->pmu_ctx_list, pmu_ctx_entry) {
		cpc = this_cpc(epc->pmu);
		if (PERF_GROUPS_ALWAYS_DISABLE || perf_pmu_ctx_is_active(epc) ||
		    cpc->sched_cb_usage) {
			perf_pmu_disable(epc->pmu);
			cpc->unit.held = true;
		}
	}
	if (__this_cpu_read(perf_sched_cb_usages))
		perf_ctx_sched_task_cb(ctx, task, false);
	task_ctx_sched_out(ctx, NULL, EVENT_ALL);
	list_for_each_entry(epc, &ctx->pmu_ctx_list, pmu_ctx_entry) {
		cpc = this_cpc(epc->pmu);
		if (cpc->unit.displaced)
			__this_cpu_write(perf_groups_displaced, true);
		else
			release_pmu(cpc);
	}
}

/*
 * The previous task's groups are off, unless the next task took them over. A unit
 * is displaced only while the CPU has events on it, so the walk finds each one.
 */
void perf_groups_task_switched(void)
{
	struct perf_cpu_context *cpuctx = this_cpu_ptr(&perf_cpu_context);
	struct perf_event_pmu_context *epc;
	struct perf_cpu_pmu_context *cpc;
	struct perf_groups_visit visit;

	if (likely(!__this_cpu_read(perf_groups_displaced)) || cpuctx->task_ctx)
		return;

	guard(perf_ctx_lock)(cpuctx, NULL);
	ctx_time_update(cpuctx, &cpuctx->ctx);
	list_for_each_entry(epc, &cpuctx->ctx.pmu_ctx_list, pmu_ctx_entry) {
		cpc = this_cpc(epc->pmu);
		visit_begin(&visit, cpc, NULL, cpuctx->ctx.timestamp);
		perf_policy_task_left(&visit.pmu);
		visit_end(&visit);
		release_pmu(cpc);
	}
	__this_cpu_write(perf_groups_displaced, false);
}

#ifdef CONFIG_CGROUP_PERF
/* The caller holds both locks, and has seen that cpuctx->cgrp is set. */
void perf_groups_cgroup_switched(struct perf_cgroup *to)
{
	struct perf_cpu_context *cpuctx = this_cpu_ptr(&perf_cpu_context);
	struct perf_cgroup *from = cpuctx->cgrp;
	struct perf_event_pmu_context *epc;
	struct perf_cpu_pmu_context *cpc;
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
		cpc = this_cpc(epc->pmu);
		visit_begin(&visit, cpc, cpc->task_epc, cpuctx->ctx.timestamp);
		perf_policy_switch_cgroup(&visit.pmu);
		visit_end(&visit);
	}
}
#endif
