// SPDX-License-Identifier: GPL-2.0
/* Hears an event through its compiled probe. */
#include "fields.h"
#include "probe.h"

static const struct hist_probe_set *const sets[] = {
	&hist_block_probes, &hist_irq_probes, &hist_raw_syscalls_probes,
	&hist_sched_probes, &hist_task_probes, &hist_timer_probes,
};

static const struct hist_probe *probe_of(const struct hist_tap *tap)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(sets); i++) {
		for (unsigned int j = 0; j < sets[i]->count; j++) {
			if (hist_site_is(tap->site, sets[i]->system, sets[i]->probes[j]->name))
				return sets[i]->probes[j];
		}
	}
	return NULL;
}

/* The running kernel may differ from the headers that the module was built with. */
static bool suits(const struct hist_tap *tap)
{
	const struct hist_probe *probe = probe_of(tap);
	int flags = hist_tap_call(tap)->flags;

	return probe && (flags & TRACE_EVENT_FL_TRACEPOINT) && !(flags & TRACE_EVENT_FL_DYNAMIC) &&
	       hist_fields_are_declared(tap->fields, tap->site->nr_fields, probe->fields);
}

static int start(struct hist_tap *tap, struct hist_error *error)
{
	struct tracepoint *tracepoint = hist_tap_call(tap)->tp;

	tap->iterator = tracepoint->iterator;
	return tracepoint_probe_register(tracepoint, probe_of(tap)->function, tap);
}

static void stop(struct hist_tap *tap)
{
	tracepoint_probe_unregister(hist_tap_call(tap)->tp, probe_of(tap)->function, tap);
}

const struct hist_way hist_by_probe = { suits, start, stop };
