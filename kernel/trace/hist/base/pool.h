/* SPDX-License-Identifier: GPL-2.0 */
/* A pool owns many small allocations and frees them together, so error paths free nothing. */
#ifndef _HIST_POOL_H
#define _HIST_POOL_H

#include <linux/compiler.h>
#include <linux/types.h>

/**
 * struct hist_pool - a set of allocations. A pool that is all zeroes is empty.
 * @last: the newest allocation, which links to the earlier ones
 * @failed: whether an allocation has failed. The functions that make text return an empty
 *	string in that case, so their callers need to test this only once, at the end.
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
