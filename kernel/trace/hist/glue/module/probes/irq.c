// SPDX-License-Identifier: GPL-2.0
/* The compiled probes of interrupts and softirqs. */
#define HIST_EVENTS "trace/events/irq.h"
#include "generate.h"

HIST_PROBE_SET(irq,
	       HIST_PROBE(irq_handler_entry),
	       HIST_PROBE(irq_handler_exit),
	       HIST_PROBE(softirq_raise),
	       HIST_PROBE(softirq_entry),
	       HIST_PROBE(softirq_exit));
