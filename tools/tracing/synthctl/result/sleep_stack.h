/* SPDX-License-Identifier: GPL-2.0 */
/* What the kernel's stack tells of a task that has left its CPU. The innermost frame is first. */
#ifndef RESULT_SLEEP_STACK_H
#define RESULT_SLEEP_STACK_H

#include <stdbool.h>

/* Returns the frames from the one that called the scheduler on, or all if there is none. */
const char *stack_past_scheduler(const char *frames);

/* Returns whether the task waits for work, for input, for a child or for a timer. */
bool stack_is_idle(const char *frames);

#endif /* RESULT_SLEEP_STACK_H */
