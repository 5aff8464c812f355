// SPDX-License-Identifier: GPL-2.0
/*
 * Hands an emission to each listener of a synthetic event. This runs inside
 * another event, in any context. An instance in which the event only feeds
 * histograms gets the record in the hist engine's scratch space; any other gets
 * it through a nested write to its ring buffer.
 */
#include <linux/ring_buffer_nest.h>

#include "../hist/hook.h"
#include "emit.h"
#include "event.h"

static int synth_write_nested(struct trace_event_file *file, const struct synth_values *values)
{
	struct trace_event_buffer reservation;
	void *record;

	if (trace_trigger_soft_disabled(file))
		return 0;
	record = trace_event_buffer_reserve(&reservation, file, values->size);
	if (!record)
		return -ENOSPC;
	synth_fill(record, values);
	trace_event_buffer_commit(&reservation);
	return 0;
}

/**
 * synth_write - write a record to an instance's ring buffer, and run its triggers
 * @file: the event in that instance
 * @values: from synth_measure()
 *
 * Return: 0, -E2BIG if the record is too large or nested too deep, or -ENOSPC
 * if it was not taken for a reason that the user chose, such as tracing_on.
 */
int synth_write(struct trace_event_file *file, const struct synth_values *values)
{
	struct trace_buffer *buffer = file->tr->array_buffer.buffer;
	int err;

	ring_buffer_nest_start(buffer);
	err = synth_write_nested(file, values);
	if (ring_buffer_nest_too_deep() ||
	    (err && values->size > ring_buffer_max_event_size(buffer)))
		err = -E2BIG;
	ring_buffer_nest_end(buffer);
	return err;
}

/**
 * synth_emit_to_file - emit to one instance
 * @file: the event in that instance
 * @def: the event
 * @args: as for synth_emit()
 *
 * Return: as synth_emit().
 */
noinline bool synth_emit_to_file(struct trace_event_file *file, const struct synth_def *def,
				 const u64 *args)
{
	struct synth_values values;
	void *record;

	if (!synth_measure(&values, def, args))
		return false;
	record = hist_direct_begin(file, values.size);
	if (!record)
		return synth_write(file, &values) != -E2BIG;
	synth_fill(record, &values);
	hist_direct_end(file, record);
	return true;
}

/**
 * synth_emit - make a synthetic event happen
 * @def: the event, held by synth_get()
 * @args: one for each field: a number; a pointer to a string in kernel memory;
 *	or a pointer to unsigned longs, the number of frames and then the frames
 *
 * Context: any, with preemption off.
 * Return: false if a listener missed the event because the write was nested too
 * deep, or the record was too large for it.
 */
bool synth_emit(struct synth_def *def, const u64 *args)
{
	struct tracepoint_func *listener = rcu_dereference_raw(def->event->tracepoint.funcs);
	bool delivered = true;
	void *probe;

	if (!listener)
		return true;

	/*
	 * A probe is one of two functions, or the stub left by a removal that ran
	 * out of memory. To compare is cheaper than to call through the pointer.
	 */
	for (; (probe = READ_ONCE(listener->func)); listener++) {
		if (likely(probe == synth_emit_to_file))
			delivered &= synth_emit_to_file(listener->data, def, args);
		else if (probe == synth_emit_to_perf)
			delivered &= synth_emit_to_perf(listener->data, def, args);
	}
	return delivered;
}
