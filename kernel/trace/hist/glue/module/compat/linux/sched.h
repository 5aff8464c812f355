/* SPDX-License-Identifier: GPL-2.0 */
/* Before 6.12 no sleeping task stays queued, so there is no function to tell it from others. */
#include <linux/version.h>
#include_next <linux/sched.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 12, 0)
#define task_is_runnable(task) READ_ONCE((task)->on_rq)
#endif
