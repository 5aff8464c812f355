// SPDX-License-Identifier: GPL-2.0
/*
 * Events know a cgroup by its id, and its folder may be gone by the time that the id is
 * read. So a measurement that shows cgroups keeps the path of each one that is removed.
 */
#include "plan/measure.h"
#include "plan/sizes.h"

/* A path takes much room, and cgroups end far less often than tasks. */
#define TASKS_PER_CGROUP	4
#define MOST_REMOVED		16384

static bool names_cgroups(const struct column_sources *sources)
{
	for (size_t i = 0; i < sources->nr; i++)
		if (sources->at[i].naming == NAME_CGROUP)
			return true;
	return false;
}

void cgroups_plan(struct measurement *m)
{
	struct planned_hist removed = {
		.keys = "id,path", .filter = "root == 0", .role = ROLE_CGROUPS,
		.size = size_for_new_tasks() / TASKS_PER_CGROUP, .grows_to = MOST_REMOVED,
	};

	if (m->are_stretches || names_cgroups(&m->keys) || names_cgroups(&m->context))
		removed.event = event_read("cgroup:cgroup_rmdir");
	if (removed.event)
		plan_hist(&m->plan, removed);
}
