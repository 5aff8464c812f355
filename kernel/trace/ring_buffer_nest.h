/* SPDX-License-Identifier: GPL-2.0 */
/* The ring buffer's guard against recursion. See ring_buffer_nest.c. */
#ifndef _TRACE_RING_BUFFER_NEST_H
#define _TRACE_RING_BUFFER_NEST_H

#include <linux/percpu.h>
#include <linux/preempt.h>
#include <linux/ring_buffer_nest.h>

#define RB_NEST_CONTEXTS	4

/*
 * A context may have two writes open at each depth. The second is for an
 * interrupt that is traced before preempt_count() shows it, and so passes for
 * the context that it interrupted. A third is recursion.
 */
#define RB_NEST_PER_DEPTH	2
#define RB_NEST_PER_CONTEXT	((RING_BUFFER_NEST_MAX + 1) * RB_NEST_PER_DEPTH)
#define RB_NEST_MAX_WRITES	(RB_NEST_CONTEXTS * RB_NEST_PER_CONTEXT)

/*
 * The open writes to one CPU's buffer: a word for each context, with the bits
 * of depth 0 at the top. Writes close in the reverse of their order, so the
 * lowest set bit is always the newest.
 *
 * Only that CPU changes this or the depths, with preemption off. Whatever
 * interrupts a change restores what it found, so none needs to be atomic.
 */
struct rb_nest_writes {
	u32 open[RB_NEST_CONTEXTS];
};

static_assert(RB_NEST_PER_CONTEXT <= BITS_PER_TYPE(u32));

DECLARE_PER_CPU(unsigned int, rb_nest_depth[RB_NEST_CONTEXTS]);

enum rb_nest_verdict {
	RB_NEST_OPENED,
	RB_NEST_RECURSION,
	RB_NEST_TOO_DEEP,
};

static __always_inline enum rb_nest_verdict rb_nest_open(struct rb_nest_writes *writes)
{
	unsigned int context = interrupt_context_level();
	unsigned int depth = raw_cpu_read(rb_nest_depth[context]);
	u32 open = writes->open[context];
	u32 bit;

	if (unlikely(depth > RING_BUFFER_NEST_MAX))
		return RB_NEST_TOO_DEEP;
	bit = BIT(31) >> (depth * RB_NEST_PER_DEPTH);
	if (unlikely(open & bit)) {
		bit >>= 1;
		if (open & bit)
			return RB_NEST_RECURSION;
	}
	WRITE_ONCE(writes->open[context], open | bit);
	return RB_NEST_OPENED;
}

static __always_inline void rb_nest_close(struct rb_nest_writes *writes)
{
	u32 *open = &writes->open[interrupt_context_level()];

	WRITE_ONCE(*open, *open & (*open - 1));
}

#endif /* _TRACE_RING_BUFFER_NEST_H */
