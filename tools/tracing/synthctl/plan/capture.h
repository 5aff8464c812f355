/* SPDX-License-Identifier: GPL-2.0 */
/* --capture: planning the instance that records what led up to the worst sample. */
#ifndef PLAN_CAPTURE_H
#define PLAN_CAPTURE_H

#include "plan/measure.h"

const char *capture_folder(const struct measurement *m);
void capture_plan(struct measurement *m);

#endif /* PLAN_CAPTURE_H */
