/* SPDX-License-Identifier: GPL-2.0 */
/* The tasks that a measurement is about. */
#ifndef PLAN_TARGET_H
#define PLAN_TARGET_H

#include <sys/types.h>

#include "plan/options.h"
#include "plan/plan.h"

/**
 * struct target - all zeroes is every task
 * @is_command: COMMAND
 * @pids: the processes of -p
 * @tids: the threads of -t
 * @is_user: -u
 * @uid: its user
 * @cgroup: the folder of -G
 * @mark: the variable that a thread has for as long as it belongs to the target
 */
struct target {
	bool is_command;
	struct words pids;
	struct words tids;
	bool is_user;
	uid_t uid;
	const char *cgroup;
	const char *mark;
};

void target_plan(struct target *target, struct plan *plan, const struct options *options,
		 bool command_is_target);
void target_require(const struct target *target, struct plan *plan, struct planned_hist *hist);
unsigned int rows_per_task(const struct options *options);

static inline bool target_changes(const struct target *target)
{
	return target->is_user || target->cgroup;
}

#endif /* PLAN_TARGET_H */
