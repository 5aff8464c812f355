// SPDX-License-Identifier: GPL-2.0
/* The hooks by which an event joins its context, changes there, is found and leaves. */

static struct perf_group_key event_group_key(struct perf_event *event)
{
	return (struct perf_group_key) {
		.cpu = event->cpu,
		.pmu = event->pmu_ctx->pmu,
		.cgroup = perf_groups_cgroup_of(event),
	};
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

void perf_groups_init_unit(struct perf_cpu_pmu_context *cpc)
{
	INIT_LIST_HEAD(&cpc->unit.stack);
}

/*
 * The core reschedules for a new event, but not for one whose leader has gone. If
 * its context is running, which can only be on this CPU, the next tick does so.
 */
static void wake_orphan(struct perf_event_pmu_context *epc)
{
	struct perf_cpu_context *cpuctx = this_cpu_ptr(&perf_cpu_context);

	if ((epc->ctx != &cpuctx->ctx && epc->ctx != cpuctx->task_ctx) ||
	    !pmu_serves_this_cpu(epc->pmu))
		return;
	epc->queue.left_out = true;
	/* A group that was opened disabled has not brought its queue to this CPU. */
	__link_epc(epc);
	perf_mux_hrtimer_restart(this_cpc(epc->pmu));
}

/* @event is new to @ctx, or its leader has gone. */
void perf_groups_add_leader(struct perf_event *event, struct perf_event_context *ctx)
{
	struct perf_event_pmu_context *epc = event->pmu_ctx;
	struct perf_group *group = &event->group;

	epc->queue.store = &ctx->groups;
	group->pinned = event->attr.pinned;
	group->task = ctx->task;
	group->node.key = event_group_key(event);
	group->node.key.off = event->state <= PERF_EVENT_STATE_OFF;
	perf_group_insert(&epc->queue, group);

	if (event->state == PERF_EVENT_STATE_ACTIVE)
		perf_group_adopt(&this_cpc(epc->pmu)->unit, &epc->queue, group);
	else if (!group->node.key.off && event->attach_state & PERF_ATTACH_GROUP)
		wake_orphan(epc);
}

void perf_groups_del_leader(struct perf_event *event)
{
	perf_group_remove(&event->pmu_ctx->queue, &event->group);
}

static void track_page(struct perf_event *event)
{
	struct perf_group_node *node = &event->mapped_node;

	/* Orders ->ctx before mmap_count. Pairs with perf_groups_event_mapped(). */
	smp_mb();
	if (!atomic_read(&event->mmap_count) || !RB_EMPTY_NODE(&node->rb))
		return;
	node->key = event_group_key(event);
	perf_group_node_insert(&event->ctx->groups.mapped, node);
}

/* Any event, leader or not, joins a context. */
void perf_groups_add_event(struct perf_event *event)
{
	perf_group_queue_changed(&event->pmu_ctx->queue);
	track_page(event);
}

void perf_groups_del_event(struct perf_event *event)
{
	struct perf_event_pmu_context *epc = event->pmu_ctx;

	if (!RB_EMPTY_NODE(&event->mapped_node.rb))
		perf_group_node_remove(&event->ctx->groups.mapped, &event->mapped_node);
	perf_group_queue_changed(&epc->queue);
	if (epc->nr_events)
		return;
	/* A timer that outlives the last event must find nothing to do. */
	epc->queue.left_out = false;
	epc->queue.waiting = false;
	/* A CPU's events are removed on that CPU, so this is the unit's own. */
	if (!event->ctx->task)
		container_of(epc, struct perf_cpu_pmu_context, epc)->unit.displaced = false;
}

/*
 * ctx->mutex would keep the event in its context, but nests outside mmap_lock.
 * Instead, an event that moves meanwhile is left to perf_groups_add_event().
 */
void perf_groups_event_mapped(struct perf_event *event)
{
	struct perf_event_context *ctx;

	/* Orders mmap_count before ->ctx. Pairs with track_page(). */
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
		track_page(event);
}

/* Any event, leader or not, is enabled or ceases to be. */
void perf_groups_event_toggled(struct perf_event *event, bool on)
{
	struct perf_group_queue *queue = &event->pmu_ctx->queue;

	if (!(event->attach_state & PERF_ATTACH_CONTEXT))
		return;
	if (event->group_leader == event)
		perf_group_set_enabled(queue, &event->group, on);
	else
		perf_group_queue_changed(queue);
}

/* Any event, leader or not, is being taken off the hardware. */
void perf_groups_event_stopped(struct perf_event *event)
{
	if (event->group_leader == event)
		perf_group_stopped(&event->group);
	else
		perf_group_member_stopped(&event->group_leader->group);
}

#ifdef CONFIG_EVENT_TRACING
/* Delivers a tracepoint to the task that it is about. The caller holds ctx->lock. */
void perf_groups_tp_target(u64 count, void *record, struct pt_regs *regs,
			   struct perf_sample_data *data, struct perf_raw_record *raw,
			   struct perf_event_context *ctx)
{
	struct rb_root *trees[] = { &ctx->groups.pinned, &ctx->groups.flexible };
	struct perf_group_key key = { .cpu = smp_processor_id(), .pmu = &perf_tracepoint };
	struct perf_event *leader, *member;
	struct perf_group_node *node;

	for (int i = 0; i < ARRAY_SIZE(trees); i++) {
		node = perf_group_node_first(trees[i], &key);
		for (; node; node = perf_group_node_next(node)) {
			leader = container_of(node, struct perf_event, group.node);
			__perf_tp_event_target_task(count, record, regs, data, raw, leader);
			for_each_sibling_event(member, leader)
				__perf_tp_event_target_task(count, record, regs, data, raw, member);
		}
	}
}
#endif
