// SPDX-License-Identifier: GPL-2.0
/* Hands a synthetic record to perf, and to BPF programs attached through perf. */
#include <linux/perf_event.h>

#include "emit.h"
#include "event.h"

/* A raw sample, with the u32 that gives its size, is a whole number of u64s. */
static unsigned int raw_size(unsigned int size)
{
	return size + sizeof(u32);
}

/**
 * synth_perf_fits - tell whether perf can take a record
 * @size: of the record
 *
 * Return: true if it can.
 */
bool synth_perf_fits(unsigned int size)
{
	return raw_size(size) <= PERF_MAX_TRACE_SIZE;
}

static bool wanted_on_this_cpu(struct trace_event_call *call)
{
	return bpf_prog_array_valid(call) || !hlist_empty(this_cpu_ptr(call->perf_events));
}

/**
 * synth_perf_listens - tell whether perf wants an event here and now
 * @call: a synthetic event
 *
 * perf sets its lists up before it adds its probe, and frees them a grace period
 * after it removes it. So only the probe shows that they may be used.
 *
 * Return: true if it does. Its lists then last until preemption is back on.
 */
bool synth_perf_listens(struct trace_event_call *call)
{
	struct tracepoint_func *listener = rcu_dereference_raw(call->tp->funcs);

	for (; listener && READ_ONCE(listener->func); listener++)
		if (READ_ONCE(listener->func) == synth_emit_to_perf)
			return wanted_on_this_cpu(call);
	return false;
}

/**
 * synth_perf_begin - borrow perf's buffer for a record
 * @size: of the record
 * @regs: receives what synth_perf_end() needs
 * @context: likewise
 *
 * Return: the record, or NULL if it is too large or this context is inside perf.
 */
void *synth_perf_begin(unsigned int size, struct pt_regs **regs, int *context)
{
	return synth_perf_fits(size) ? perf_trace_buf_alloc(raw_size(size), regs, context) : NULL;
}

/**
 * synth_perf_end - count or sample a record, and give the buffer back
 * @call: the event
 * @record: from synth_perf_begin(), and filled but for its common fields
 * @size: as given to synth_perf_begin()
 * @regs: from synth_perf_begin()
 * @context: likewise
 */
void synth_perf_end(struct trace_event_call *call, void *record, unsigned int size,
		    struct pt_regs *regs, int context)
{
	perf_fetch_caller_regs(regs);
	perf_trace_run_bpf_submit(record, raw_size(size), context, call, 1, regs,
				  this_cpu_ptr(call->perf_events), NULL);
}

/**
 * synth_perf_write - count or sample an emission
 * @call: the event, for which perf has its probe in place
 * @values: from synth_measure()
 *
 * Return: false if synth_perf_begin() refused.
 */
bool synth_perf_write(struct trace_event_call *call, const struct synth_values *values)
{
	struct pt_regs *regs;
	int context;
	void *record = synth_perf_begin(values->size, &regs, &context);

	if (!record)
		return false;
	synth_fill(record, values);
	synth_perf_end(call, record, values->size, regs, context);
	return true;
}

/**
 * synth_emit_to_perf - emit to perf, which is known to have its probe in place
 * @call: the event
 * @def: its definition
 * @args: as for synth_emit()
 *
 * Return: as synth_emit().
 */
bool synth_emit_to_perf(struct trace_event_call *call, const struct synth_def *def,
			const u64 *args)
{
	struct synth_values values;

	if (!wanted_on_this_cpu(call))
		return true;
	return synth_measure(&values, def, args) && synth_perf_write(call, &values);
}
