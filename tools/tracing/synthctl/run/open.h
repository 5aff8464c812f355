/* SPDX-License-Identifier: GPL-2.0 */
/* The waits that have begun and not ended. In a hang, the worst case is one of them. */
#ifndef RUN_OPEN_H
#define RUN_OPEN_H

#include "plan/measure.h"

/* A result lists this many, and counts the rest. */
#define MAX_OPEN_WAITS 20

void open_waits_add(const struct measurement *m, struct result *result, bool last);

#endif /* RUN_OPEN_H */
