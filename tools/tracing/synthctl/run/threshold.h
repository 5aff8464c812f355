/* SPDX-License-Identifier: GPL-2.0 */
/* --threshold prints each slow sample as it happens. */
#ifndef RUN_THRESHOLD_H
#define RUN_THRESHOLD_H

#include "plan/measure.h"

struct threshold;

struct threshold *threshold_open(const struct measurement *m);
int threshold_start(struct threshold *threshold);
int threshold_print(struct threshold *threshold);
void threshold_stop(struct threshold *threshold);
void threshold_free(struct threshold *threshold);

#endif /* RUN_THRESHOLD_H */
