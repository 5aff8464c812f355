/* SPDX-License-Identifier: GPL-2.0 */
/* The triggers that keep track of a target's threads on a stock kernel. */
#ifndef PLAN_MARKS_H
#define PLAN_MARKS_H

#include "plan/target.h"

void marks_plan(struct target *target, struct plan *plan, unsigned int rows);

#endif /* PLAN_MARKS_H */
