/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The state that the event group scheduler keeps inside perf's structures. Only
 * the files in kernel/events/groups/ look at it.
 *
 * The lock of the enclosing context protects each field, unless its description
 * says otherwise. No field is used in an NMI.
 */
#ifndef _LINUX_PERF_GROUPS_H
#define _LINUX_PERF_GROUPS_H

#include <linux/rbtree_types.h>
#include <linux/types.h>

struct perf_cgroup;
struct pmu;

/**
 * struct perf_group_key - what a tree is sorted by
 * @cpu: The CPU that the group counts on, or -1 for any.
 * @off: The group is disabled, in error or being closed. This sorts last, so
 *	that a walk of the enabled groups meets no others.
 * @pmu: The PMU that the group is scheduled on.
 * @cgroup: The cgroup that the group counts for, or NULL.
 *
 * Nodes with equal keys are neighbours in their tree, and are called a run.
 */
struct perf_group_key {
	int			cpu;
	bool			off;
	struct pmu		*pmu;
	struct perf_cgroup	*cgroup;
};

/**
 * struct perf_group_node - a place in a tree
 * @rb: The link, which is empty while the node is in no tree.
 * @key: The run that the node belongs to.
 * @seq: The order within the run, and between runs when they are merged. The
 *	group that has waited longest has the lowest number.
 */
struct perf_group_node {
	struct rb_node		rb;
	struct perf_group_key	key;
	u64			seq;
};

/**
 * struct perf_group_choice - which flexible groups fitted at the last search
 * @taken: Bit n is set if the nth group in the order of waiting got counters.
 * @checked_at: When the driver last confirmed that no more groups fit.
 * @cpu: Where it did so. A refusal on one CPU says little about another.
 * @signature: A hash of that order, and of the groups that had priority. The
 *	choice is reused only while they give the same hash.
 * @next_misfit: How many misfits the next search passes over, so that all of
 *	them are retried in turn.
 * @next_waiting: The same for the waiting groups, of which a switch tries one.
 * @left_out: Some group got no counters. If this is clear then every group
 *	fitted, and the other fields have no meaning.
 * @waiting: A group was left out that can run when others make way.
 * @misfits: A group was left out that did not fit although it went first.
 *
 * A choice is only a hint. It points to no group, and the driver still has the
 * last word on whether the groups fit.
 */
struct perf_group_choice {
	u64			taken;
	u64			checked_at;
	int			cpu;
	u32			signature;
	unsigned int		next_misfit;
	u8			next_waiting;
	bool			left_out;
	bool			waiting;
	bool			misfits;
};

/**
 * struct perf_group - a group leader, as the scheduler sees it
 * @node: The group's place in the pinned or the flexible tree.
 * @link: Its place among the chosen groups of its &struct perf_group_queue.
 * @stack: Its place in &perf_group_unit.stack, and under the same rule. This is
 *	empty unless the group is on the hardware.
 * @next: Links groups into a merge or a batch, during one call to the policy.
 * @choice: The first group of a cgroup keeps the CPU's choice for that cgroup.
 * @aged_at: The running time from which the group's present turn is measured.
 * @position: How many groups were below it in the stack when it went on, or -1
 *	if it has lost an event since.
 * @size: How many events it had when it last went on.
 * @kind: A hash of what they count, which is the same for a twin on another CPU.
 * @pinned: Which of the two trees @node is in.
 * @task: The group is a task's, not a CPU's.
 * @misfit: The driver refused the group although it went first.
 * @due: The group goes to the back at the next chance, however briefly it ran.
 */
struct perf_group {
	struct perf_group_node	node;
	struct list_head	link;
	struct list_head	stack;
	struct perf_group	*next;
	struct perf_group_choice choice;
	u64			aged_at;
	int			position;
	unsigned int		size;
	u32			kind;
	bool			pinned;
	bool			task;
	bool			misfit;
	bool			due;
};

/**
 * struct perf_group_store - the trees of one context
 * @pinned: The pinned groups.
 * @flexible: All other groups.
 * @mapped: The events, leaders or not, that have a mapped page.
 * @seq: The last sequence number that was given out.
 */
struct perf_group_store {
	struct rb_root		pinned;
	struct rb_root		flexible;
	struct rb_root		mapped;
	u64			seq;
};

/**
 * struct perf_group_queue - the groups of one context on one PMU
 * @store: The context's trees. This is NULL until the first group arrives.
 * @pinned: The pinned groups that are chosen to run. Between two calls to the
 *	policy, these are the ones on the hardware.
 * @flexible: The same for the flexible groups, in the order of their waiting.
 * @choice: The last choice among this queue's flexible groups. A CPU uses it
 *	while neither a cgroup nor a task has a say in that choice.
 * @cpu_choice: A task keeps here the choice among the CPU's flexible groups
 *	that holds while its own groups go first.
 * @seen_at: When a task's time was last added to @spent.
 * @spent: How long a task has run beside an over-committed CPU since @ticks
 *	last advanced.
 * @ticks: Counts those stretches, to tell when it is the task's turn.
 * @version: Changes whenever an event comes, goes, or is enabled or disabled.
 * @searches: How many more switches may search as thoroughly as a tick does.
 * @left_out: An enabled group is not running, so the timer has to.
 * @waiting: That group can run when others make way: the queue is over-committed.
 */
struct perf_group_queue {
	struct perf_group_store	*store;
	struct list_head	pinned;
	struct list_head	flexible;
	struct perf_group_choice choice;
	struct perf_group_choice cpu_choice;
	u64			seen_at;
	u64			spent;
	unsigned int		ticks;
	unsigned int		version;
	unsigned int		searches;
	bool			left_out;
	bool			waiting;
};

/**
 * struct perf_group_unit - one PMU of one CPU
 * @stack: The groups on the hardware, the CPU's and the task's alike, in the
 *	order in which the driver got them.
 * @left_at: When a task was last switched out while some group was left out.
 * @streak: How many such switches in a row have followed each other closely.
 * @undisplaced: How many flexible events the CPU had running before @displaced was set.
 * @displaced: The CPU left out a group while a task's groups went first.
 * @held: A task that is being switched out has left the PMU disabled.
 *
 * No lock protects these fields. Only their own CPU uses them, with IRQs off.
 */
struct perf_group_unit {
	struct list_head	stack;
	u64			left_at;
	unsigned int		streak;
	unsigned int		undisplaced;
	bool			displaced;
	bool			held;
};

#endif /* _LINUX_PERF_GROUPS_H */
