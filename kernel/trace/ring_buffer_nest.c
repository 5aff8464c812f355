// SPDX-License-Identifier: GPL-2.0
/*
 * Writes to a ring buffer from inside another write.
 *
 * The ring buffer takes a write that begins while another is open in the same
 * context for recursion, and refuses it. Code that means to do so, such as a
 * trigger that emits an event, goes one depth down first:
 *
 *	ring_buffer_nest_start(buffer);
 *	event = ring_buffer_lock_reserve(buffer, size);
 *	if (event)
 *		ring_buffer_unlock_commit(buffer);
 *	ring_buffer_nest_end(buffer);
 *
 * Each depth is guarded against recursion on its own.
 *
 * The depth belongs to the CPU and the context, not to a buffer. So it does not
 * matter if a snapshot swaps the buffer between start and end, or if the write
 * goes to another, as that of a trigger's event does while tracing is off; and
 * an interrupt has the whole depth to itself, whatever it interrupted.
 */
#include <linux/ring_buffer.h>

#include "ring_buffer_nest.h"

DEFINE_PER_CPU(unsigned int, rb_nest_depth[RB_NEST_CONTEXTS]);

/**
 * ring_buffer_nest_start - allow a write inside the one that is open
 * @buffer: the buffer that the caller is about to write to
 *
 * Turns preemption off until ring_buffer_nest_end(). This never fails, but past
 * %RING_BUFFER_NEST_MAX each write does, and counts among the dropped events of
 * its buffer.
 *
 * Context: any.
 */
void ring_buffer_nest_start(struct trace_buffer *buffer)
{
	preempt_disable_notrace();
	raw_cpu_inc(rb_nest_depth[interrupt_context_level()]);
}

/**
 * ring_buffer_nest_end - undo ring_buffer_nest_start()
 * @buffer: as given to it
 *
 * Context: that of the start, with the nested write committed or discarded.
 */
void ring_buffer_nest_end(struct trace_buffer *buffer)
{
	raw_cpu_dec(rb_nest_depth[interrupt_context_level()]);
	preempt_enable_notrace();
}

/**
 * ring_buffer_nest_too_deep - tell whether writes are refused for their depth
 *
 * Context: between ring_buffer_nest_start() and ring_buffer_nest_end().
 * Return: true if they are.
 */
bool ring_buffer_nest_too_deep(void)
{
	return raw_cpu_read(rb_nest_depth[interrupt_context_level()]) > RING_BUFFER_NEST_MAX;
}
