// SPDX-License-Identifier: GPL-2.0
/* The hooks by which a child inherits its groups. */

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
