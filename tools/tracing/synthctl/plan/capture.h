/* SPDX-License-Identifier: GPL-2.0 */
/*
 * --capture saves the events that led up to the worst sample. This plans the second
 * tracing instance that records them. run/capture.h reads it.
 */
#ifndef PLAN_CAPTURE_H
#define PLAN_CAPTURE_H

#include "plan/measure.h"

const char *capture_folder(const struct measurement *m);
bool capture_always_has(const char *title);
struct words capture_events(const struct measurement *m);
void capture_plan(struct measurement *m);

#endif /* PLAN_CAPTURE_H */
