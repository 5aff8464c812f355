/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Most of the time that threads wait, they wait for work or for a timer, which holds nobody up.
 * A latency result that can tell such waits has the value VALUE_IDLE, which is their part of the
 * total. The rest of the total is "busy" time.
 */
#ifndef RESULT_IDLE_H
#define RESULT_IDLE_H

#include "result/result.h"

/*
 * The rows of the recipes syscall and offcpu are idle or not as a whole, if they have the key
 * that tells. The first adds the value to a result without rows, and the second fills it in.
 */
void result_add_idle(struct result *shape);
void result_mark_idle(struct result *result);

bool result_has_idle(const struct result *result);

/* Returns the row's total, less any idle time. */
struct cell row_busy(const struct result *result, const struct row *row);

/* Returns whether the row has time, and all of it is idle. */
bool row_is_idle(const struct result *result, const struct row *row);

#endif /* RESULT_IDLE_H */
