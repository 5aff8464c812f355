/* SPDX-License-Identifier: GPL-2.0 */
/* How stock's synthetic events differ between the kernels. */
#ifndef _HIST_COMPAT_SYNTHETIC_H
#define _HIST_COMPAT_SYNTHETIC_H

#include <linux/version.h>

#define HIST_STOCK_RECORDS_STACKS (LINUX_VERSION_CODE >= KERNEL_VERSION(6, 3, 0))

#endif /* _HIST_COMPAT_SYNTHETIC_H */
