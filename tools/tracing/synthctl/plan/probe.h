/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Finding the event that a command line names. If it names a kprobe, a uprobe or
 * trace_marker, the plan gets steps that make an event for this run alone.
 */
#ifndef PLAN_PROBE_H
#define PLAN_PROBE_H

#include "plan/plan.h"

struct event *event_or_probe(struct plan *plan, const char *spec, const char **filter);
uint64_t probes_missed(const struct plan *plan);

#endif /* PLAN_PROBE_H */
