/* SPDX-License-Identifier: GPL-2.0 */
/* One CPU with one PMU, and as much of perf's core as the policy needs to run. */
#ifndef GROUPS_MODEL_H
#define GROUPS_MODEL_H

#include "policy.h"

#define MAX_GROUPS	64
#define MAX_COUNTERS	8
#define NR_CGROUPS	7
#define THIS_CPU	1
#define TICK		4000000L

/* A binary tree: the parent of cgroups[i] is cgroups[(i - 1) / 2]. */
struct perf_cgroup {
	struct perf_cgroup *parent;
};

struct pmu {
	int counters;
};

/**
 * struct spec - what is asked for
 * @size: how many counters the group takes
 * @needs: a mask of resources, of which the PMU has one each
 * @cpu: a CPU; or -1, for a task's group only
 * @task: it is the task's, not the CPU's
 * @pinned: it is pinned
 * @cgroup: NULL, or for a CPU's group its cgroup
 */
struct spec {
	int size;
	unsigned int needs;
	int cpu;
	bool task;
	bool pinned;
	struct perf_cgroup *cgroup;
};

/**
 * struct group - a group, as the core and the driver see it
 * @group: What the policy sees.
 * @page: Its node among the mapped events.
 * @spec: What was asked for.
 * @open: This entry is in use.
 * @enabled: The group is neither disabled nor in error.
 * @running: The driver has it.
 * @refused: The driver refuses it whatever else runs, as for want of an AUX area.
 * @disable_pending: It is disabled when it next comes off, as after an overflow.
 * @assigned: The PMU has been enabled since it went on, which gives it its counters.
 * @slot: Where the driver keeps its constraint: its position when it went on.
 * @adds: How often it went on.
 * @dels: How often it came off.
 * @refreshes: How often its page was brought up to date.
 * @ticks_run: After how many ticks it was running.
 * @time: For how long it has run.
 */
struct group {
	struct perf_group group;
	struct perf_group_node page;
	struct spec spec;
	bool open, enabled, running, refused, disable_pending, assigned;
	int slot;
	int adds, dels, refreshes;
	int ticks_run;
	long time;
};

/**
 * struct machine - the CPU
 * @hardware: Its PMU.
 * @pmu: What the policy sees of that.
 * @unit: What the policy remembers of it.
 * @cpu_store: The CPU's trees.
 * @task_store: The trees of the one task that has events.
 * @cpu_queue: The CPU's queue.
 * @task_queue: The task's queue.
 * @cgroups: All cgroups, the root first.
 * @groups: All groups.
 * @list: The driver's list of running groups.
 * @listed: How many there are.
 * @withheld: The resources that a sibling thread holds. Nobody is told of a change.
 * @solves: How often the driver was asked whether groups fit.
 * @failures: How often they did not.
 */
struct machine {
	struct pmu hardware;
	struct perf_group_pmu pmu;
	struct perf_group_unit unit;
	struct perf_group_store cpu_store, task_store;
	struct perf_group_queue cpu_queue, task_queue;
	struct perf_cgroup cgroups[NR_CGROUPS];
	struct group groups[MAX_GROUPS];
	struct group *list[MAX_COUNTERS];
	int listed;
	unsigned int withheld;
	int solves, failures;
};

extern struct machine machine;

/* The first open group at or after @g, or NULL. */
struct group *open_group_from(struct group *g);

/* Declares g, which visits each open group. */
#define for_each_group() \
	for (struct group *g = open_group_from(machine.groups); g; g = open_group_from(g + 1))

void machine_reset(int counters);
/* Lets time pass without a tick. */
void machine_wait(long ns);
/* Lets a tick's time pass, and then fires the timer if it is needed. */
void machine_tick(void);
void machine_run_task(bool run);
void machine_switch_cgroup(struct perf_cgroup *to);

struct group *group_open(struct spec spec);
void group_close(struct group *g);
void group_enable(struct group *g, bool on);
void group_map(struct group *g);
/* Closes one event of a group that has several. */
void group_shrink(struct group *g);
bool cgroup_within(struct perf_cgroup *cgroup, struct perf_cgroup *ancestor);
/* May it count, given the CPU, the task and the cgroup? */
bool group_eligible(const struct group *g);

/* Ends a stretch of calls to the driver, as ->pmu_enable() does. */
void driver_enable(void);

/* Ends the program with a message, unless @condition holds. */
#define require(condition) ((condition) ? (void)0 : violated(#condition, __FILE__, __LINE__))
__attribute__((noreturn)) void violated(const char *condition, const char *file, int line);

#endif
