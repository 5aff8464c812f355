/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's allocators, which a test can count and make fail. For one thread at a time. */
#ifndef SHIM_HEAP_H
#define SHIM_HEAP_H

/**
 * struct shim_heap - the state of the allocators
 * @blocks: how many are allocated
 * @calls: how many have been asked for
 * @failing: the one that makes @calls this number fails
 * @available: the bytes that si_mem_available() reports
 * @total: those of totalram_pages(). With none, the engine keeps no reserve.
 */
struct shim_heap {
	size_t blocks, calls, failing, available, total;
};

extern struct shim_heap shim_heap;

#endif /* SHIM_HEAP_H */
