/* SPDX-License-Identifier: GPL-2.0 */
/* Makes the stack of an event from perf begin at the same frame as it would in tracefs. */
#ifndef _HIST_PERF_STACK_H
#define _HIST_PERF_STACK_H

#include "../../base/event.h"
#include "witness.h"

void hist_perf_anchor(struct hist_event *event, struct hist_witness *witness, struct pt_regs *regs);

#endif /* _HIST_PERF_STACK_H */
