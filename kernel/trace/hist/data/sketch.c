// SPDX-License-Identifier: GPL-2.0
/* Makes sketches, claims their counters, and reads them. sketch.h describes the format. */
#include <linux/build_bug.h>
#include <linux/errno.h>
#include <linux/kernel.h>

#include "../base/memory.h"
#include "sketch.h"

/* The rows share these counters, so a few rows can have far more than the average. */
#define BASE_COUNTERS		262144
#define COUNTERS_PER_ROW	32
/* What the row of :other may claim on top: every bucket, closed many times over. */
#define OTHER_COUNTERS		(16 * HIST_NR_BUCKETS)

/* How many places one bit of the map "touched" stands for, and one word of it. */
#define GROUP			8
#define GROUPS_OF_A_WORD	(64 * GROUP)

static_assert(HIST_NR_BUCKETS == 1 << (HIST_COUNTER_ROW_SHIFT - HIST_COUNTER_BUCKET_SHIFT),
	      "A tag has exactly the bits for a bucket");
static_assert(HIST_MAX_ROWS + 1 < 1 << (64 - HIST_COUNTER_ROW_SHIFT), "A tag fits every row");

static u32 limit_for(u32 rows)
{
	return BASE_COUNTERS + COUNTERS_PER_ROW * rows;
}

static u32 size_for(u32 rows)
{
	return ALIGN(limit_for(rows) / 3 * 4, GROUPS_OF_A_WORD);
}

/**
 * hist_sketch_bytes - the memory of a sketch
 * @rows: the size of its histogram
 *
 * Return: a number of bytes.
 */
u64 hist_sketch_bytes(u32 rows)
{
	u64 size = size_for(rows);

	return (size + size_for(rows) / GROUPS_OF_A_WORD) * sizeof(atomic64_t);
}

/**
 * hist_sketch_init - make an empty sketch
 * @sketch: all zeroes; needs hist_sketch_destroy() even after a failure
 * @rows: the size of its histogram
 * @other: the number of the row of :other, or 0
 *
 * Return: 0 or -ENOMEM.
 */
int hist_sketch_init(struct hist_sketch *sketch, u32 rows, u32 other)
{
	sketch->counters = hist_alloc(hist_sketch_bytes(rows));
	if (!sketch->counters)
		return -ENOMEM;
	sketch->size = size_for(rows);
	sketch->limit = limit_for(rows);
	sketch->other = other;
	sketch->touched = sketch->counters + sketch->size;
	return 0;
}

/**
 * hist_sketch_destroy - free a sketch's memory
 * @sketch: no event can reach it
 */
void hist_sketch_destroy(struct hist_sketch *sketch)
{
	hist_free(sketch->counters);
}

static u32 next_place(const struct hist_sketch *sketch, u32 at)
{
	return at + 1 == sketch->size ? 0 : at + 1;
}

/* Each context may pass the limit by one counter. Far more places than that stay free. */
static bool has_room(const struct hist_sketch *sketch, u32 row)
{
	u32 extra = row == sketch->other ? OTHER_COUNTERS : 0;

	return atomic_read(&sketch->used) < sketch->limit + extra;
}

/* Returns the counter that is at a place which was free, whoever has claimed it. */
static u64 claim(struct hist_sketch *sketch, u64 empty, u32 at)
{
	u64 found;

	/* The cmpxchg orders this first, so a counter that events count in is in the map. */
	atomic64_or(BIT_ULL(at / GROUP % 64), &sketch->touched[at / GROUPS_OF_A_WORD]);
	found = atomic64_cmpxchg(&sketch->counters[at], 0, empty);
	if (found)
		return found;
	atomic_inc(&sketch->used);
	return empty;
}

/**
 * hist_sketch_counter - find or claim the open counter of a row for a bucket
 * @sketch: the sketch
 * @row: the number of the row
 * @bucket: the bucket
 *
 * Context: any.
 * Return: the counter, or NULL if there is no room for it.
 */
atomic64_t *hist_sketch_counter(struct hist_sketch *sketch, u32 row, unsigned int bucket)
{
	u32 at = hist_sketch_home(sketch, hist_counter_tag(row, bucket));
	u64 empty = hist_counter_of(row, bucket);

	for (;; at = next_place(sketch, at)) {
		u64 found = atomic64_read(&sketch->counters[at]);

		if (!found && !has_room(sketch, row))
			return NULL;
		if (!found)
			found = claim(sketch, empty, at);
		if (!((found ^ empty) >> HIST_COUNTER_CLOSED_SHIFT))
			return &sketch->counters[at];
	}
}

/**
 * hist_sketch_count - read one bucket of one row
 * @sketch: the sketch
 * @row: the number of the row
 * @bucket: the bucket
 *
 * Return: the number of events in it.
 */
u64 hist_sketch_count(const struct hist_sketch *sketch, u32 row, unsigned int bucket)
{
	u64 empty = hist_counter_of(row, bucket), found, count = 0;
	u32 at = hist_sketch_home(sketch, hist_counter_tag(row, bucket));

	for (; (found = atomic64_read(&sketch->counters[at])); at = next_place(sketch, at)) {
		if (found - hist_counter_count(found) == empty)
			count += hist_counter_count(found);
	}
	return count;
}

/* Returns the first place of the first touched group from @at on, or the sketch's size. */
static u32 next_group(const struct hist_sketch *sketch, u32 at)
{
	while (at < sketch->size) {
		u64 bits = atomic64_read(&sketch->touched[at / GROUPS_OF_A_WORD]);

		bits >>= at / GROUP % 64;
		if (bits)
			return at + GROUP * (fls64(bits & -bits) - 1);
		at = ALIGN(at + 1, GROUPS_OF_A_WORD);
	}
	return at;
}

static void breathe(unsigned int *groups)
{
	if (!(++*groups % 1024))
		cond_resched();
}

/**
 * hist_sketch_collect - copy all counters whose count is not zero, in no order
 * @sketch: the sketch, which events may be using
 * @counters: gets as many of them as fit
 * @room: how many fit
 *
 * Return: how many there are.
 */
u32 hist_sketch_collect(const struct hist_sketch *sketch, u64 *counters, u32 room)
{
	unsigned int groups = 0;
	u32 at, found = 0;

	for (at = next_group(sketch, 0); at < sketch->size; at = next_group(sketch, at + GROUP)) {
		for (unsigned int i = 0; i < GROUP; i++) {
			u64 counter = atomic64_read(&sketch->counters[at + i]);

			if (hist_counter_count(counter) && found++ < room)
				counters[found - 1] = counter;
		}
		breathe(&groups);
	}
	return found;
}

/**
 * hist_sketch_reset - empty a sketch
 * @sketch: no event can reach it
 */
void hist_sketch_reset(struct hist_sketch *sketch)
{
	unsigned int groups = 0;
	u32 at;

	for (at = next_group(sketch, 0); at < sketch->size; at = next_group(sketch, at + GROUP)) {
		memset(&sketch->counters[at], 0, GROUP * sizeof(atomic64_t));
		breathe(&groups);
	}
	hist_zero(sketch->touched, sketch->size / GROUPS_OF_A_WORD * sizeof(atomic64_t));
	atomic_set(&sketch->used, 0);
}
