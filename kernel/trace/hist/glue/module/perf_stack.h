/* SPDX-License-Identifier: GPL-2.0 */
/* Makes the stack of an event from perf begin at the same frame as it would in tracefs. */
#ifndef _HIST_PERF_STACK_H
#define _HIST_PERF_STACK_H

#include <linux/trace_events.h>

#include "../../base/event.h"

void hist_perf_anchor(struct hist_event *event, const struct trace_event_call *call,
		      struct pt_regs *regs);

#endif /* _HIST_PERF_STACK_H */
