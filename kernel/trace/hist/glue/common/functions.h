/* SPDX-License-Identifier: GPL-2.0 */
/* The functions that expressions can call in the kernel. Each array ends with an empty row. */
#ifndef _HIST_FUNCTIONS_H
#define _HIST_FUNCTIONS_H

#include "../../core/function.h"

/* task_functions.c */
extern const struct hist_function hist_task_functions[];

/* stack_ids.c */
extern const struct hist_function hist_stack_functions[];

/* blocker.c */
extern const struct hist_function hist_wait_functions[];

#endif /* _HIST_FUNCTIONS_H */
