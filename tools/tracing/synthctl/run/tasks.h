/* SPDX-License-Identifier: GPL-2.0 */
/* Finding the threads of a target in /proc. */
#ifndef RUN_TASKS_H
#define RUN_TASKS_H

#include "plan/target.h"

bool target_has(const struct target *target, pid_t pid, pid_t tid);
bool task_is_running(const char *id, bool whole_process);
bool target_has_ended(const struct target *target);

#endif /* RUN_TASKS_H */
