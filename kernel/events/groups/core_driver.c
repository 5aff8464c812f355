// SPDX-License-Identifier: GPL-2.0
/* Supplies the calls that choose.h needs, within a visit to one PMU of this CPU. */

/**
 * struct perf_groups_visit - a call to the policy for one PMU of this CPU
 * @pmu: What the policy sees.
 * @cpc: The PMU's state on this CPU.
 * @disabled: The visit has disabled the PMU. That writes to the hardware, so it is
 *	put off until the policy changes something, which it often does not.
 */
struct perf_groups_visit {
	struct perf_group_pmu		pmu;
	struct perf_cpu_pmu_context	*cpc;
	bool				disabled;
};

/* One of this CPU's units may be &perf_group_unit.displaced or &perf_group_unit.held. */
static DEFINE_PER_CPU(bool, perf_groups_displaced);

#ifdef CONFIG_CGROUP_PERF
#define perf_groups_cgroup_of(owner)	((owner)->cgrp)

struct perf_cgroup *perf_group_cgroup_parent(struct perf_cgroup *cgroup)
{
	struct cgroup_subsys_state *parent = cgroup->css.parent;

	return parent ? container_of(parent, struct perf_cgroup, css) : NULL;
}

/* Is @cgroup @ancestor, or below it? */
static bool cgroup_is_within(struct perf_cgroup *cgroup, struct perf_cgroup *ancestor)
{
	return cgroup_is_descendant(cgroup->css.cgroup, ancestor->css.cgroup);
}
#else
#define perf_groups_cgroup_of(owner)	((void)(owner), (struct perf_cgroup *)NULL)

struct perf_cgroup *perf_group_cgroup_parent(struct perf_cgroup *cgroup)
{
	return NULL;
}
#endif

/* @task_epc is the running task's context for the same PMU, or NULL. */
static __always_inline void visit_begin(struct perf_groups_visit *visit,
					struct perf_cpu_pmu_context *cpc,
					struct perf_event_pmu_context *task_epc, u64 now)
{
	visit->pmu = (struct perf_group_pmu) {
		.unit = &cpc->unit,
		.cpu_queue = &cpc->epc.queue,
		.task_queue = task_epc ? &task_epc->queue : NULL,
		.pmu = cpc->epc.pmu,
		.cgroup = perf_groups_cgroup_of(this_cpu_ptr(&perf_cpu_context)),
		.now = now,
		.tick = ktime_to_ns(cpc->hrtimer_interval),
		.cpu = smp_processor_id(),
		.ordered = cpc->epc.pmu->task_ctx_nr != perf_sw_context,
	};
	visit->cpc = cpc;
	visit->disabled = false;
}

static __always_inline void visit_disable_pmu(struct perf_group_pmu *pmu)
{
	struct perf_groups_visit *visit = container_of(pmu, struct perf_groups_visit, pmu);

	if (!visit->disabled) {
		perf_pmu_disable(pmu->pmu);
		visit->disabled = true;
	}
}

static __always_inline void visit_end(struct perf_groups_visit *visit)
{
	if (visit->disabled)
		perf_pmu_enable(visit->pmu.pmu);
	if (visit->cpc->unit.displaced)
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

static struct perf_event *leader_of(struct perf_group *group)
{
	return container_of(group, struct perf_event, group);
}

/*
 * The core keeps an exclusive group alone by refusing those that come after it.
 * But we leave groups running where we can, so some of them may be on already.
 */
static bool lower_groups_are_on(struct perf_group_pmu *pmu, struct perf_event *leader)
{
	struct perf_event_pmu_context *cpu, *task;

	cpu = container_of(pmu->cpu_queue, struct perf_event_pmu_context, queue);
	if (leader->attr.pinned && !list_empty(&cpu->flexible_active))
		return true;
	if (!pmu->task_queue)
		return false;
	task = container_of(pmu->task_queue, struct perf_event_pmu_context, queue);
	if (leader->attr.pinned && !list_empty(&task->pinned_active))
		return true;
	return !list_empty(&task->flexible_active);
}

/* Adds a group to the open transaction. On failure, some of its events may be left on. */
static bool add_to_transaction(struct perf_group_pmu *pmu, struct perf_group *group)
{
	struct perf_event *leader = leader_of(group), *member;

	if (!group_can_go_on(leader, true) ||
	    (leader->attr.exclusive && !(leader->group_caps & PERF_EV_CAP_SOFTWARE) &&
	     lower_groups_are_on(pmu, leader)) ||
	    event_sched_in(leader, leader->ctx))
		return false;
	list_add_tail(&leader->active_list, get_event_list(leader));
	for_each_sibling_event(member, leader)
		if (event_sched_in(member, leader->ctx))
			return false;
	group->size = leader->nr_siblings + 1;
	group->kind = hash_64(leader->attr.config, 32) + hash_32(group->size, 16);
	return true;
}

/*
 * The whole batch is one transaction, so a driver that has a constraint solver
 * runs it once. To the driver this looks like one large group, and so does the
 * way back: ->del() for each ->add() that succeeded, and then ->cancel_txn().
 */
bool perf_group_hw_add(struct perf_group_pmu *pmu, struct perf_group *batch)
{
	struct perf_group *group = batch;
	struct pmu *driver = pmu->pmu;

	visit_disable_pmu(pmu);
	driver->start_txn(driver, PERF_PMU_TXN_ADD);
	while (group && add_to_transaction(pmu, group))
		group = group->next;
	if (!group && !driver->commit_txn(driver))
		return true;

	for (group = batch; group; group = group->next)
		group_sched_out(leader_of(group), leader_of(group)->ctx);
	driver->cancel_txn(driver);
	return false;
}

void perf_group_hw_del(struct perf_group_pmu *pmu, struct perf_group *group)
{
	visit_disable_pmu(pmu);
	group_sched_out(leader_of(group), leader_of(group)->ctx);
}

void perf_group_hw_reject(struct perf_group *group)
{
	__event_disable(leader_of(group), leader_of(group)->ctx, PERF_EVENT_STATE_ERROR);
}

u64 perf_group_hw_time(struct perf_group *group)
{
	struct perf_event *leader = leader_of(group);

	return leader->total_time_running + perf_event_time(leader) - leader->tstamp;
}

void perf_group_hw_refresh(struct perf_group_node *node)
{
	struct perf_event *event = container_of(node, struct perf_event, mapped_node);

	if (!atomic_read(&event->mmap_count))
		perf_group_node_remove(&event->ctx->groups.mapped, node);
	else if (__perf_effective_state(event) == PERF_EVENT_STATE_INACTIVE)
		perf_event_update_userpage(event);
}
