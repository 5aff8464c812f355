/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's tools/include keeps this elsewhere. */
#include <linux/kernel.h>
