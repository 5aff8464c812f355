/* SPDX-License-Identifier: GPL-2.0 */
/* Allocations whose size the user chooses. They fail before the OOM killer runs. */
#ifndef _HIST_MEMORY_H
#define _HIST_MEMORY_H

#include <linux/mm.h>
#include <linux/slab.h>

/* vmalloc() knows no way to give up early, so ask before each allocation. */
static inline bool hist_memory_has(u64 bytes)
{
	return bytes <= PAGE_SIZE || (bytes <= INT_MAX && bytes >> PAGE_SHIFT < si_mem_available());
}

/* Gives zeroed memory, or NULL. */
static inline void *hist_alloc(u64 bytes)
{
	if (!hist_memory_has(bytes))
		return NULL;
	return kvzalloc(bytes, GFP_KERNEL | __GFP_RETRY_MAYFAIL | __GFP_NOWARN);
}

static inline void hist_free(const void *memory)
{
	kvfree(memory);
}

#endif /* _HIST_MEMORY_H */
