/* SPDX-License-Identifier: GPL-2.0 */
/* A distribution: how many samples fell into each range. */
#ifndef RESULT_DIST_H
#define RESULT_DIST_H

#include "result/cell.h"

/* Both ends belong to the bucket. */
struct bucket {
	struct num low;
	struct num high;
	uint64_t count;
};

/**
 * struct dist - only buckets with samples, in ascending order; all zeroes is an empty one
 * @packed: private: a word for each bucket, as long as all are buckets of .loglin
 * @buckets: private: the buckets in full, from then on
 * @in_full: private: which of the two it has
 * @nr: how many there are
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
