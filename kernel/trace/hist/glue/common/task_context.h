/* SPDX-License-Identifier: GPL-2.0 */
/* Tells whether an event is the doing of the current task. */
#ifndef _HIST_TASK_CONTEXT_H
#define _HIST_TASK_CONTEXT_H

#include <linux/preempt.h>

/* The breakpoint of a kprobe may count as an NMI, and so as one more hardware interrupt. */
static inline bool hist_is_called_by_task(void)
{
	return hardirq_count() == (in_nmi() ? HARDIRQ_OFFSET : 0) && !in_serving_softirq();
}

#endif /* _HIST_TASK_CONTEXT_H */
