// SPDX-License-Identifier: GPL-2.0
/* The compiled probes of high-resolution timers. */
#define HIST_EVENTS "trace/events/timer.h"
#include "generate.h"

HIST_PROBE_SET(timer,
	       HIST_PROBE(hrtimer_start),
	       HIST_PROBE(hrtimer_cancel),
	       HIST_PROBE(hrtimer_expire_entry),
	       HIST_PROBE(hrtimer_expire_exit));
