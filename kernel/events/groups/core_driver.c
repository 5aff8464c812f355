// SPDX-License-Identifier: GPL-2.0
/* Supplies the calls that policy.h asks of its driver, within a visit to a PMU. */

/**
 * struct perf_groups_visit - a call to the policy for one PMU of this CPU
 * @pmu: what the policy sees
 * @cpc: the PMU's state on this CPU
 * @disabled: the visit has disabled the PMU. Put off until the policy changes
 *	something, because on a cgroup switch it often does not.
 * @unsettled: a group may have been added since the PMU was last enabled
 */
struct perf_groups_visit {
	struct perf_group_pmu		pmu;
	struct perf_cpu_pmu_context	*cpc;
	bool				disabled;
	bool				unsettled;
};

/* One of this CPU's queues may be &perf_group_queue.displaced. */
static DEFINE_PER_CPU(bool, perf_groups_displaced);

#ifdef CONFIG_CGROUP_PERF
#define perf_groups_cgroup_of(owner)	((owner)->cgrp)

struct perf_cgroup *perf_group_cgroup_parent(struct perf_cgroup *cgroup)
{
	struct cgroup_subsys_state *parent = cgroup->css.parent;

	return parent ? container_of(parent, struct perf_cgroup, css) : NULL;
}

bool perf_group_cgroup_within(struct perf_cgroup *cgroup, struct perf_cgroup *ancestor)
{
	return cgroup_is_descendant(cgroup->css.cgroup, ancestor->css.cgroup);
}
#else
#define perf_groups_cgroup_of(owner)	((void)(owner), (struct perf_cgroup *)NULL)

struct perf_cgroup *perf_group_cgroup_parent(struct perf_cgroup *cgroup)
{
	return NULL;
}

bool perf_group_cgroup_within(struct perf_cgroup *cgroup, struct perf_cgroup *ancestor)
{
	return false;
}
#endif

static __always_inline void visit_begin(struct perf_groups_visit *visit,
					struct perf_cpu_pmu_context *cpc)
{
	visit->pmu = (struct perf_group_pmu) {
		.cpu_queue = &cpc->epc.queue,
		.task_queue = cpc->task_epc ? &cpc->task_epc->queue : NULL,
		.pmu = cpc->epc.pmu,
		.cgroup = perf_groups_cgroup_of(this_cpu_ptr(&perf_cpu_context)),
		.cpu = smp_processor_id(),
	};
	visit->cpc = cpc;
	visit->disabled = false;
	visit->unsettled = true;
}

static struct perf_groups_visit *visit_of(struct perf_group_pmu *pmu)
{
	return container_of(pmu, struct perf_groups_visit, pmu);
}

static void visit_disable_pmu(struct perf_groups_visit *visit)
{
	if (!visit->cpc->pmu_disable_count) {
		perf_pmu_disable(visit->pmu.pmu);
		visit->disabled = true;
		visit->unsettled = false;
	}
}

/*
 * x86 gives an event its counter in ->pmu_enable(). A ->del() before that stops
 * the counter that the event last had, whoever holds it now.
 */
static void visit_settle(struct perf_groups_visit *visit)
{
	struct pmu *pmu = visit->pmu.pmu;

	if (!visit->unsettled)
		return;
	pmu->pmu_enable(pmu);
	pmu->pmu_disable(pmu);
	visit->unsettled = false;
}

static void visit_end(struct perf_groups_visit *visit)
{
	if (visit->disabled)
		perf_pmu_enable(visit->pmu.pmu);
	if (visit->pmu.cpu_queue->displaced)
		__this_cpu_write(perf_groups_displaced, true);
	if (perf_policy_need_tick(&visit->pmu))
		perf_mux_hrtimer_restart(visit->cpc);
}

/* On a system with several kinds of core, a PMU serves only some of them. */
static bool pmu_serves_this_cpu(struct pmu *pmu)
{
	return !pmu->filter || !pmu->filter(pmu, smp_processor_id());
}

/* An event that starts or stops is timed by its context's last update. */
static void update_both_times(struct perf_cpu_context *cpuctx)
{
	ctx_time_update(cpuctx, &cpuctx->ctx);
	if (cpuctx->task_ctx)
		ctx_time_update(cpuctx, cpuctx->task_ctx);
}

/* Has the task run for @ns since its groups were last aged? If so, the caller ages them. */
static bool task_is_due(struct perf_event_pmu_context *epc, u64 ns)
{
	if (epc->ctx->time - epc->queue.aged_at < ns)
		return false;
	epc->queue.aged_at = epc->ctx->time;
	return true;
}

/*
 * The core keeps an exclusive group alone by refusing those that come after it.
 * In a task's turn and on a cgroup switch, some of them are on before it.
 */
static bool lower_groups_are_on(struct perf_group_pmu *pmu, struct perf_event *event)
{
	struct perf_group_queue *task = pmu->task_queue;

	if (event->ctx->task)
		return false;
	if (task && !list_empty(&task->flexible))
		return true;
	return event->attr.pinned &&
	       (!list_empty(&pmu->cpu_queue->flexible) || (task && !list_empty(&task->pinned)));
}

bool perf_group_hw_add(struct perf_group_pmu *pmu, struct perf_group *group)
{
	struct perf_event *event = container_of(group, struct perf_event, group);

	if (event->attr.exclusive && lower_groups_are_on(pmu, event))
		return false;
	visit_disable_pmu(visit_of(pmu));
	if (!group_can_go_on(event, true) || group_sched_in(event, event->ctx))
		return false;
	visit_of(pmu)->unsettled = true;
	list_add_tail(&event->active_list, get_event_list(event));
	return true;
}

void perf_group_hw_del(struct perf_group_pmu *pmu, struct perf_group *group)
{
	struct perf_event *event = container_of(group, struct perf_event, group);

	visit_disable_pmu(visit_of(pmu));
	visit_settle(visit_of(pmu));
	group_sched_out(event, event->ctx);
}

void perf_group_hw_reject(struct perf_group *group)
{
	struct perf_event *event = container_of(group, struct perf_event, group);

	__event_disable(event, event->ctx, PERF_EVENT_STATE_ERROR);
}

void perf_group_hw_refresh(struct perf_group_node *node)
{
	struct perf_event *event = container_of(node, struct perf_event, mapped_node);

	if (!atomic_read(&event->mmap_count))
		perf_group_node_remove(&event->ctx->groups.mapped, node);
	else if (__perf_effective_state(event) == PERF_EVENT_STATE_INACTIVE)
		perf_event_update_userpage(event);
}
