/* SPDX-License-Identifier: GPL-2.0 */
/* The system calls that were already waiting when a run began, and so have had no start event. */
#ifndef RUN_BLOCKED_H
#define RUN_BLOCKED_H

#include "plan/measure.h"

struct blocked *blocked_find(const struct measurement *m);
void blocked_add_open(const struct blocked *blocked, struct result *result);
void blocked_free(struct blocked *blocked);

#endif /* RUN_BLOCKED_H */
