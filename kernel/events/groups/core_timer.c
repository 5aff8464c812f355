// SPDX-License-Identifier: GPL-2.0
/* The hooks of the multiplexing timer and of the scheduler tick. */

/*
 * A driver can refuse a group for a reason that the core never sees end, such
 * as a register shared with a sibling thread. So parked groups are also retried
 * after this many scheduler ticks.
 */
#define PERF_GROUPS_RETRY_TICKS	(HZ / 4)

static DEFINE_PER_CPU(unsigned int, perf_groups_ticks);

/* The multiplexing timer. Returns whether it is still needed. */
bool perf_groups_rotate(struct perf_cpu_pmu_context *cpc)
{
	struct perf_cpu_context *cpuctx = this_cpu_ptr(&perf_cpu_context);
	struct perf_groups_visit visit;

	/* The timer of a CPU that goes offline moves to another, and ends there. */
	if (cpc != this_cpc(cpc->epc.pmu) || !pmu_serves_this_cpu(cpc->epc.pmu))
		return false;
	visit_begin(&visit, cpc);
	if (!perf_policy_need_tick(&visit.pmu))
		return false;

	guard(perf_ctx_lock)(cpuctx, cpuctx->task_ctx);
	update_both_times(cpuctx);
	/* A task whose wakeups beat with the tick would always cut the same groups short. */
	perf_policy_tick(&visit.pmu, cpc->task_epc &&
			 task_is_due(cpc->task_epc, ktime_to_ns(cpc->hrtimer_interval) / 2));
	visit_end(&visit);
	return perf_policy_need_tick(&visit.pmu);
}

/* This also restarts a timer that was still pending elsewhere when its CPU came back. */
static void retry_parked(struct perf_event_context *ctx)
{
	struct perf_event_pmu_context *epc;
	struct perf_groups_visit visit;

	guard(raw_spinlock)(&ctx->lock);
	list_for_each_entry(epc, &ctx->pmu_ctx_list, pmu_ctx_entry) {
		perf_policy_retry(&epc->queue);
		visit_begin(&visit, this_cpc(epc->pmu));
		visit_end(&visit);
	}
}

void perf_groups_scheduler_tick(void)
{
	struct perf_cpu_context *cpuctx = this_cpu_ptr(&perf_cpu_context);

	if (__this_cpu_inc_return(perf_groups_ticks) % PERF_GROUPS_RETRY_TICKS)
		return;
	if (cpuctx->ctx.is_active)
		retry_parked(&cpuctx->ctx);
	if (cpuctx->task_ctx)
		retry_parked(cpuctx->task_ctx);
}
