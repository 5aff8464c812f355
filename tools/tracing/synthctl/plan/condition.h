/* SPDX-License-Identifier: GPL-2.0 */
/* The FILTER of "EVENT if FILTER", which decides whether that event counts as having happened. */
#ifndef PLAN_CONDITION_H
#define PLAN_CONDITION_H

#include "tracefs/event.h"

const char *condition_apply(struct event *event, const char *condition);

#endif /* PLAN_CONDITION_H */
