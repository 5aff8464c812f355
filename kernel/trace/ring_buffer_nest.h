/* SPDX-License-Identifier: GPL-2.0 */
/* The ring buffer's guard against recursion. See ring_buffer_nest.c. */
#ifndef _TRACE_RING_BUFFER_NEST_H
#define _TRACE_RING_BUFFER_NEST_H

#include <linux/bitops.h>
#include <linux/percpu.h>
#include <linux/preempt.h>
#include <linux/ring_buffer_nest.h>

/*
 * The open writes to one CPU's buffer are the bits of a u64. Each context has a
 * run of them, and each depth one bit of that run, starting with depth 0 of task
 * context at the top. Writes close in the reverse of their order, so the lowest
 * set bit is always the newest.
 *
 * A write that finds its bit taken may be an interrupt that is traced before
 * preempt_count() shows it, so it gets the next bit. If that is taken too, it is
 * recursion.
 *
 * Only that CPU changes the bits or the depths, with preemption off. Whatever
 * interrupts a change restores what it found, so none needs to be atomic.
 */
#define RB_NEST_CONTEXTS	4
#define RB_NEST_MAX_WRITES	BITS_PER_TYPE(u64)
#define RB_NEST_PER_CONTEXT	(RB_NEST_MAX_WRITES / RB_NEST_CONTEXTS)

/* The depths from 0 to the limit, and the bit after the last. */
static_assert(RING_BUFFER_NEST_MAX + 2 <= RB_NEST_PER_CONTEXT);

DECLARE_PER_CPU(unsigned int, rb_nest_depth[RB_NEST_CONTEXTS]);

enum rb_nest_verdict {
	RB_NEST_OPENED,
	RB_NEST_RECURSION,
	RB_NEST_TOO_DEEP,
};

static __always_inline enum rb_nest_verdict rb_nest_open(u64 *writes)
{
	unsigned int context = interrupt_context_level();
	unsigned int depth = raw_cpu_read(rb_nest_depth[context]);
	u64 open = *writes;
	u64 bit;

	if (unlikely(depth > RING_BUFFER_NEST_MAX))
		return RB_NEST_TOO_DEEP;
	bit = BIT_ULL(RB_NEST_MAX_WRITES - 1) >> (context * RB_NEST_PER_CONTEXT + depth);
	if (unlikely(open & bit)) {
		bit >>= 1;
		if (open & bit)
			return RB_NEST_RECURSION;
	}
	WRITE_ONCE(*writes, open | bit);
	return RB_NEST_OPENED;
}

static __always_inline void rb_nest_close(u64 *writes)
{
	WRITE_ONCE(*writes, *writes & (*writes - 1));
}

#endif /* _TRACE_RING_BUFFER_NEST_H */
