/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A sketch holds the distribution of one value for all rows of a histogram: a counter for
 * each log-linear bucket in which a row has seen the value. Most rows use few of the 2048
 * buckets, so the counters live in one hash table, searched by linear probing.
 *
 * A counter is one word. Its upper half is a tag, made of the row and the bucket, and its
 * lower half is the count. So one cmpxchg claims a counter and one atomic add counts in it.
 * A counter that reaches 2^31 is closed, long before a carry could reach its tag, and its
 * bucket claims another. A reader adds up all counters that have the same tag.
 */
#ifndef _HIST_SKETCH_H
#define _HIST_SKETCH_H

#include <linux/atomic.h>

#include "../base/loglin.h"
#include "key.h"

#define HIST_COUNTER_BUCKET_SHIFT	32
#define HIST_COUNTER_ROW_SHIFT		43
/* The bits from this one up tell whether a counter is open and has the wanted tag. */
#define HIST_COUNTER_CLOSED_SHIFT	31

/**
 * struct hist_sketch - the counters of one value
 * @counters: the hash table, in which 0 marks a free place
 * @size: the number of places
 * @limit: how many counters the rows may claim. It keeps a quarter of the places free.
 * @other: the row of :other, which may claim counters past @limit; or 0
 * @used: how many counters have been claimed
 * @touched: a bit for each group of neighbouring places in which a counter may be claimed.
 *	With it, to read or to empty a sketch takes time only for what is in it.
 */
struct hist_sketch {
	atomic64_t *counters;
	u32 size, limit, other;
	atomic_t used;
	atomic64_t *touched;
};

static __always_inline u64 hist_counter_tag(u32 row, unsigned int bucket)
{
	return row * HIST_NR_BUCKETS + bucket;
}

/* Returns a counter with a count of zero. No row has the number 0, so this is never 0. */
static __always_inline u64 hist_counter_of(u32 row, unsigned int bucket)
{
	return hist_counter_tag(row, bucket) << HIST_COUNTER_BUCKET_SHIFT;
}

static inline u32 hist_counter_row(u64 counter)
{
	return counter >> HIST_COUNTER_ROW_SHIFT;
}

static inline unsigned int hist_counter_bucket(u64 counter)
{
	return (counter >> HIST_COUNTER_BUCKET_SHIFT) % HIST_NR_BUCKETS;
}

static inline u32 hist_counter_count(u64 counter)
{
	return counter;
}

static __always_inline u32 hist_sketch_home(const struct hist_sketch *sketch, u64 tag)
{
	return (u64)hist_hash(&tag, 1) * sketch->size >> 32;
}

/* Counts in the open counter of @row for @bucket, or returns false if that is not at its home. */
static __always_inline bool hist_sketch_count_at_home(struct hist_sketch *sketch, u32 row,
						      unsigned int bucket)
{
	u64 tag = hist_counter_tag(row, bucket);
	atomic64_t *counter = &sketch->counters[hist_sketch_home(sketch, tag)];

	if (unlikely((u64)atomic64_read(counter) >> HIST_COUNTER_CLOSED_SHIFT != 2 * tag))
		return false;
	atomic64_inc(counter);
	return true;
}

atomic64_t *hist_sketch_counter(struct hist_sketch *sketch, u32 row, unsigned int bucket);
u64 hist_sketch_bytes(u32 rows);
int hist_sketch_init(struct hist_sketch *sketch, u32 rows, u32 other);
void hist_sketch_destroy(struct hist_sketch *sketch);
void hist_sketch_reset(struct hist_sketch *sketch);
u64 hist_sketch_count(const struct hist_sketch *sketch, u32 row, unsigned int bucket);
u32 hist_sketch_collect(const struct hist_sketch *sketch, u64 *counters, u32 room);

#endif /* _HIST_SKETCH_H */
