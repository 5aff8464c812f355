/* SPDX-License-Identifier: GPL-2.0 */
/* Events that are made for one run. */
#ifndef PLAN_PROBE_H
#define PLAN_PROBE_H

#include "plan/plan.h"

struct event *event_or_probe(struct plan *plan, const char *spec, const char **filter);

#endif /* PLAN_PROBE_H */
