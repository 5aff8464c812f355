// SPDX-License-Identifier: GPL-2.0
/*
 * Stores perf's event groups.
 *
 * A tree holds a context's groups as runs: one for each CPU, PMU and cgroup, and
 * another for the disabled groups of each. A run is in order of sequence number,
 * which is the order in which its groups last had their turn. Merging the runs
 * that apply here and now gives the group that has waited longest first, and
 * never meets one that cannot count.
 */
#include "store.h"

#define node_of(ptr)	rb_entry_safe(ptr, struct perf_group_node, rb)

static __always_inline int find_owner(const void *key, const struct rb_node *rb)
{
	return perf_group_cmp_owner(key, &rb_entry(rb, struct perf_group_node, rb)->key);
}

static __always_inline bool node_less(struct rb_node *left, const struct rb_node *right)
{
	const struct perf_group_node *a = rb_entry(left, struct perf_group_node, rb);
	const struct perf_group_node *b = rb_entry(right, struct perf_group_node, rb);
	int order = perf_group_cmp_run(&a->key, &b->key);

	return order ? order < 0 : a->seq < b->seq;
}

/**
 * perf_group_node_insert - add a node to a tree
 * @tree: the tree
 * @node: a node that is in no tree, with its key and sequence number set
 */
void perf_group_node_insert(struct rb_root *tree, struct perf_group_node *node)
{
	rb_add(&node->rb, tree, node_less);
}

/**
 * perf_group_node_remove - take a node out of its tree
 * @tree: the tree
 * @node: the node
 */
void perf_group_node_remove(struct rb_root *tree, struct perf_group_node *node)
{
	rb_erase(&node->rb, tree);
	RB_CLEAR_NODE(&node->rb);
}

/**
 * perf_group_node_first - start a walk of the nodes of one CPU, PMU and cgroup
 * @tree: the tree
 * @key: names those three
 *
 * Return: the first such node, enabled or not, or NULL.
 */
struct perf_group_node *perf_group_node_first(struct rb_root *tree,
					      const struct perf_group_key *key)
{
	return node_of(rb_find_first(key, tree, find_owner));
}

/**
 * perf_group_node_next - continue a walk
 * @node: the node last visited
 *
 * Return: the next node of the same CPU, PMU and cgroup, or NULL.
 */
struct perf_group_node *perf_group_node_next(struct perf_group_node *node)
{
	return node_of(rb_next_match(&node->key, &node->rb, find_owner));
}

static void reinsert(struct perf_group_queue *queue, struct perf_group *group, bool off, u64 seq)
{
	struct rb_root *tree = perf_group_tree(queue, group->pinned);

	rb_erase(&group->node.rb, tree);
	group->node.key.off = off;
	group->node.seq = seq;
	perf_group_node_insert(tree, &group->node);
}

/**
 * perf_group_init - prepare a group that is in no queue
 * @group: zeroed memory
 */
void perf_group_init(struct perf_group *group)
{
	RB_CLEAR_NODE(&group->node.rb);
	INIT_LIST_HEAD(&group->link);
	INIT_LIST_HEAD(&group->stack);
}

/**
 * perf_group_queue_init - prepare an empty queue
 * @queue: zeroed memory
 */
void perf_group_queue_init(struct perf_group_queue *queue)
{
	INIT_LIST_HEAD(&queue->pinned);
	INIT_LIST_HEAD(&queue->flexible);
}

/**
 * perf_group_insert - add a group at the back of a queue
 * @queue: a queue that has its store
 * @group: a group with its key, &perf_group.pinned and &perf_group.task set
 *
 * A group's first turn is short. So the groups behind it soon go first, which
 * shows whether they were left out for want of counters or are misfits.
 */
void perf_group_insert(struct perf_group_queue *queue, struct perf_group *group)
{
	group->node.seq = ++queue->store->seq;
	group->due = true;
	perf_group_node_insert(perf_group_tree(queue, group->pinned), &group->node);
	perf_group_queue_changed(queue);
}

/**
 * perf_group_remove - take a group out of its queue
 * @queue: the queue
 * @group: a group that is not on the hardware
 */
void perf_group_remove(struct perf_group_queue *queue, struct perf_group *group)
{
	perf_group_node_remove(perf_group_tree(queue, group->pinned), &group->node);
	perf_group_queue_changed(queue);
}

/**
 * perf_group_set_enabled - let merges see a group, or hide it from them
 * @queue: its queue
 * @group: a group that is not on the hardware
 * @on: its new state
 *
 * A flexible group keeps its place, or one that is enabled for short stretches
 * would always be last. A pinned group goes to the back, so that it cannot push
 * one that is counting into the error state.
 */
void perf_group_set_enabled(struct perf_group_queue *queue, struct perf_group *group, bool on)
{
	reinsert(queue, group, !on, on && group->pinned ? ++queue->store->seq : group->node.seq);
	perf_group_queue_changed(queue);
}

/**
 * perf_group_set_seq - give a group another place in the order of waiting
 * @queue: its queue
 * @group: the group
 * @seq: its new sequence number
 */
void perf_group_set_seq(struct perf_group_queue *queue, struct perf_group *group, u64 seq)
{
	if (queue->store->seq < seq)
		queue->store->seq = seq;
	reinsert(queue, group, group->node.key.off, seq);
}
