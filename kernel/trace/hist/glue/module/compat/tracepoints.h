/* SPDX-License-Identifier: GPL-2.0 */
/* How the kernels differ in the state in which they call a tracepoint's probes. */
#ifndef _HIST_COMPAT_TRACEPOINTS_H
#define _HIST_COMPAT_TRACEPOINTS_H

#include <linux/preempt.h>
#include <linux/trace_events.h>
#include <linux/tracepoint.h>
#include <linux/version.h>

/* From 6.13 on, the probes of system calls run with preemption on, and later all others too. */
#define HIST_PROBES_ARE_PREEMPTIBLE (LINUX_VERSION_CODE >= KERNEL_VERSION(6, 13, 0))

/* Whether the kernel checks the type of each function that it calls through a pointer. */
#define HIST_CALLS_ARE_TYPED (IS_ENABLED(CONFIG_CFI_CLANG) || IS_ENABLED(CONFIG_CFI))

/* A probe runs the engine between these two, with preemption off. */
static __always_inline void hist_probe_enter(void)
{
	if (HIST_PROBES_ARE_PREEMPTIBLE)
		preempt_disable_notrace();
}

static __always_inline void hist_probe_leave(void)
{
	if (HIST_PROBES_ARE_PREEMPTIBLE)
		preempt_enable_notrace();
}

/* Waits for the probes that are running, and for all code that has preemption off. */
static inline void hist_wait_for_probes(void)
{
	tracepoint_synchronize_unregister();
	if (HIST_PROBES_ARE_PREEMPTIBLE)
		synchronize_rcu();
}

/* Returns the bit of common_flags that asks for a lazy reschedule, if that is set. */
static inline u8 hist_lazy_resched_flag(void)
{
#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 13, 0) && defined(CONFIG_ARCH_HAS_PREEMPT_LAZY)
	if (tif_test_bit(TIF_NEED_RESCHED_LAZY))
		return TRACE_FLAG_NEED_RESCHED_LAZY;
#endif
	return 0;
}

#endif /* _HIST_COMPAT_TRACEPOINTS_H */
