/* SPDX-License-Identifier: GPL-2.0 */
/* The way into the engine for a probe of gate.c that has built its event's record. */
#ifndef _HIST_ENTRY_H
#define _HIST_ENTRY_H

#include <linux/trace_events.h>

void hist_run_probed(struct trace_event_file *file, void *record, unsigned long caller,
		     void *space);

#endif /* _HIST_ENTRY_H */
