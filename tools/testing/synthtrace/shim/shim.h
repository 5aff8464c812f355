/* SPDX-License-Identifier: GPL-2.0 */
/* What the portable core uses of the kernel, beyond tools/include. */
#ifndef SHIM_H
#define SHIM_H

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/types.h>

#include <linux/bitops.h>
#include <linux/ctype.h>
#include <linux/err.h>
#include <linux/kconfig.h>
#include <linux/kernel.h>
#include <linux/math64.h>
#include <linux/overflow.h>
#include <linux/string.h>

#include "atomic.h"
#include "cpu.h"
#include "heap.h"
#include "numbers.h"
#include "text.h"

#define __uninitialized
#define noinline_for_stack

/* Rows that tie come out in another order than the kernel's sort gives. */
static inline void sort_r(void *items, size_t count, size_t size,
			  int (*compare)(const void *, const void *, const void *), void *no_swap,
			  void *state)
{
	if (count)
		qsort_r(items, count, size, (int (*)(const void *, const void *, void *))compare,
			state);
}

#endif /* SHIM_H */
