// SPDX-License-Identifier: GPL-2.0
/*
 * Stores perf's event groups, and chooses which of them count.
 *
 * A tree holds a context's groups as runs, one for each CPU, PMU, cgroup and
 * state. A run is in order of sequence number, which is the order in which its
 * groups last ran. A pass merges the runs that apply here and now, and offers
 * each group to the PMU, so the one that has waited longest goes first.
 *
 * The first flexible group of a pass has all the room that rotation can give
 * it. If it does not fit it is parked, in a run that passes do not visit, until
 * the room may have grown. So the head of the order always runs or leaves,
 * which bounds every group's wait.
 *
 * See Documentation/perf-groups.rst.
 */
#include <linux/container_of.h>

#include "policy.h"

/* Fewer than end a pass, so that retries never leave the counters empty. */
#define MAX_RETRIES	(PERF_POLICY_MAX_FAILURES / 2)

#define node_of(ptr)	rb_entry_safe(ptr, struct perf_group_node, rb)

/* Orders by all of the key but the state. */
static __always_inline int compare_owner(const struct perf_group_key *a,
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

static __always_inline int compare_run(const struct perf_group_key *a,
				       const struct perf_group_key *b)
{
	return compare_owner(a, b) ?: (int)a->state - (int)b->state;
}

static __always_inline int find_owner(const void *key, const struct rb_node *rb)
{
	return compare_owner(key, &rb_entry(rb, struct perf_group_node, rb)->key);
}

static __always_inline int find_run(const void *key, const struct rb_node *rb)
{
	return compare_run(key, &rb_entry(rb, struct perf_group_node, rb)->key);
}

static __always_inline bool node_less(struct rb_node *left, const struct rb_node *right)
{
	const struct perf_group_node *a = rb_entry(left, struct perf_group_node, rb);
	const struct perf_group_node *b = rb_entry(right, struct perf_group_node, rb);
	int order = compare_run(&a->key, &b->key);

	return order ? order < 0 : a->seq < b->seq;
}

/**
 * perf_group_node_insert - add a node to a tree
 * @tree: the tree
 * @node: in no tree, with its key and sequence number set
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
 * perf_group_node_first - start a walk of the nodes that have no cgroup
 * @tree: the tree
 * @cpu: their CPU, or -1
 * @pmu: their PMU
 *
 * Return: the first such node, whatever its state, or NULL.
 */
struct perf_group_node *perf_group_node_first(struct rb_root *tree, int cpu, struct pmu *pmu)
{
	struct perf_group_key key = { .cpu = cpu, .pmu = pmu };

	return node_of(rb_find_first(&key, tree, find_owner));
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

static struct rb_root *tree_of(struct perf_group_queue *queue, bool pinned)
{
	return pinned ? &queue->store->pinned : &queue->store->flexible;
}

static struct list_head *running_list(struct perf_group_queue *queue, bool pinned)
{
	return pinned ? &queue->pinned : &queue->flexible;
}

static void reinsert(struct perf_group_queue *queue, struct perf_group *group,
		     enum perf_group_state state, u64 seq)
{
	struct rb_root *tree = tree_of(queue, group->pinned);

	rb_erase(&group->node.rb, tree);
	group->node.key.state = state;
	group->node.seq = seq;
	perf_group_node_insert(tree, &group->node);
}

/**
 * perf_group_init - prepare a group that is in no queue
 * @group: the group
 */
void perf_group_init(struct perf_group *group)
{
	RB_CLEAR_NODE(&group->node.rb);
	INIT_LIST_HEAD(&group->link);
}

/**
 * perf_group_queue_init - prepare an empty queue
 * @queue: zeroed memory
 */
void perf_group_queue_init(struct perf_group_queue *queue)
{
	INIT_LIST_HEAD(&queue->pinned);
	INIT_LIST_HEAD(&queue->flexible);
	INIT_LIST_HEAD(&queue->parked);
	INIT_LIST_HEAD(&queue->retry);
}

/**
 * perf_group_insert - add a group at the back of a queue
 * @queue: a queue that has its store
 * @group: with its key and &perf_group.pinned set
 * @running: it is on the hardware already, having outlived its leader
 */
void perf_group_insert(struct perf_group_queue *queue, struct perf_group *group, bool running)
{
	group->node.seq = ++queue->store->seq;
	perf_group_node_insert(tree_of(queue, group->pinned), &group->node);
	if (running)
		list_add_tail(&group->link, running_list(queue, group->pinned));
}

/**
 * perf_group_remove - take a group out of its queue
 * @queue: the queue
 * @group: a group that is not on the hardware
 */
void perf_group_remove(struct perf_group_queue *queue, struct perf_group *group)
{
	list_del_init(&group->link);
	perf_group_node_remove(tree_of(queue, group->pinned), &group->node);
}

/**
 * perf_group_set_enabled - let passes see a group, or hide it from them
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
	u64 seq = on && group->pinned ? ++queue->store->seq : group->node.seq;

	list_del_init(&group->link);
	reinsert(queue, group, on ? PERF_GROUP_READY : PERF_GROUP_OFF, seq);
}

/**
 * perf_group_set_seq - give a group the place that another has in its own queue
 * @queue: the queue of @group
 * @group: the group
 * @seq: the other's sequence number
 */
void perf_group_set_seq(struct perf_group_queue *queue, struct perf_group *group, u64 seq)
{
	if (queue->store->seq < seq)
		queue->store->seq = seq;
	reinsert(queue, group, group->node.key.state, seq);
}

/*
 * A merge is a list of the first unvisited group of each run, oldest first.
 * Being linked through the groups, it needs no memory however deep the cgroup.
 */
static __always_inline void merge_add(struct perf_group **merge, struct rb_node *rb)
{
	struct perf_group *group;

	if (!rb)
		return;
	group = container_of(rb, struct perf_group, node.rb);
	while (*merge && (*merge)->node.seq < group->node.seq)
		merge = &(*merge)->merge_next;
	group->merge_next = *merge;
	*merge = group;
}

static void merge_add_run(struct perf_group **merge, struct rb_root *tree,
			  const struct perf_group_key *key)
{
	merge_add(merge, rb_find_first(key, tree, find_run));
}

/* The caller may move the group that it is given to another run. */
static __always_inline struct perf_group *merge_pop(struct perf_group **merge)
{
	struct perf_group *group = *merge;

	*merge = group->merge_next;
	merge_add(merge, rb_next_match(&group->node.key, &group->node.rb, find_run));
	return group;
}

/* The ready groups of the running cgroup and its ancestors, less those that @from had. */
static struct perf_group *merge_cgroups(const struct perf_group_pmu *pmu, struct rb_root *tree,
					struct perf_cgroup *from)
{
	struct perf_group_key key = { .cpu = pmu->cpu, .pmu = pmu->pmu, .cgroup = pmu->cgroup };
	struct perf_group *merge = NULL;

	while (key.cgroup && !(from && perf_group_cgroup_within(from, key.cgroup))) {
		merge_add_run(&merge, tree, &key);
		key.cgroup = perf_group_cgroup_parent(key.cgroup);
	}
	return merge;
}

/* All the ready groups of @queue that may count here and now. */
static struct perf_group *merge_all(const struct perf_group_pmu *pmu,
				    struct perf_group_queue *queue, bool pinned)
{
	struct perf_group_key key = { .cpu = -1, .pmu = pmu->pmu };
	struct perf_group *merge = NULL;
	struct rb_root *tree;

	if (!queue->store)
		return NULL;
	tree = tree_of(queue, pinned);
	if (queue == pmu->cpu_queue)
		merge = merge_cgroups(pmu, tree, NULL);
	else
		merge_add_run(&merge, tree, &key);
	key.cpu = pmu->cpu;
	merge_add_run(&merge, tree, &key);
	return merge;
}

static void refresh_run(struct rb_root *tree, const struct perf_group_key *key)
{
	struct perf_group_node *node, *next;

	for (node = node_of(rb_find_first(key, tree, find_owner)); node; node = next) {
		next = perf_group_node_next(node);
		perf_group_hw_refresh(node);
	}
}

static bool has_parked(const struct perf_group_queue *queue)
{
	return !list_empty(&queue->parked) || !list_empty(&queue->retry);
}

/*
 * A waiting event's times follow from its context's clock, so a pass need not
 * visit it. But the reader of a mapped page extrapolates from the last update,
 * and would count the time for which that clock stood still.
 */
static void refresh_pages(const struct perf_group_pmu *pmu, struct perf_group_queue *queue)
{
	struct perf_group_key key = { .cpu = pmu->cpu, .pmu = pmu->pmu };
	struct rb_root *tree = &queue->store->mapped;

	if (RB_EMPTY_ROOT(tree))
		return;
	refresh_run(tree, &key);
	if (queue != pmu->cpu_queue) {
		key.cpu = -1;
		refresh_run(tree, &key);
		return;
	}
	key.cgroup = pmu->cgroup;
	for (; key.cgroup; key.cgroup = perf_group_cgroup_parent(key.cgroup))
		refresh_run(tree, &key);
}

static __always_inline bool try_add(struct perf_group_pmu *pmu, struct perf_group_queue *queue,
				    struct perf_group *group)
{
	if (!perf_group_hw_add(pmu, group))
		return false;
	list_add_tail(&group->link, running_list(queue, group->pinned));
	return true;
}

static void evict(struct perf_group_pmu *pmu, struct list_head *running)
{
	struct perf_group *group, *next;

	list_for_each_entry_safe(group, next, running, link)
		perf_group_hw_del(pmu, group);
}

static struct perf_group_room room_now(const struct perf_group_pmu *pmu,
				       const struct perf_group_queue *queue)
{
	struct perf_group_room room = { .cpu = pmu->cpu, .epoch = pmu->cpu_queue->epoch };

	/* A task's room also depends on whether it gets turns, and on the cgroup's groups. */
	if (queue != pmu->cpu_queue) {
		room.epoch = 2 * room.epoch + pmu->cpu_queue->waiting;
		room.cgroup = pmu->cgroup;
	}
	return room;
}

static bool room_changed(const struct perf_group_pmu *pmu, const struct perf_group_queue *queue)
{
	struct perf_group_room now = room_now(pmu, queue);

	return now.cpu != queue->room.cpu || now.epoch != queue->room.epoch ||
	       now.cgroup != queue->room.cgroup;
}

static void park(struct perf_group_pmu *pmu, struct perf_group_queue *queue,
		 struct perf_group *group)
{
	/* What the CPU's group used to take, a task's may now have. */
	if (queue == pmu->cpu_queue)
		perf_policy_retry_all(pmu);
	queue->room = room_now(pmu, queue);
	list_add_tail(&group->link, &queue->parked);
	reinsert(queue, group, PERF_GROUP_PARKED, group->node.seq);
}

/* A group has not run since it was parked, so it comes back near the head. */
static void unpark_some(const struct perf_group_pmu *pmu, struct perf_group_queue *queue)
{
	struct perf_group *group;

	if (room_changed(pmu, queue))
		list_splice_tail_init(&queue->parked, &queue->retry);
	for (int i = 0; i < MAX_RETRIES && !list_empty(&queue->retry); i++) {
		group = list_first_entry(&queue->retry, struct perf_group, link);
		list_del_init(&group->link);
		reinsert(queue, group, PERF_GROUP_READY, group->node.seq);
	}
}

/*
 * One pass over the flexible groups of @queue, none of which is running.
 * @best_room: no later tick would leave this queue more counters than it has now.
 * Returns whether any group was left out.
 */
static bool fill(struct perf_group_pmu *pmu, struct perf_group_queue *queue, bool best_room)
{
	struct perf_group *merge, *group;
	bool waiting = false;
	int failures = 0;

	if (has_parked(queue))
		unpark_some(pmu, queue);
	merge = merge_all(pmu, queue, false);
	while (merge && failures < PERF_POLICY_MAX_FAILURES) {
		group = merge_pop(&merge);
		if (try_add(pmu, queue, group) || group->node.key.state == PERF_GROUP_OFF)
			continue;
		failures++;
		if (best_room && list_empty(&queue->flexible))
			park(pmu, queue, group);
		else
			waiting = true;
	}
	queue->waiting = waiting || merge;
	queue->stale = false;
	if (failures || has_parked(queue))
		refresh_pages(pmu, queue);
	return failures;
}

static void fill_cpu(struct perf_group_pmu *pmu)
{
	struct perf_group_queue *task = pmu->task_queue;
	bool task_pinned = task && !list_empty(&task->pinned);
	bool task_first = task && !list_empty(&task->flexible);

	if (fill(pmu, pmu->cpu_queue, !task_first) && (task_pinned || task_first))
		pmu->cpu_queue->displaced = true;
}

/* A CPU's set that fits is never disturbed. One that takes turns gives the task one. */
static bool is_task_turn(const struct perf_group_pmu *pmu)
{
	struct perf_group_queue *task = pmu->task_queue;

	return pmu->cpu_queue->waiting && task &&
	       task->ticks % PERF_POLICY_TASK_TURN == PERF_POLICY_TASK_TURN - 1 &&
	       merge_all(pmu, task, false);
}

static void fill_task_first(struct perf_group_pmu *pmu)
{
	evict(pmu, &pmu->cpu_queue->flexible);
	fill(pmu, pmu->task_queue, true);
	fill_cpu(pmu);
}

static void fill_task_last(struct perf_group_pmu *pmu)
{
	fill(pmu, pmu->task_queue, !pmu->cpu_queue->waiting);
}

/* Chooses the task's flexible groups afresh, and with @cpu_too the CPU's. */
static void refill(struct perf_group_pmu *pmu, bool cpu_too)
{
	if (pmu->task_queue)
		evict(pmu, &pmu->task_queue->flexible);
	if (is_task_turn(pmu)) {
		fill_task_first(pmu);
		return;
	}
	if (cpu_too) {
		evict(pmu, &pmu->cpu_queue->flexible);
		fill_cpu(pmu);
	}
	if (pmu->task_queue)
		fill_task_last(pmu);
}

/**
 * perf_policy_add_pinned - put a queue's pinned groups on the hardware
 * @pmu: the PMU, from which the caller has taken all that has lower priority
 * @queue: one of its queues, with no pinned group running
 */
void perf_policy_add_pinned(struct perf_group_pmu *pmu, struct perf_group_queue *queue)
{
	struct perf_group *merge = merge_all(pmu, queue, true), *group;

	while (merge) {
		group = merge_pop(&merge);
		if (!try_add(pmu, queue, group) && group->node.key.state != PERF_GROUP_OFF)
			perf_group_hw_reject(group);
	}
}

/**
 * perf_policy_add_flexible - fill the free counters from a queue
 * @pmu: the PMU
 * @queue: one of its queues, with no flexible group running
 *
 * If it is the task's turn, this displaces some of the CPU's groups.
 */
void perf_policy_add_flexible(struct perf_group_pmu *pmu, struct perf_group_queue *queue)
{
	if (queue == pmu->cpu_queue)
		fill_cpu(pmu);
	else if (is_task_turn(pmu))
		fill_task_first(pmu);
	else
		fill_task_last(pmu);
}

/**
 * perf_policy_age - send the running flexible groups to the back
 * @queue: their queue
 */
void perf_policy_age(struct perf_group_queue *queue)
{
	struct perf_group *group;

	list_for_each_entry(group, &queue->flexible, link)
		reinsert(queue, group, PERF_GROUP_READY, ++queue->store->seq);
	queue->ticks++;
}

static bool needs_pass(const struct perf_group_pmu *pmu, const struct perf_group_queue *queue)
{
	return queue->waiting || queue->stale || !list_empty(&queue->retry) ||
	       (!list_empty(&queue->parked) && room_changed(pmu, queue));
}

/**
 * perf_policy_need_tick - could a tick put another group on the hardware?
 * @pmu: the PMU
 *
 * Return: whether the multiplexing timer has to run.
 */
bool perf_policy_need_tick(const struct perf_group_pmu *pmu)
{
	return needs_pass(pmu, pmu->cpu_queue) ||
	       (pmu->task_queue && needs_pass(pmu, pmu->task_queue));
}

/**
 * perf_policy_tick - give the counters to the groups that have waited longest
 * @pmu: the PMU
 * @task_too: there is a task, and its running groups have had their time
 */
void perf_policy_tick(struct perf_group_pmu *pmu, bool task_too)
{
	bool cpu_too = needs_pass(pmu, pmu->cpu_queue);

	if (cpu_too)
		perf_policy_age(pmu->cpu_queue);
	if (task_too)
		perf_policy_age(pmu->task_queue);
	refill(pmu, cpu_too);
}

/* Takes off the groups of cgroups that no longer run, and returns whether there were any. */
static bool evict_foreign(struct perf_group_pmu *pmu, struct list_head *running)
{
	struct perf_group *group, *next;
	bool any = false;

	list_for_each_entry_safe(group, next, running, link) {
		struct perf_cgroup *cgroup = group->node.key.cgroup;

		if (!cgroup || perf_group_cgroup_within(pmu->cgroup, cgroup))
			continue;
		perf_group_hw_del(pmu, group);
		any = true;
	}
	return any;
}

static bool add_all(struct perf_group_pmu *pmu, struct perf_group *merge)
{
	while (merge)
		if (!try_add(pmu, pmu->cpu_queue, merge_pop(&merge)))
			return false;
	return true;
}

static void start_over(struct perf_group_pmu *pmu)
{
	struct perf_group_queue *cpu = pmu->cpu_queue, *task = pmu->task_queue;

	if (task) {
		evict(pmu, &task->flexible);
		evict(pmu, &task->pinned);
	}
	evict(pmu, &cpu->flexible);
	evict(pmu, &cpu->pinned);
	perf_policy_add_pinned(pmu, cpu);
	if (task)
		perf_policy_add_pinned(pmu, task);
	refill(pmu, true);
}

/**
 * perf_policy_switch_cgroup - exchange one cgroup's groups for another's
 * @pmu: the PMU, whose &perf_group_pmu.cgroup is the new one
 * @from: the old one
 *
 * The groups that both have are left alone, unless the counters are too few:
 * then the arriving groups must compete with them by priority and age.
 */
void perf_policy_switch_cgroup(struct perf_group_pmu *pmu, struct perf_cgroup *from)
{
	struct perf_group_queue *cpu = pmu->cpu_queue;
	bool freed;

	if (!cpu->store)
		return;
	freed = evict_foreign(pmu, &cpu->flexible);
	if (evict_foreign(pmu, &cpu->pinned)) {
		perf_policy_retry(cpu);
		freed = true;
	}
	if (!add_all(pmu, merge_cgroups(pmu, &cpu->store->pinned, from)))
		start_over(pmu);
	else if (!add_all(pmu, merge_cgroups(pmu, &cpu->store->flexible, from)))
		refill(pmu, true);
	else if (freed && perf_policy_need_tick(pmu))
		refill(pmu, needs_pass(pmu, cpu));
	if (has_parked(cpu))
		refresh_pages(pmu, cpu);
}

/**
 * perf_policy_task_left - give back the counters that a task took from the CPU
 * @pmu: the PMU, now without a task
 */
void perf_policy_task_left(struct perf_group_pmu *pmu)
{
	if (!pmu->cpu_queue->displaced)
		return;
	pmu->cpu_queue->displaced = false;
	perf_policy_retry(pmu->cpu_queue);
	refill(pmu, true);
}
