/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Joins the policy in groups.c to core.c, which includes this file because it
 * is built on core.c's static functions. It supplies the hooks that
 * groups_hooks.h declares, and the calls that groups.h asks of its driver.
 *
 * Locking, time keeping and the multiplexing timer are dealt with here.
 */
#ifndef _KERNEL_EVENTS_GROUPS_GLUE_H
#define _KERNEL_EVENTS_GROUPS_GLUE_H

#include <linux/hash.h>

#include "groups.h"

/*
 * A driver can refuse a group for a reason that the core never sees end, such
 * as a register shared with a sibling thread. So parked groups are also retried
 * after this many scheduler ticks.
 */
#define PERF_GROUPS_RETRY_TICKS	(HZ / 4)

/**
 * struct perf_groups_visit - a call to the policy for one PMU of this CPU
 * @pmu: what the policy sees
 * @cpc: the PMU's state on this CPU
 * @disabled: the visit has disabled the PMU. Put off until the policy changes
 *	something, because on a cgroup switch it often does not.
 */
struct perf_groups_visit {
	struct perf_group_pmu		pmu;
	struct perf_cpu_pmu_context	*cpc;
	bool				disabled;
};

/* One of this CPU's queues may be &perf_group_queue.displaced. */
static DEFINE_PER_CPU(bool, perf_groups_displaced);
static DEFINE_PER_CPU(unsigned int, perf_groups_ticks);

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

#include "groups_clock.h"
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
}

static void visit_disable_pmu(struct perf_group_pmu *pmu)
{
	struct perf_groups_visit *visit = container_of(pmu, struct perf_groups_visit, pmu);

	if (!visit->cpc->pmu_disable_count) {
		perf_pmu_disable(pmu->pmu);
		visit->disabled = true;
	}
}

static void visit_end(struct perf_groups_visit *visit)
{
	if (visit->disabled)
		perf_pmu_enable(visit->pmu.pmu);
	if (visit->pmu.cpu_queue->displaced)
		__this_cpu_write(perf_groups_displaced, true);
	if (perf_groups_need_tick(&visit->pmu))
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
	visit_disable_pmu(pmu);
	if (!group_can_go_on(event, true) || group_sched_in(event, event->ctx))
		return false;
	list_add_tail(&event->active_list, get_event_list(event));
	return true;
}

void perf_group_hw_del(struct perf_group_pmu *pmu, struct perf_group *group)
{
	struct perf_event *event = container_of(group, struct perf_event, group);

	visit_disable_pmu(pmu);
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

static struct perf_group_key event_group_key(struct perf_event *event)
{
	return (struct perf_group_key) {
		.cpu = event->cpu,
		.pmu = event->pmu_ctx->pmu,
		.cgroup = perf_groups_cgroup_of(event),
	};
}

/*
 * The event has changed outside a pass. If its context is running, which can
 * only be on this CPU, the next tick must follow that up.
 */
static void note_change(struct perf_event *event, bool affects_others)
{
	struct perf_cpu_context *cpuctx = this_cpu_ptr(&perf_cpu_context);
	struct perf_groups_visit visit;

	if (event->ctx != &cpuctx->ctx && event->ctx != cpuctx->task_ctx)
		return;
	visit_begin(&visit, this_cpc(event->pmu_ctx->pmu));
	if (affects_others)
		perf_groups_retry_all(&visit.pmu);
	visit_end(&visit);
}

void perf_groups_init_event(struct perf_event *event)
{
	perf_group_init(&event->group);
	RB_CLEAR_NODE(&event->mapped_node.rb);
}

void perf_groups_init_pmu_ctx(struct perf_event_pmu_context *epc)
{
	perf_group_queue_init(&epc->queue);
}

/* @event is new to @ctx, or its leader has gone. */
void perf_groups_add_leader(struct perf_event *event, struct perf_event_context *ctx)
{
	struct perf_group_queue *queue = &event->pmu_ctx->queue;
	struct perf_group *group = &event->group;

	queue->store = &ctx->groups;
	group->pinned = event->attr.pinned;
	group->node.key = event_group_key(event);
	if (event->state <= PERF_EVENT_STATE_OFF)
		group->node.key.state = PERF_GROUP_OFF;
	perf_group_insert(queue, group, event->state == PERF_EVENT_STATE_ACTIVE);

	/* The core reschedules for a new event, but not for an orphan. */
	if (event->state == PERF_EVENT_STATE_INACTIVE && event->attach_state & PERF_ATTACH_GROUP) {
		queue->stale = true;
		note_change(event, false);
	}
}

void perf_groups_del_leader(struct perf_event *event)
{
	perf_group_remove(&event->pmu_ctx->queue, &event->group);
}

/* Any event, leader or not, joins a context or is mapped. */
void perf_groups_add_event(struct perf_event *event)
{
	struct perf_group_node *node = &event->mapped_node;

	if (!atomic_read(&event->mmap_count) || !RB_EMPTY_NODE(&node->rb))
		return;
	node->key = event_group_key(event);
	perf_group_node_insert(&event->ctx->groups.mapped, node);
}

void perf_groups_del_event(struct perf_event *event)
{
	struct perf_event_pmu_context *epc = event->pmu_ctx;

	if (!RB_EMPTY_NODE(&event->mapped_node.rb))
		perf_group_node_remove(&event->ctx->groups.mapped, &event->mapped_node);
	/* A timer that outlives the last event must find nothing to do. */
	if (!epc->nr_events) {
		epc->queue.waiting = false;
		epc->queue.stale = false;
		epc->queue.displaced = false;
	}
}

/*
 * ctx->mutex would keep the event in its context, but nests outside mmap_lock.
 * Instead, an event that moves meanwhile is left to perf_groups_add_event().
 */
void perf_groups_event_mapped(struct perf_event *event)
{
	struct perf_event_context *ctx;

	/* Orders mmap_count before ->ctx. Pairs with the IPI that installs a moved event. */
	smp_mb__after_atomic();
	guard(irq)();
	guard(rcu)();
	ctx = READ_ONCE(event->ctx);
	guard(raw_spinlock)(&ctx->lock);
	if (!(READ_ONCE(event->attach_state) & PERF_ATTACH_CONTEXT))
		return;
	/* Was it attached to another? Pairs with the release in perf_install_in_context(). */
	smp_rmb();
	if (READ_ONCE(event->ctx) == ctx)
		perf_groups_add_event(event);
}

/* Any event, leader or not, is enabled or ceases to be. */
void perf_groups_event_toggled(struct perf_event *event, bool on)
{
	struct perf_group_queue *queue = &event->pmu_ctx->queue;

	if (!(event->attach_state & PERF_ATTACH_CONTEXT))
		return;
	if (event->group_leader == event)
		perf_group_set_enabled(queue, &event->group, on);
	if (on)
		return;
	/* A task's flexible groups are the only ones that take nobody's room. */
	perf_groups_retry(queue);
	note_change(event, !event->ctx->task || event->group_leader->attr.pinned);
}

void perf_groups_event_stopped(struct perf_event *event)
{
	perf_group_stopped(&event->group);
}

/* The caller holds only ctx->mutex, under which the trees change but the list does not. */
int perf_groups_inherit_all(struct perf_event_context *ctx, struct task_struct *child,
			    u64 clone_flags, int *inherited_all)
{
	struct perf_event *event;
	int err;

	list_for_each_entry_reverse(event, &ctx->event_list, event_entry) {
		if (event->group_leader != event)
			continue;
		err = inherit_task_group(event, current, ctx, child, clone_flags, inherited_all);
		if (err)
			return err;
	}
	return 0;
}

/*
 * A child may not live to see a tick. If each began with the same groups, and
 * as far from its turn, a workload of such tasks would never count the others.
 */
void perf_groups_inherit(struct perf_event *child, struct perf_event *parent)
{
	struct perf_group_queue *queue = &child->pmu_ctx->queue;
	u64 seq;

	scoped_guard(raw_spinlock_irqsave, &parent->ctx->lock)
		seq = parent->group.node.seq;

	guard(raw_spinlock_irqsave)(&child->ctx->lock);
	if (!(child->attach_state & PERF_ATTACH_CONTEXT))
		return;
	perf_group_set_seq(queue, &child->group, seq);
	queue->ticks = hash_64(child->id, 32);
}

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
		perf_groups_add_pinned(&visit.pmu, &epc->queue);
	else
		perf_groups_add_flexible(&visit.pmu, &epc->queue);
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
	struct perf_event_context *ctx = epc->ctx;

	if (!ctx->task || !(queue->waiting || cpc->epc.queue.waiting) ||
	    ctx->time - queue->aged_at < ktime_to_ns(cpc->hrtimer_interval))
		return;
	queue->aged_at = ctx->time;
	perf_groups_age(queue);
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
		perf_groups_task_left(&visit.pmu);
		visit_end(&visit);
	}
}

/* The multiplexing timer. Returns whether it is still needed. */
bool perf_groups_rotate(struct perf_cpu_pmu_context *cpc)
{
	struct perf_cpu_context *cpuctx = this_cpu_ptr(&perf_cpu_context);
	struct perf_groups_visit visit;

	/*
	 * The timer of a CPU that goes offline moves to another, but by then its
	 * queue is empty. With nothing to do, the PMU itself may be gone.
	 */
	visit_begin(&visit, cpc);
	if (!perf_groups_need_tick(&visit.pmu) || cpc != this_cpc(visit.pmu.pmu) ||
	    !pmu_serves_this_cpu(visit.pmu.pmu))
		return false;

	guard(perf_ctx_lock)(cpuctx, cpuctx->task_ctx);
	update_both_times(cpuctx);
	if (cpc->task_epc)
		cpc->task_epc->queue.aged_at = cpc->task_epc->ctx->time;
	perf_groups_tick(&visit.pmu);
	visit_end(&visit);
	return perf_groups_need_tick(&visit.pmu);
}

static void retry_parked(struct perf_event_context *ctx)
{
	struct perf_event_pmu_context *epc;

	guard(raw_spinlock)(&ctx->lock);
	list_for_each_entry(epc, &ctx->pmu_ctx_list, pmu_ctx_entry) {
		if (list_empty(&epc->queue.parked))
			continue;
		perf_groups_retry(&epc->queue);
		perf_mux_hrtimer_restart(this_cpc(epc->pmu));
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

#ifdef CONFIG_EVENT_TRACING
/* Delivers a tracepoint to the task that it is about. The caller holds ctx->lock. */
void perf_groups_tp_target(u64 count, void *record, struct pt_regs *regs,
			   struct perf_sample_data *data, struct perf_raw_record *raw,
			   struct perf_event_context *ctx)
{
	struct rb_root *trees[] = { &ctx->groups.pinned, &ctx->groups.flexible };
	struct perf_event *leader, *member;
	struct perf_group_node *node;

	for (int i = 0; i < ARRAY_SIZE(trees); i++) {
		node = perf_group_node_first(trees[i], smp_processor_id(), &perf_tracepoint);
		for (; node; node = perf_group_node_next(node)) {
			leader = container_of(node, struct perf_event, group.node);
			__perf_tp_event_target_task(count, record, regs, data, raw, leader);
			for_each_sibling_event(member, leader)
				__perf_tp_event_target_task(count, record, regs, data, raw, member);
		}
	}
}
#endif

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
		perf_groups_switch_cgroup(&visit.pmu, from);
		visit_end(&visit);
	}
}
#endif

#endif /* _KERNEL_EVENTS_GROUPS_GLUE_H */
