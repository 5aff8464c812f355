/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The trees that hold a context's groups, and the walks over them.
 *
 * Nothing here takes a lock or allocates. The caller holds the lock of the
 * context that the tree or the queue belongs to.
 */
#ifndef _KERNEL_EVENTS_GROUPS_STORE_H
#define _KERNEL_EVENTS_GROUPS_STORE_H

#include <linux/container_of.h>
#include <linux/list.h>
#include <linux/perf_groups.h>
#include <linux/rbtree.h>

void perf_group_init(struct perf_group *group);
void perf_group_queue_init(struct perf_group_queue *queue);
void perf_group_insert(struct perf_group_queue *queue, struct perf_group *group);
void perf_group_remove(struct perf_group_queue *queue, struct perf_group *group);
void perf_group_set_enabled(struct perf_group_queue *queue, struct perf_group *group, bool on);
void perf_group_set_seq(struct perf_group_queue *queue, struct perf_group *group, u64 seq);

void perf_group_node_insert(struct rb_root *tree, struct perf_group_node *node);
void perf_group_node_remove(struct rb_root *tree, struct perf_group_node *node);
struct perf_group_node *perf_group_node_first(struct rb_root *tree,
					      const struct perf_group_key *key);
struct perf_group_node *perf_group_node_next(struct perf_group_node *node);

/* After its order or its events change, this many switches may search a queue in full. */
#define PERF_GROUP_SEARCHES	2

/* An event of @queue has changed, so what was known to fit may no longer be the best. */
static inline void perf_group_queue_changed(struct perf_group_queue *queue)
{
	queue->version++;
	queue->searches = PERF_GROUP_SEARCHES;
}

static inline struct rb_root *perf_group_tree(struct perf_group_queue *queue, bool pinned)
{
	return pinned ? &queue->store->pinned : &queue->store->flexible;
}

static inline struct list_head *perf_group_chosen(struct perf_group_queue *queue, bool pinned)
{
	return pinned ? &queue->pinned : &queue->flexible;
}

/* The rest is inline because each context switch runs it. */

/* Orders by all of the key but &perf_group_key.off. */
static __always_inline int perf_group_cmp_owner(const struct perf_group_key *a,
						const struct perf_group_key *b)
{
	if (a->cpu != b->cpu)
		return a->cpu < b->cpu ? -1 : 1;
	if (a->pmu != b->pmu)
		return a->pmu < b->pmu ? -1 : 1;
	if (a->cgroup != b->cgroup)
		return a->cgroup < b->cgroup ? -1 : 1;
	return 0;
}

static __always_inline int perf_group_cmp_run(const struct perf_group_key *a,
					      const struct perf_group_key *b)
{
	return perf_group_cmp_owner(a, b) ?: a->off - b->off;
}

static __always_inline int perf_group_find_run(const void *key, const struct rb_node *rb)
{
	return perf_group_cmp_run(key, &rb_entry(rb, struct perf_group_node, rb)->key);
}

/* Returns the group that has waited longest in the run that @key names, or NULL. */
static __always_inline struct perf_group *perf_group_first(struct rb_root *tree,
							   const struct perf_group_key *key)
{
	return rb_entry_safe(rb_find_first(key, tree, perf_group_find_run),
			     struct perf_group, node.rb);
}

/*
 * Adds a run to a merge, given its first group or NULL. A merge is a list of the
 * first unvisited group of each run, oldest first, and is NULL when it is empty. It
 * is linked through the groups, so it needs no memory however deep the cgroup.
 */
static __always_inline void perf_group_merge_add(struct perf_group **merge,
						 struct perf_group *first)
{
	if (!first)
		return;
	while (*merge && (*merge)->node.seq < first->node.seq)
		merge = &(*merge)->next;
	first->next = *merge;
	*merge = first;
}

/*
 * Takes the group that has waited longest from a merge that is not empty. The
 * caller may move that group to another run, and may use its &perf_group.next.
 */
static __always_inline struct perf_group *perf_group_merge_pop(struct perf_group **merge)
{
	struct perf_group *group = *merge;
	struct rb_node *next = rb_next_match(&group->node.key, &group->node.rb,
					     perf_group_find_run);

	*merge = group->next;
	perf_group_merge_add(merge, rb_entry_safe(next, struct perf_group, node.rb));
	return group;
}

#endif /* _KERNEL_EVENTS_GROUPS_STORE_H */
