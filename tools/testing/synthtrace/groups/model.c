// SPDX-License-Identifier: GPL-2.0
/* The driver's side of policy.h, which also checks every call that it gets. */
#include <string.h>

#include "model.h"

struct machine machine;

struct group *open_group_from(struct group *g)
{
	for (; g < machine.groups + MAX_GROUPS; g++)
		if (g->open)
			return g;
	return NULL;
}

static struct group *model_of(struct perf_group *group)
{
	return container_of(group, struct group, group);
}

static struct perf_group_queue *queue_of(const struct group *g)
{
	return g->spec.task ? &machine.task_queue : &machine.cpu_queue;
}

struct perf_cgroup *perf_group_cgroup_parent(struct perf_cgroup *cgroup)
{
	return cgroup->parent;
}

bool perf_group_cgroup_within(struct perf_cgroup *cgroup, struct perf_cgroup *ancestor)
{
	while (cgroup && cgroup != ancestor)
		cgroup = cgroup->parent;
	return cgroup;
}

bool group_eligible(const struct group *g)
{
	return g->enabled && (g->spec.cpu == -1 || g->spec.cpu == THIS_CPU) &&
	       (!g->spec.task || machine.pmu.task_queue) &&
	       (!g->spec.cgroup || perf_group_cgroup_within(machine.pmu.cgroup, g->spec.cgroup));
}

bool perf_group_hw_add(struct perf_group_pmu *pmu, struct perf_group *group)
{
	struct group *g = model_of(group);

	require(group_eligible(g) && !g->running);
	if (machine.used + g->spec.size > machine.hardware.counters ||
	    machine.taken & g->spec.needs) {
		machine.failures++;
		return false;
	}
	machine.used += g->spec.size;
	machine.taken |= g->spec.needs;
	g->running = true;
	g->adds++;
	return true;
}

void perf_group_hw_del(struct perf_group_pmu *pmu, struct perf_group *group)
{
	struct group *g = model_of(group);

	require(g->running);
	machine.used -= g->spec.size;
	machine.taken &= ~g->spec.needs;
	g->running = false;
	g->dels++;
	perf_group_stopped(group);
}

static void disable(struct group *g)
{
	if (g->running)
		perf_group_hw_del(&machine.pmu, &g->group);
	g->enabled = false;
	perf_group_set_enabled(queue_of(g), &g->group, false);
	perf_policy_retry(queue_of(g));
	if (!g->spec.task || g->spec.pinned)
		perf_policy_retry_all(&machine.pmu);
}

/* Only what has at least a pinned group's priority may be in its way. */
void perf_group_hw_reject(struct perf_group *group)
{
	struct group *loser = model_of(group);

	require(loser->spec.pinned);
	for_each_group()
		require(!g->running || (g->spec.pinned && g->spec.task <= loser->spec.task));
	disable(loser);
}

void perf_group_hw_refresh(struct perf_group_node *node)
{
	container_of(node, struct group, page)->refreshes++;
}

static void take_off(struct list_head *running)
{
	while (!list_empty(running))
		perf_group_hw_del(&machine.pmu, list_first_entry(running, struct perf_group, link));
}

/* As the core does it: all of this priority and below comes off, and goes on in order. */
static void reschedule(bool task, bool pinned)
{
	struct perf_group_pmu *pmu = &machine.pmu;

	if (task && !pmu->task_queue)
		return;
	take_off(&machine.task_queue.flexible);
	if (pinned || !task)
		take_off(&machine.cpu_queue.flexible);
	if (pinned)
		take_off(&machine.task_queue.pinned);
	if (pinned && !task) {
		take_off(&machine.cpu_queue.pinned);
		perf_policy_add_pinned(pmu, pmu->cpu_queue);
	}
	if (pinned && pmu->task_queue)
		perf_policy_add_pinned(pmu, pmu->task_queue);
	if (pinned || !task)
		perf_policy_add_flexible(pmu, pmu->cpu_queue);
	if (pmu->task_queue)
		perf_policy_add_flexible(pmu, pmu->task_queue);
}

void machine_reset(int counters)
{
	memset(&machine, 0, sizeof(machine));
	for (int i = 1; i < NR_CGROUPS; i++)
		machine.cgroups[i].parent = &machine.cgroups[(i - 1) / 2];
	perf_group_queue_init(&machine.cpu_queue);
	perf_group_queue_init(&machine.task_queue);
	machine.hardware.counters = counters;
	machine.pmu = (struct perf_group_pmu) {
		.cpu_queue = &machine.cpu_queue,
		.pmu = &machine.hardware,
		.cgroup = &machine.cgroups[0],
		.cpu = THIS_CPU,
	};
}

void machine_tick(void)
{
	if (perf_policy_need_tick(&machine.pmu))
		perf_policy_tick(&machine.pmu, machine.pmu.task_queue);
	for_each_group()
		g->ticks_run += g->running;
}

void machine_run_task(bool run)
{
	if (run == !!machine.pmu.task_queue)
		return;
	if (run) {
		machine.pmu.task_queue = &machine.task_queue;
		reschedule(true, !RB_EMPTY_ROOT(&machine.task_store.pinned));
		return;
	}
	take_off(&machine.task_queue.flexible);
	take_off(&machine.task_queue.pinned);
	machine.pmu.task_queue = NULL;
	perf_policy_task_left(&machine.pmu);
}

void machine_switch_cgroup(struct perf_cgroup *to)
{
	struct perf_cgroup *from = machine.pmu.cgroup;

	machine.pmu.cgroup = to;
	perf_policy_switch_cgroup(&machine.pmu, from);
}

/* Returns NULL if there are too many. */
struct group *group_open(struct spec spec)
{
	struct group *g = machine.groups;

	while (g->open)
		if (++g == machine.groups + MAX_GROUPS)
			return NULL;
	*g = (struct group) { .spec = spec, .open = true, .enabled = true };
	perf_group_init(&g->group);
	RB_CLEAR_NODE(&g->page.rb);
	g->group.pinned = spec.pinned;
	g->group.node.key = (struct perf_group_key) {
		.cpu = spec.cpu,
		.pmu = &machine.hardware,
		.cgroup = spec.cgroup,
	};
	g->page.key = g->group.node.key;
	queue_of(g)->store = spec.task ? &machine.task_store : &machine.cpu_store;
	perf_group_insert(queue_of(g), &g->group, false);
	if (group_eligible(g))
		reschedule(spec.task, spec.pinned);
	return g;
}

void group_close(struct group *g)
{
	group_enable(g, false);
	perf_group_remove(queue_of(g), &g->group);
	if (!RB_EMPTY_NODE(&g->page.rb))
		perf_group_node_remove(&queue_of(g)->store->mapped, &g->page);
	g->open = false;
}

void group_enable(struct group *g, bool on)
{
	if (on == g->enabled)
		return;
	if (!on) {
		disable(g);
		return;
	}
	g->enabled = true;
	perf_group_set_enabled(queue_of(g), &g->group, true);
	if (group_eligible(g))
		reschedule(g->spec.task, g->spec.pinned);
}

void group_map(struct group *g)
{
	if (RB_EMPTY_NODE(&g->page.rb))
		perf_group_node_insert(&queue_of(g)->store->mapped, &g->page);
}
