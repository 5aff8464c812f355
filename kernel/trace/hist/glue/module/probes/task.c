// SPDX-License-Identifier: GPL-2.0
/* The compiled probes of new and renamed tasks. */
#include <linux/sched/signal.h>

#define HIST_EVENTS "trace/events/task.h"
#include "generate.h"

HIST_PROBE_SET(task,
	       HIST_PROBE(task_newtask),
	       HIST_PROBE(task_rename));
