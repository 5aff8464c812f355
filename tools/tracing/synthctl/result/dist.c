// SPDX-License-Identifier: GPL-2.0
/* Distributions. Buckets never overlap: those that would are joined. */
#include "result/dist.h"
#include "util/util.h"

/* Bounds the cost of an insertion. The kernel's .loglin needs about a thousand. */
#define MAX_BUCKETS 4096

/* The first bucket that does not lie wholly below @value. */
static size_t dist_search(const struct dist *dist, struct num value)
{
	size_t first = 0, last = dist->nr;

	while (first < last) {
		size_t middle = (first + last) / 2;

		if (num_compare(dist->buckets[middle].high, value) < 0)
			first = middle + 1;
		else
			last = middle;
	}
	return first;
}

static void bucket_join(struct bucket *bucket, const struct bucket *other)
{
	if (num_compare(other->low, bucket->low) < 0)
		bucket->low = other->low;
	if (num_compare(other->high, bucket->high) > 0)
		bucket->high = other->high;
	bucket->count += other->count;
}

static void dist_halve(struct dist *dist)
{
	dist->nr /= 2;
	for (size_t i = 0; i < dist->nr; i++) {
		dist->buckets[i] = dist->buckets[2 * i];
		bucket_join(&dist->buckets[i], &dist->buckets[2 * i + 1]);
	}
}

/* Adds @count samples that lie between @low and @high. */
void dist_add(struct dist *dist, struct num low, struct num high, uint64_t count)
{
	struct bucket bucket = { low, high, count };
	size_t first, end;

	if (!count)
		return;
	if (dist->nr == MAX_BUCKETS)
		dist_halve(dist);
	first = dist_search(dist, low);
	for (end = first; end < dist->nr && num_compare(dist->buckets[end].low, high) <= 0; end++)
		bucket_join(&bucket, &dist->buckets[end]);
	if (end == first)
		dist->buckets = must_grow(dist->buckets, dist->nr, sizeof(bucket));
	if (end != first + 1)
		memmove(&dist->buckets[first + 1], &dist->buckets[end],
			(dist->nr - end) * sizeof(bucket));
	dist->buckets[first] = bucket;
	dist->nr = dist->nr + 1 - (end - first);
}

void dist_merge(struct dist *dist, const struct dist *other)
{
	for (size_t i = 0; i < other->nr; i++)
		dist_add(dist, other->buckets[i].low, other->buckets[i].high,
			 other->buckets[i].count);
}

uint64_t dist_count(const struct dist *dist)
{
	uint64_t count = 0;

	for (size_t i = 0; i < dist->nr; i++)
		count += dist->buckets[i].count;
	return count;
}

/* Which of @count samples is the quantile, from 1: the nearest-rank definition. */
uint64_t dist_rank(uint64_t count, unsigned int permille)
{
	return count / 1000 * permille + (count % 1000 * permille + 999) / 1000;
}

/* The middle of the bucket that holds the quantile; CELL_NONE without samples. */
struct cell dist_quantile(const struct dist *dist, unsigned int permille)
{
	uint64_t rank = dist_rank(dist_count(dist), permille);

	for (size_t i = 0; i < dist->nr; i++) {
		const struct bucket *bucket = &dist->buckets[i];
		struct num half = num_div(num_sub(bucket->high, bucket->low), 2);

		if (rank <= bucket->count)
			return cell_number(num_add(bucket->low, half));
		rank -= bucket->count;
	}
	return (struct cell){};
}

/* Adds @dist to @octaves, in the buckets of .log2, going by each bucket's high end. */
void dist_octaves(struct dist *octaves, const struct dist *dist)
{
	for (size_t i = 0; i < dist->nr; i++) {
		const struct bucket *bucket = &dist->buckets[i];
		struct cell range = cell_range(bucket->low, bucket->high);
		struct cell octave = cell_log2(cell_exponent(&range));

		dist_add(octaves, bucket->low.negative ? bucket->low : octave.num, octave.high,
			 bucket->count);
	}
}

void dist_clear(struct dist *dist)
{
	free(dist->buckets);
	*dist = (struct dist){};
}
