/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A compiled probe is a function of the module on a tracepoint. It is generated from the
 * kernel's own definition of the event, and builds the record straight in scratch space. Each
 * file in probes/ lists the events that it takes from one of the kernel's headers.
 */
#ifndef _HIST_PROBE_H
#define _HIST_PROBE_H

#include "tap.h"

/**
 * struct hist_probe - the compiled probe of one event
 * @name: the name of the event and of its tracepoint
 * @function: the probe. Its data is a &struct hist_tap.
 * @fields: the fields of the record that it builds
 */
struct hist_probe {
	const char *name;
	void *function;
	const struct trace_event_fields *fields;
};

/**
 * struct hist_probe_set - the compiled probes of one system
 * @system: the name of the system
 * @probes: the probes. There are none if their header did not build for this kernel.
 * @count: the number of @probes
 */
struct hist_probe_set {
	const char *system;
	const struct hist_probe *const *probes;
	unsigned int count;
};

extern const struct hist_probe_set hist_block_probes, hist_irq_probes, hist_raw_syscalls_probes;
extern const struct hist_probe_set hist_sched_probes, hist_task_probes, hist_timer_probes;

#endif /* _HIST_PROBE_H */
