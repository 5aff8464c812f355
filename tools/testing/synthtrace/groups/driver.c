// SPDX-License-Identifier: GPL-2.0
/*
 * Supplies the calls that choose.h needs, with the habits of x86's driver, and
 * ends the program at any sequence of them that would make that driver miscount.
 */
#include "model.h"

static struct group *model_of(struct perf_group *group)
{
	return container_of(group, struct group, group);
}

static void disable(struct group *g)
{
	g->enabled = false;
	g->disable_pending = false;
	perf_group_set_enabled(g->spec.task ? &machine.task_queue : &machine.cpu_queue,
			       &g->group, false);
}

static bool fits(struct perf_group *batch)
{
	unsigned int taken = 0;
	int used = 0;

	for (int i = 0; i < machine.listed; i++) {
		used += machine.list[i]->spec.size;
		taken |= machine.list[i]->spec.needs;
	}
	for (; batch; batch = batch->next) {
		struct group *g = model_of(batch);

		if (g->refused || g->spec.needs & (taken | machine.withheld))
			return false;
		used += g->spec.size;
		taken |= g->spec.needs;
	}
	return used <= machine.hardware.counters;
}

bool perf_group_hw_add(struct perf_group_pmu *pmu, struct perf_group *batch)
{
	bool success = fits(batch);

	/* Even an attempt that fails writes constraints into the slots after the last position. */
	for (int i = 0; i < machine.listed; i++)
		require(machine.list[i]->slot == i);
	machine.solves++;
	machine.failures += !success;
	for (; batch; batch = batch->next) {
		struct group *g = model_of(batch);

		require(group_eligible(g) && !g->running);
		if (!success) {
			perf_group_stopped(batch);
			if (g->disable_pending)
				disable(g);
			continue;
		}
		batch->size = g->spec.size;
		batch->kind = (g->spec.size + MAX_COUNTERS * g->spec.needs) * 0x61c88647U >> 8;
		g->running = true;
		g->assigned = false;
		g->slot = machine.listed;
		g->adds++;
		machine.list[machine.listed++] = g;
	}
	return success;
}

void perf_group_hw_del(struct perf_group_pmu *pmu, struct perf_group *group)
{
	struct group *g = model_of(group);
	int kept = 0;

	require(g->running && g->assigned);
	for (int i = 0; i < machine.listed; i++)
		if (machine.list[i] != g)
			machine.list[kept++] = machine.list[i];
	machine.listed = kept;
	g->running = false;
	g->dels++;
	perf_group_stopped(group);
	if (g->disable_pending)
		disable(g);
}

void driver_enable(void)
{
	for (int i = 0; i < machine.listed; i++)
		machine.list[i]->assigned = true;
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

u64 perf_group_hw_time(struct perf_group *group)
{
	require(model_of(group)->running);
	return model_of(group)->time;
}

void perf_group_hw_refresh(struct perf_group_node *node)
{
	container_of(node, struct group, page)->refreshes++;
}

struct perf_cgroup *perf_group_cgroup_parent(struct perf_cgroup *cgroup)
{
	return cgroup->parent;
}
