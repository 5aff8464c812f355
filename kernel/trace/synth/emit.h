/* SPDX-License-Identifier: GPL-2.0 */
/*
 * To emit a synthetic event is to hand one occurrence of it to each of its listeners. A
 * listener is a tracing instance that records the event or has triggers on it, or it is
 * perf.
 */
#ifndef _SYNTH_EMIT_H
#define _SYNTH_EMIT_H

#include <linux/trace_events.h>

#include "event.h"
#include "record.h"

/* emit.c */
bool synth_emit_to_file(struct trace_event_file *file, const struct synth_def *def,
			const u64 *args);
int synth_write(struct trace_event_file *file, const struct synth_values *values);

/*
 * If the only listener is one instance, returns the event's file in that instance. Returns
 * NULL if perf listens, or if several instances or none do.
 */
static inline struct trace_event_file *synth_sole_listener(const struct synth_def *def)
{
	struct tracepoint_func *listener = rcu_dereference_raw(def->event->tracepoint.funcs);

	if (!listener || READ_ONCE(listener->func) != synth_emit_to_file || listener[1].func)
		return NULL;
	return listener->data;
}

/* These are in perf.c. All but synth_perf_fits() need preemption off. */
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
