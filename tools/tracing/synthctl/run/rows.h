/* SPDX-License-Identifier: GPL-2.0 */
/* Adds the rows of the kernel's table of samples to a result. */
#ifndef RUN_ROWS_H
#define RUN_ROWS_H

#include "plan/measure.h"

void rows_add(const struct measurement *m, struct result *result, const struct result *hist);

#endif /* RUN_ROWS_H */
