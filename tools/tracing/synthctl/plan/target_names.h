/* SPDX-License-Identifier: GPL-2.0 */
/* Targets that the user has named, and not numbered. */
#ifndef PLAN_TARGET_NAMES_H
#define PLAN_TARGET_NAMES_H

#include "plan/options.h"

/*
 * Replaces the names in -p by pids, and sets the cgroup for --unit. Call it before planning.
 * It ends the program if nothing has such a name.
 */
void target_resolve_names(struct options *options);

#endif /* PLAN_TARGET_NAMES_H */
