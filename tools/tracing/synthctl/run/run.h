/* SPDX-License-Identifier: GPL-2.0 */
/* Carrying out a plan, or printing it. */
#ifndef RUN_RUN_H
#define RUN_RUN_H

#include "plan/measure.h"

/* run.c and script.c: these return the exit status */
int measurement_run(struct measurement *m, bool live);
int measurement_print(const struct measurement *m);

#endif /* RUN_RUN_H */
