/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's tools/include keeps these elsewhere. */
#include <linux/rbtree.h>
