// SPDX-License-Identifier: GPL-2.0
/* The kernel's allocators. As there, a block is aligned to a cache line. */

struct shim_heap shim_heap = { .available = 1UL << 30 };

void *kzalloc(size_t size, gfp_t flags)
{
	void *block;

	if (++shim_heap.calls == shim_heap.failing || posix_memalign(&block, SMP_CACHE_BYTES, size))
		return NULL;
	shim_heap.blocks++;
	return memset(block, 0, size);
}

void kfree(const void *block)
{
	shim_heap.blocks -= !!block;
	free((void *)block);
}

long si_mem_available(void)
{
	return shim_heap.available >> PAGE_SHIFT;
}

unsigned long totalram_pages(void)
{
	return shim_heap.total >> PAGE_SHIFT;
}
