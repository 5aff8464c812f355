/* SPDX-License-Identifier: GPL-2.0 */
/* A reader's copy of a sketch, sorted so that the buckets of each row can be walked in order. */
#ifndef _HIST_BUCKETS_H
#define _HIST_BUCKETS_H

#include "../data/sketch.h"

/**
 * struct hist_buckets - the counters of one sketch
 * @counters: in ascending order of their rows, and within a row of their buckets
 * @ends: for each row, the index in @counters at which the next row begins
 */
struct hist_buckets {
	u64 *counters;
	u32 *ends;
};

/* The counters of one row that have not been walked yet */
struct hist_bucket_walk {
	const u64 *next, *end;
};

static inline struct hist_bucket_walk hist_buckets_of(const struct hist_buckets *buckets, u32 row)
{
	return (struct hist_bucket_walk){
		buckets->counters + buckets->ends[row - 1],
		buckets->counters + buckets->ends[row],
	};
}

/* Returns the count of the next bucket, which it puts in @bucket; or 0 after the last. */
static inline u64 hist_next_bucket(struct hist_bucket_walk *walk, unsigned int *bucket)
{
	u64 count = 0;

	if (walk->next != walk->end)
		*bucket = hist_counter_bucket(*walk->next);
	while (walk->next != walk->end && hist_counter_bucket(*walk->next) == *bucket)
		count += hist_counter_count(*walk->next++);
	return count;
}

int hist_buckets_take(struct hist_buckets *buckets, const struct hist_sketch *sketch, u32 used);
void hist_buckets_free(struct hist_buckets *buckets);

#endif /* _HIST_BUCKETS_H */
