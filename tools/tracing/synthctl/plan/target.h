/* SPDX-License-Identifier: GPL-2.0 */
/* The target is the set of tasks that a measurement is about. */
#ifndef PLAN_TARGET_H
#define PLAN_TARGET_H

#include <sys/types.h>

#include "plan/options.h"
#include "plan/plan.h"

/**
 * struct target - the tasks whose events count
 * @is_set: some tasks are left out
 * @is_command: the target is COMMAND, with its threads and children
 * @pids: the processes of -p
 * @descendants: the processes that those had started before the run
 * @tids: the threads of -t
 * @is_user: the target is the tasks of the user given to -u
 * @uid: that user's id
 * @cgroup: the folder of the cgroup given to -G or --unit, or NULL
 * @cgroup_id: its inode number
 *
 * A zeroed struct means that every task counts.
 */
struct target {
	bool is_set;
	bool is_command;
	struct words pids;
	struct words descendants;
	struct words tids;
	bool is_user;
	uid_t uid;
	const char *cgroup;
	ino_t cgroup_id;
};

void target_plan(struct target *target, struct plan *plan, const struct options *options,
		 bool command_is_target);
void target_require(const struct target *target, struct planned_hist *hist, const char *task);
const char *target_title(const struct target *target);
bool in_pid_namespace(void);

#endif /* PLAN_TARGET_H */
