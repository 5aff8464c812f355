/* SPDX-License-Identifier: GPL-2.0 */
/* Small allocations that are freed together, so that no error path frees any. */
#ifndef _HIST_POOL_H
#define _HIST_POOL_H

#include <linux/compiler.h>
#include <linux/types.h>

/**
 * struct hist_pool - a set of allocations; all zeroes is an empty one
 * @last: the newest
 * @failed: one has failed. The functions for text then give an empty string, so
 *	their callers test this once, at the end.
 */
struct hist_pool {
	struct hist_block *last;
	bool failed;
};

void *hist_pool_alloc(struct hist_pool *pool, size_t size);
char *hist_pool_copy(struct hist_pool *pool, const char *text, size_t length);
__printf(2, 3) const char *hist_pool_printf(struct hist_pool *pool, const char *format, ...);
void hist_pool_free(struct hist_pool *pool);

#endif /* _HIST_POOL_H */
