/* SPDX-License-Identifier: GPL-2.0 */
/* Finding in a stack the function that asked for a lock. */
#ifndef RUN_CALLER_H
#define RUN_CALLER_H

#include <stdbool.h>

/* Returns its name, to be freed. That is empty if @frames does not reach it. */
char *lock_caller(const char *frames, bool in_program);

#endif /* RUN_CALLER_H */
