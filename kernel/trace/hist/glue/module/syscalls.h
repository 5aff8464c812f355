/* SPDX-License-Identifier: GPL-2.0 */
/* The events of the system "syscalls", which all come from two tracepoints. */
#ifndef _HIST_SYSCALLS_H
#define _HIST_SYSCALLS_H

#include <linux/compat.h>
#include <linux/ftrace.h>
#include <trace/syscall.h>
#include <asm/syscall.h>

#include "tap.h"

int hist_syscalls_init(void);

/* Returns the tracepoint behind @tap, or NULL if that is not the event of a system call. */
struct tracepoint *hist_syscall_tracepoint(const struct hist_tap *tap);

static inline int hist_tap_syscall(const struct hist_tap *tap)
{
	return ((const struct syscall_metadata *)hist_tap_call(tap)->data)->syscall_nr;
}

/* Returns -1 for a 32-bit call on a 64-bit kernel, which has other numbers and no events. */
static __always_inline int hist_current_syscall(struct pt_regs *regs)
{
#if defined(CONFIG_FTRACE_SYSCALLS) && defined(ARCH_TRACE_IGNORE_COMPAT_SYSCALLS)
	if (unlikely(arch_trace_is_compat_syscall(regs)))
		return -1;
#endif
	return syscall_get_nr(current, regs);
}

#endif /* _HIST_SYSCALLS_H */
