/* SPDX-License-Identifier: GPL-2.0 */
/* Numbers that stand for kernel objects in keys and records, without being their addresses. */
#ifndef _HIST_OPAQUE_H
#define _HIST_OPAQUE_H

#include <linux/types.h>

extern u64 hist_opaque_secret[2];

void hist_opaque_prepare(void);

/* The second secret is odd, so two addresses never give the same number. */
static inline u64 hist_opaque(const void *object)
{
	return ((unsigned long)object ^ hist_opaque_secret[0]) * hist_opaque_secret[1];
}

#endif /* _HIST_OPAQUE_H */
