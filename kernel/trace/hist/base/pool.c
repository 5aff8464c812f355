// SPDX-License-Identifier: GPL-2.0
/* Small allocations that are freed together. */
#include <linux/kernel.h>
#include <linux/overflow.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "pool.h"

struct hist_block {
	struct hist_block *previous;
	u8 data[] __aligned(8);
};

/**
 * hist_pool_alloc - get zeroed memory
 * @pool: its owner
 * @size: in bytes
 *
 * Return: the memory, or NULL.
 */
void *hist_pool_alloc(struct hist_pool *pool, size_t size)
{
	struct hist_block *block = kzalloc(struct_size(block, data, size), GFP_KERNEL);

	if (!block) {
		pool->failed = true;
		return NULL;
	}
	block->previous = pool->last;
	pool->last = block;
	return block->data;
}

/**
 * hist_pool_copy - make a string of some text
 * @pool: its owner
 * @text: need not end in a NUL
 * @length: of @text
 *
 * Return: the string, which is empty if there was no memory.
 */
char *hist_pool_copy(struct hist_pool *pool, const char *text, size_t length)
{
	static char nothing[1];
	char *copy = hist_pool_alloc(pool, length + 1);

	return copy ? memcpy(copy, text, length) : nothing;
}

/**
 * hist_pool_printf - make a string from a format
 * @pool: its owner
 * @format: as for printf()
 * @...: its arguments
 *
 * Return: the string, which is empty if there was no memory.
 */
const char *hist_pool_printf(struct hist_pool *pool, const char *format, ...)
{
	va_list args;
	size_t size;
	char *text;

	va_start(args, format);
	size = vsnprintf(NULL, 0, format, args) + 1;
	va_end(args);
	text = hist_pool_alloc(pool, size);
	if (!text)
		return "";
	va_start(args, format);
	vsnprintf(text, size, format, args);
	va_end(args);
	return text;
}

/**
 * hist_pool_free - free all that a pool holds
 * @pool: is empty afterwards
 */
void hist_pool_free(struct hist_pool *pool)
{
	while (pool->last) {
		struct hist_block *block = pool->last;

		pool->last = block->previous;
		kfree(block);
	}
}
