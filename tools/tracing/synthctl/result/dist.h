/* SPDX-License-Identifier: GPL-2.0 */
/* A distribution tells how many samples fell into each range of values. */
#ifndef RESULT_DIST_H
#define RESULT_DIST_H

#include "result/cell.h"

/* One range and its number of samples. Both @low and @high belong to the range. */
struct bucket {
	struct num low;
	struct num high;
	uint64_t count;
};

/**
 * struct dist - the buckets that have samples, in ascending order
 * @packed: one word for each bucket. This form is used as long as every bucket is one of
 *	the kernel's .loglin scale.
 * @buckets: the buckets in full, once that no longer holds
 * @in_full: @buckets is in use, not @packed
 * @nr: the number of buckets
 *
 * Read a bucket with dist_bucket(), because all members but @nr are private to dist.c. A
 * zeroed struct is an empty distribution.
 */
struct dist {
	union {
		uint64_t *packed;
		struct bucket *buckets;
	};
	bool in_full;
	size_t nr;
};

struct bucket dist_bucket(const struct dist *dist, size_t index);
void dist_add(struct dist *dist, struct num low, struct num high, uint64_t count);
void dist_merge(struct dist *dist, const struct dist *other);
uint64_t dist_count(const struct dist *dist);
uint64_t dist_rank(uint64_t count, unsigned int permille);
struct cell dist_quantile(const struct dist *dist, unsigned int permille);
void dist_octaves(struct dist *octaves, const struct dist *dist);
void dist_clear(struct dist *dist);

#endif /* RESULT_DIST_H */
