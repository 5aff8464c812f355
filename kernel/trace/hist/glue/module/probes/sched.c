// SPDX-License-Identifier: GPL-2.0
/* The compiled probes of the scheduler. */
#define HIST_EVENTS "trace/events/sched.h"
#include "generate.h"

HIST_PROBE_SET(sched,
	       HIST_PROBE(sched_waking),
	       HIST_PROBE(sched_wakeup),
	       HIST_PROBE(sched_wakeup_new),
	       HIST_PROBE(sched_switch),
	       HIST_PROBE(sched_migrate_task),
	       HIST_PROBE(sched_stat_runtime),
	       HIST_PROBE(sched_process_fork),
	       HIST_PROBE(sched_process_exec),
	       HIST_PROBE(sched_process_exit),
	       HIST_PROBE(sched_process_free));
