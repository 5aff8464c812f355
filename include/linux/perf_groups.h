/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the event group scheduler keeps in perf's structures. Only
 * kernel/events/groups* look inside. The lock of the enclosing context
 * protects each field, unless its description says otherwise.
 */
#ifndef _LINUX_PERF_GROUPS_H
#define _LINUX_PERF_GROUPS_H

#include <linux/rbtree_types.h>
#include <linux/types.h>

struct perf_cgroup;
struct pmu;

/**
 * enum perf_group_state - whether scheduling looks at a group
 * @PERF_GROUP_READY: on the hardware, or waiting for it
 * @PERF_GROUP_PARKED: enabled, but does not fit even when it goes first
 * @PERF_GROUP_OFF: disabled, in error or being closed
 */
enum perf_group_state {
	PERF_GROUP_READY,
	PERF_GROUP_PARKED,
	PERF_GROUP_OFF,
};

/**
 * struct perf_group_key - names a run of neighbouring nodes in a tree
 * @cpu: a CPU, or -1 for any
 * @state: sorts last, so that a walk of the ready groups meets no others
 * @pmu: the PMU that the group is scheduled on
 * @cgroup: NULL unless the group counts for one cgroup
 */
struct perf_group_key {
	int			cpu;
	enum perf_group_state	state;
	struct pmu		*pmu;
	struct perf_cgroup	*cgroup;
};

/**
 * struct perf_group_node - a place in a tree
 * @rb: empty while the node is in no tree
 * @key: the run that the node is in
 * @seq: the order within the run, and between runs when they are merged
 */
struct perf_group_node {
	struct rb_node		rb;
	struct perf_group_key	key;
	u64			seq;
};

/**
 * struct perf_group - a group leader, as the scheduler sees it
 * @node: in the pinned or the flexible tree
 * @link: on one of the lists of a &struct perf_group_queue, or empty
 * @merge_next: during a merge, the head of the next run
 * @pinned: which tree @node is in
 */
struct perf_group {
	struct perf_group_node	node;
	struct list_head	link;
	struct perf_group	*merge_next;
	bool			pinned;
};

/**
 * struct perf_group_store - the trees of one context
 * @pinned: the pinned groups
 * @flexible: the other groups
 * @mapped: the events, leaders or not, that have a mapped page
 * @seq: the last sequence number given out
 */
struct perf_group_store {
	struct rb_root		pinned;
	struct rb_root		flexible;
	struct rb_root		mapped;
	u64			seq;
};

/**
 * struct perf_group_room - identifies what a queue's parked groups did not fit in
 * @cpu: the CPU, or -1 to match no room
 * @epoch: that of the CPU's queue
 * @cgroup: for a task's queue, the cgroup whose events were on the CPU
 */
struct perf_group_room {
	int			cpu;
	unsigned long		epoch;
	struct perf_cgroup	*cgroup;
};

/**
 * struct perf_group_queue - the groups of one context on one PMU
 * @store: the context's trees; NULL until the first group arrives
 * @pinned: the pinned groups on the hardware
 * @flexible: the flexible groups on the hardware
 * @parked: the parked groups
 * @retry: parked groups that are due another try
 * @room: what the groups on @parked did not fit in
 * @epoch: a CPU's: advances when parked groups, its own or any task's, may
 *	have gained room. Needs no lock: only that CPU uses it, with IRQs off.
 * @aged_at: a task's: the context's time when @ticks last advanced
 * @ticks: how often the running groups have gone to the back; times a task's turns
 * @waiting: the last pass left out a group that rotation can help
 * @stale: a group has become ready since the last pass
 * @displaced: a CPU's: it left out a group while a task's groups held counters
 */
struct perf_group_queue {
	struct perf_group_store	*store;
	struct list_head	pinned;
	struct list_head	flexible;
	struct list_head	parked;
	struct list_head	retry;
	struct perf_group_room	room;
	unsigned long		epoch;
	u64			aged_at;
	unsigned int		ticks;
	bool			waiting;
	bool			stale;
	bool			displaced;
};

#endif /* _LINUX_PERF_GROUPS_H */
