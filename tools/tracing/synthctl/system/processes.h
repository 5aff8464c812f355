/* SPDX-License-Identifier: GPL-2.0 */
/* Finds the processes that run now. The lists have pids as text, and never synthctl's own. */
#ifndef SYSTEM_PROCESSES_H
#define SYSTEM_PROCESSES_H

#include "util/words.h"

/* Adds to @pids those that have @name, or whose program has. Returns whether there are any. */
bool processes_called(const char *name, struct words *pids);

/* Returns the descendants of @pids, without @pids and without those that started synthctl. */
struct words processes_below(const struct words *pids);

#endif /* SYSTEM_PROCESSES_H */
