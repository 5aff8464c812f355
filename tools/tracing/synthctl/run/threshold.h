/* SPDX-License-Identifier: GPL-2.0 */
/*
 * --threshold prints each slow sample as it happens. The samples are read from the trace
 * buffer of the run's instance.
 */
#ifndef RUN_THRESHOLD_H
#define RUN_THRESHOLD_H

#include "plan/measure.h"

struct threshold;

struct threshold *threshold_open(const struct measurement *m);
int threshold_print(struct threshold *threshold);
void threshold_close(struct threshold *threshold);

#endif /* RUN_THRESHOLD_H */
