/* SPDX-License-Identifier: GPL-2.0 */
/* One CPU with one PMU, and as much of perf's core as the policy needs to run. */
#ifndef GROUPS_MODEL_H
#define GROUPS_MODEL_H

#include "policy.h"

#define MAX_GROUPS	64
#define MAX_COUNTERS	8
#define NR_CGROUPS	7
#define THIS_CPU	1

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

struct group {
	struct perf_group group;
	struct perf_group_node page;
	struct spec spec;
	bool open, enabled, running;
	int adds, dels, refreshes;
	int ticks_run;
};

struct machine {
	struct pmu hardware;
	struct perf_group_pmu pmu;
	struct perf_group_store cpu_store, task_store;
	struct perf_group_queue cpu_queue, task_queue;
	struct perf_cgroup cgroups[NR_CGROUPS];
	struct group groups[MAX_GROUPS];
	int used;
	unsigned int taken;
	int failures;
};

extern struct machine machine;

/* The first open group at or after @g, or NULL. */
struct group *open_group_from(struct group *g);

/* Declares g, which visits each open group. */
#define for_each_group() \
	for (struct group *g = open_group_from(machine.groups); g; g = open_group_from(g + 1))

void machine_reset(int counters);
void machine_tick(void);
void machine_run_task(bool run);
void machine_switch_cgroup(struct perf_cgroup *to);

struct group *group_open(struct spec spec);
void group_close(struct group *g);
void group_enable(struct group *g, bool on);
void group_map(struct group *g);
/* May it count, given the CPU, the task and the cgroup? */
bool group_eligible(const struct group *g);

/* Ends the program with a message, unless @condition holds. */
#define require(condition) ((condition) ? (void)0 : violated(#condition, __FILE__, __LINE__))
__attribute__((noreturn)) void violated(const char *condition, const char *file, int line);

#endif
