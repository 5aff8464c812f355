// SPDX-License-Identifier: GPL-2.0
/* The hooks of the multiplexing timer and of the scheduler tick. */

/* The scheduler tick looks for a lost timer once in this many ticks. */
#define PERF_GROUPS_CHECK_TICKS	(HZ / 4)

static DEFINE_PER_CPU(unsigned int, perf_groups_ticks);

/* The multiplexing timer. Returns whether it is still needed. */
bool perf_groups_rotate(struct perf_cpu_pmu_context *cpc)
{
	struct perf_cpu_context *cpuctx = this_cpu_ptr(&perf_cpu_context);
	struct perf_groups_visit visit;

	/* The timer of a CPU that goes offline moves to another, and ends there. */
	if (cpc != this_cpc(cpc->epc.pmu) || !pmu_serves_this_cpu(cpc->epc.pmu))
		return false;
	visit_begin(&visit, cpc, cpc->task_epc, perf_clock());
	if (!perf_policy_need_tick(&visit.pmu))
		return false;

	guard(perf_ctx_lock)(cpuctx, cpuctx->task_ctx);
	update_both_times(cpuctx);
	perf_policy_tick(&visit.pmu);
	visit_end(&visit);
	return perf_policy_need_tick(&visit.pmu);
}

static void restart_timers(struct perf_event_context *ctx)
{
	struct perf_event_pmu_context *epc;

	guard(raw_spinlock)(&ctx->lock);
	list_for_each_entry(epc, &ctx->pmu_ctx_list, pmu_ctx_entry)
		if (epc->queue.left_out && pmu_serves_this_cpu(epc->pmu))
			perf_mux_hrtimer_restart(this_cpc(epc->pmu));
}

/*
 * When a CPU comes back online, its timer may still be pending on another. It
 * cannot be started until it has ended there, so this starts it afterwards.
 */
void perf_groups_scheduler_tick(void)
{
	struct perf_cpu_context *cpuctx = this_cpu_ptr(&perf_cpu_context);

	if (__this_cpu_inc_return(perf_groups_ticks) % PERF_GROUPS_CHECK_TICKS)
		return;
	if (cpuctx->ctx.is_active)
		restart_timers(&cpuctx->ctx);
	if (cpuctx->task_ctx)
		restart_timers(cpuctx->task_ctx);
}
