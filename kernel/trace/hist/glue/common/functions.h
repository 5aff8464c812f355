/* SPDX-License-Identifier: GPL-2.0 */
/* What the glue offers triggers about waits for a CPU. */
#ifndef _HIST_WAITS_H
#define _HIST_WAITS_H

#include <linux/fs.h>

#include "../../core/function.h"

/* blocker.c */
extern const struct hist_function hist_wait_functions[];

/* census.c */
extern const struct file_operations hist_census_fops;

#endif /* _HIST_WAITS_H */
