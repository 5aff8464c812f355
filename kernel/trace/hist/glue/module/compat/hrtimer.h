/* SPDX-License-Identifier: GPL-2.0 */
/* hrtimer_setup_on_stack() came with 6.13. Only the tests' module fire.ko needs it. */
#ifndef _HIST_COMPAT_HRTIMER_H
#define _HIST_COMPAT_HRTIMER_H

#include <linux/hrtimer.h>
#include <linux/version.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 13, 0)
#define hrtimer_setup_on_stack(timer, callback, clock, mode) do {	\
	hrtimer_init_on_stack(timer, clock, mode);			\
	(timer)->function = callback;					\
} while (0)
#endif

#endif /* _HIST_COMPAT_HRTIMER_H */
