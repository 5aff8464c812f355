// SPDX-License-Identifier: GPL-2.0
/* The hooks by which a new or newly enabled event gets on to a running CPU. */

static bool has_groups_for(struct perf_event_pmu_context *epc, int cpu)
{
	struct perf_group_key key = { .cpu = cpu, .pmu = epc->pmu };
	struct perf_group_store *store = &epc->ctx->groups;

	return perf_group_node_first(&store->flexible, &key) ||
	       perf_group_node_first(&store->pinned, &key);
}

/*
 * Makes @epc the PMU's task context on this CPU if it has a group for the CPU, even
 * a disabled one, as the core does. Returns whether it has.
 */
static __always_inline bool link_task(struct perf_event_pmu_context *epc)
{
	if (!perf_pmu_ctx_is_active(epc) && !has_groups_for(epc, -1) &&
	    !has_groups_for(epc, smp_processor_id()))
		return false;
	__link_epc(epc);
	return true;
}

static void resched_pmu(struct pmu *pmu, struct perf_event_pmu_context *task_epc,
			enum event_type_t type)
{
	struct perf_groups_visit visit;

	if (!pmu_serves_this_cpu(pmu))
		return;
	if (task_epc && !link_task(task_epc))
		task_epc = NULL;
	visit_begin(&visit, this_cpc(pmu), task_epc, perf_clock());
	perf_policy_reschedule(&visit.pmu, !(type & EVENT_CPU), type & EVENT_PINNED);
	visit_end(&visit);
}

/*
 * Takes the place of ctx_resched(). The caller holds both locks. @pmu is NULL for
 * all of the task's PMUs, and @type is an enum event_type_t.
 */
void perf_groups_resched(struct perf_event_context *task_ctx, struct pmu *pmu, unsigned int type)
{
	struct perf_cpu_context *cpuctx = this_cpu_ptr(&perf_cpu_context);
	struct perf_event_pmu_context *epc;
	bool visited = false;

	update_both_times(cpuctx);
	/* If this is a context's first event, its clock has yet to start. */
	ctx_sched_in(&cpuctx->ctx, NULL, EVENT_ALL);
	if (task_ctx) {
		ctx_sched_in(task_ctx, NULL, EVENT_ALL);
		for_each_epc(epc, task_ctx, pmu, false) {
			resched_pmu(epc->pmu, epc, type);
			visited = true;
		}
	}
	if (pmu && !visited)
		resched_pmu(pmu, NULL, type);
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
	    cgroup_is_within(perf_cgroup_from_task(current, ctx), event->cgrp))
		return false;

	ctx_time_freeze(cpuctx, ctx);
	add_event_to_ctx(event, ctx);
	/* The context's clock drives the cgroups', so it must run from now on. */
	ctx_sched_in(ctx, NULL, EVENT_ALL);
	return true;
}
#endif
