// SPDX-License-Identifier: GPL-2.0
/* Calls the policy as perf's core does. */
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

static struct perf_group_queue *queue_of(const struct group *g)
{
	return g->spec.task ? &machine.task_queue : &machine.cpu_queue;
}

bool cgroup_within(struct perf_cgroup *cgroup, struct perf_cgroup *ancestor)
{
	while (cgroup && cgroup != ancestor)
		cgroup = cgroup->parent;
	return cgroup;
}

bool group_eligible(const struct group *g)
{
	return g->enabled && (g->spec.cpu == -1 || g->spec.cpu == THIS_CPU) &&
	       (!g->spec.task || machine.pmu.task_queue) &&
	       (!g->spec.cgroup || cgroup_within(machine.pmu.cgroup, g->spec.cgroup));
}

/* As the core does it: from the bottom of the driver's list, and without asking the policy. */
static void take_off(struct list_head *running)
{
	while (!list_empty(running))
		perf_group_hw_del(&machine.pmu, list_first_entry(running, struct perf_group, link));
}

static void reschedule(const struct group *g)
{
	if (!group_eligible(g))
		return;
	perf_policy_reschedule(&machine.pmu, g->spec.task, g->spec.pinned);
	driver_enable();
}

void machine_reset(int counters)
{
	memset(&machine, 0, sizeof(machine));
	for (int i = 1; i < NR_CGROUPS; i++)
		machine.cgroups[i].parent = &machine.cgroups[(i - 1) / 2];
	perf_group_queue_init(&machine.cpu_queue);
	perf_group_queue_init(&machine.task_queue);
	INIT_LIST_HEAD(&machine.unit.stack);
	machine.hardware.counters = counters;
	machine.pmu = (struct perf_group_pmu) {
		.unit = &machine.unit,
		.cpu_queue = &machine.cpu_queue,
		.pmu = &machine.hardware,
		.cgroup = &machine.cgroups[0],
		.tick = TICK,
		.cpu = THIS_CPU,
		.ordered = true,
	};
}

void machine_wait(long ns)
{
	machine.pmu.now += ns;
	for (int i = 0; i < machine.listed; i++)
		machine.list[i]->time += ns;
}

void machine_tick(void)
{
	machine_wait(TICK);
	if (perf_policy_need_tick(&machine.pmu))
		perf_policy_tick(&machine.pmu);
	driver_enable();
	for_each_group()
		g->ticks_run += g->running;
}

void machine_run_task(bool run)
{
	if (run == !!machine.pmu.task_queue)
		return;
	if (run) {
		machine.pmu.task_queue = &machine.task_queue;
		perf_policy_task_in(&machine.pmu);
	} else {
		if (perf_policy_need_tick(&machine.pmu))
			perf_policy_task_out(&machine.pmu);
		take_off(&machine.task_queue.pinned);
		take_off(&machine.task_queue.flexible);
		machine.pmu.task_queue = NULL;
		perf_policy_task_left(&machine.pmu);
	}
	driver_enable();
}

void machine_switch_cgroup(struct perf_cgroup *to)
{
	machine.pmu.cgroup = to;
	perf_policy_switch_cgroup(&machine.pmu);
	driver_enable();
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
	g->group.task = spec.task;
	g->group.node.key = (struct perf_group_key) {
		.cpu = spec.cpu,
		.pmu = &machine.hardware,
		.cgroup = spec.cgroup,
	};
	g->page.key = g->group.node.key;
	queue_of(g)->store = spec.task ? &machine.task_store : &machine.cpu_store;
	perf_group_insert(queue_of(g), &g->group);
	reschedule(g);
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
	g->disable_pending = false;
	if (on == g->enabled)
		return;
	if (g->running)
		perf_group_hw_del(&machine.pmu, &g->group);
	g->enabled = on;
	perf_group_set_enabled(queue_of(g), &g->group, on);
	reschedule(g);
}

void group_shrink(struct group *g)
{
	if (g->spec.size == 1)
		return;
	g->spec.size--;
	perf_group_queue_changed(queue_of(g));
	if (!g->running)
		return;
	perf_group_member_stopped(&g->group);
	/* Its later events, and all above them, are now out of their places. */
	g->slot = -1;
}

void group_map(struct group *g)
{
	if (RB_EMPTY_NODE(&g->page.rb))
		perf_group_node_insert(&queue_of(g)->store->mapped, &g->page);
}
