/* SPDX-License-Identifier: GPL-2.0 */
/* This header came with 6.5, and str_true_false() with 6.12. */
#include <linux/version.h>

#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 5, 0)
#include_next <linux/string_choices.h>
#else
#include <linux/string_helpers.h>
#endif

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 12, 0)
#define str_true_false(value) ((value) ? "true" : "false")
#endif
