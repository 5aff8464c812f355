/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Allocations whose size the user chooses. They are refused while the machine still has
 * memory left, so that a large histogram never starts the OOM killer.
 */
#ifndef _HIST_MEMORY_H
#define _HIST_MEMORY_H

#include <linux/log2.h>
#include <linux/mm.h>
#include <linux/sched.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/vmalloc.h>

/*
 * Returns how many pages must stay available. A table is never reclaimed, so if it took the
 * last of them, the next task to ask for a page would start the OOM killer.
 */
static inline unsigned long hist_memory_reserve(void)
{
	return min_t(unsigned long, totalram_pages() / 16, SZ_64M >> PAGE_SHIFT);
}

/*
 * Returns whether @pages would still be available after an allocation of @bytes. We ask
 * first because vmalloc() has no way to give up early.
 */
static inline bool hist_memory_fits(u64 bytes, unsigned long pages)
{
	return bytes <= INT_MAX && (bytes >> PAGE_SHIFT) + pages < si_mem_available();
}

/* A new histogram must leave the whole reserve. */
static inline bool hist_memory_fits_table(u64 bytes)
{
	return hist_memory_fits(bytes, hist_memory_reserve());
}

/*
 * To read, drain or clear a histogram takes memory for a short time, and may use half of the
 * reserve. So a histogram that only just fitted need not be stuck.
 */
static inline bool hist_memory_fits_copy(u64 bytes)
{
	return bytes <= PAGE_SIZE || hist_memory_fits(bytes, hist_memory_reserve() / 2);
}

/*
 * kvzalloc() gives memory that needs few entries in the TLB, but for that it rounds a size up to
 * a power of two, or to huge pages. Returns whether that would waste more than an eighth.
 */
static inline bool hist_memory_rounds_badly(u64 bytes)
{
	return bytes > SZ_64K && bytes + bytes / 8 <
	       (bytes > SZ_4M ? ALIGN(bytes, SZ_2M) : roundup_pow_of_two(bytes));
}

/* Returns zeroed memory, or NULL. */
static inline void *hist_alloc(u64 bytes)
{
	const gfp_t flags = GFP_KERNEL | __GFP_RETRY_MAYFAIL | __GFP_NOWARN;

	if (!hist_memory_fits_copy(bytes))
		return NULL;
	if (hist_memory_rounds_badly(bytes))
		return __vmalloc(bytes, flags | __GFP_ZERO);
	return kvzalloc(bytes, flags);
}

static inline void hist_free(const void *memory)
{
	kvfree(memory);
}

/* Clears memory that may be large enough to hold up other tasks. It may sleep. */
static inline void hist_zero(void *memory, size_t bytes)
{
	for (size_t done = 0; done < bytes; done += SZ_256K) {
		memset(memory + done, 0, min_t(size_t, bytes - done, SZ_256K));
		cond_resched();
	}
}

#endif /* _HIST_MEMORY_H */
