/* SPDX-License-Identifier: GPL-2.0 */
/* The ways in which an emission reaches a listener. Private to this folder. */
#ifndef _SYNTH_EMIT_H
#define _SYNTH_EMIT_H

#include <linux/trace_events.h>

#include "record.h"

/* emit.c */
bool synth_emit_to_file(struct trace_event_file *file, const struct synth_def *def,
			const u64 *args);
int synth_write(struct trace_event_file *file, const struct synth_values *values);

/* perf.c; all but synth_perf_fits() need preemption off */
#ifdef CONFIG_PERF_EVENTS
bool synth_emit_to_perf(struct trace_event_call *call, const struct synth_def *def,
			const u64 *args);
bool synth_perf_write(struct trace_event_call *call, const struct synth_values *values);
bool synth_perf_listens(struct trace_event_call *call);
bool synth_perf_fits(unsigned int size);
void *synth_perf_begin(unsigned int size, struct pt_regs **regs, int *context);
void synth_perf_end(struct trace_event_call *call, void *record, unsigned int size,
		    struct pt_regs *regs, int context);
#else
static inline bool synth_emit_to_perf(struct trace_event_call *call, const struct synth_def *def,
				      const u64 *args)
{
	return true;
}

static inline bool synth_perf_write(struct trace_event_call *call,
				    const struct synth_values *values)
{
	return true;
}

static inline bool synth_perf_listens(struct trace_event_call *call)
{
	return false;
}

static inline void *synth_perf_begin(unsigned int size, struct pt_regs **regs, int *context)
{
	return NULL;
}

static inline void synth_perf_end(struct trace_event_call *call, void *record, unsigned int size,
				  struct pt_regs *regs, int context)
{
}
#endif

#endif /* _SYNTH_EMIT_H */
