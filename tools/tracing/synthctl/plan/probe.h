/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Finding the event that a command line names. If it names a kprobe, a uprobe, a static probe or
 * trace_marker, the plan gets steps that make an event for this run alone.
 */
#ifndef PLAN_PROBE_H
#define PLAN_PROBE_H

#include "plan/places.h"
#include "plan/plan.h"

/* As a probe's fetch, this gives the name of the probed function. */
#define FETCH_FUNCTION "$function"

bool names_probe(const char *spec);
struct event *probe_plan(struct plan *plan, const struct places *places, bool on_return,
			 const char *arguments);
void probe_plan_calls(struct plan *plan, const struct places *places,
		      const char *const arguments[2], struct event *events[2]);
struct event *event_or_probe(struct plan *plan, const char *spec, const char **filter);
uint64_t probes_missed(const struct plan *plan);

#endif /* PLAN_PROBE_H */
