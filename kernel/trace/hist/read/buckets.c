// SPDX-License-Identifier: GPL-2.0
/* Copies a sketch. It may have a million counters, so they are sorted in linear time. */
#include <linux/errno.h>

#include "../base/memory.h"
#include "buckets.h"

/* Returns the number of counters, or -ENOMEM. Events may claim more while this runs. */
static int collect(struct hist_buckets *buckets, const struct hist_sketch *sketch)
{
	u32 room, found = atomic_read(&sketch->used);

	do {
		room = found + found / 16 + 64;
		hist_free(buckets->counters);
		buckets->counters = hist_alloc((u64)room * sizeof(u64));
		if (!buckets->counters)
			return -ENOMEM;
		found = hist_sketch_collect(sketch, buckets->counters, room);
	} while (found > room);
	return found;
}

/* Leaves out rows that are newer than the copy, and moves that of :other after the last. */
static u32 renumber(u64 *counters, u32 count, u32 used, u32 other)
{
	u32 kept = 0;

	for (u32 i = 0; i < count; i++) {
		u32 row = hist_counter_row(counters[i]);

		if (row == other)
			counters[kept++] = counters[i] - hist_counter_of(other - (used + 1), 0);
		else if (row <= used)
			counters[kept++] = counters[i];
	}
	return kept;
}

static __always_inline u32 class_of(u64 counter, bool by_row)
{
	return by_row ? hist_counter_row(counter) : hist_counter_bucket(counter);
}

/* A stable counting sort. @ends has a word for each class, and gets where that class ends. */
static __always_inline void distribute(u64 *to, const u64 *from, u32 count, bool by_row, u32 *ends,
				       u32 classes)
{
	u32 sum = 0;

	hist_zero(ends, classes * sizeof(*ends));
	for (u32 i = 0; i < count; i++)
		ends[class_of(from[i], by_row)]++;
	for (u32 class = 0; class < classes; class++) {
		sum += ends[class];
		ends[class] = sum - ends[class];
	}
	for (u32 i = 0; i < count; i++) {
		to[ends[class_of(from[i], by_row)]++] = from[i];
		if (!(i % 65536))
			cond_resched();
	}
}

/**
 * hist_buckets_take - copy a sketch
 * @buckets: all zeroes; needs hist_buckets_free() even after a failure
 * @sketch: the sketch, which events may be using
 * @used: the number of rows to copy. The row of :other becomes row @used + 1.
 *
 * Return: 0 or -ENOMEM.
 */
int hist_buckets_take(struct hist_buckets *buckets, const struct hist_sketch *sketch, u32 used)
{
	int count = collect(buckets, sketch);
	u64 *by_bucket;

	if (count < 0)
		return count;
	count = renumber(buckets->counters, count, used, sketch->other);
	buckets->ends = hist_alloc(max_t(u32, used + 2, HIST_NR_BUCKETS) * sizeof(u32));
	by_bucket = buckets->ends ? hist_alloc((count + 1ULL) * sizeof(u64)) : NULL;
	if (!by_bucket)
		return -ENOMEM;
	distribute(by_bucket, buckets->counters, count, false, buckets->ends, HIST_NR_BUCKETS);
	distribute(buckets->counters, by_bucket, count, true, buckets->ends, used + 2);
	hist_free(by_bucket);
	return 0;
}

/**
 * hist_buckets_free - free the copy of a sketch
 * @buckets: the copy, or all zeroes
 */
void hist_buckets_free(struct hist_buckets *buckets)
{
	hist_free(buckets->counters);
	hist_free(buckets->ends);
}
