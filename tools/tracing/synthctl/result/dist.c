// SPDX-License-Identifier: GPL-2.0
/* Distributions. Buckets never overlap: those that would are joined. */
#include "result/dist.h"
#include "util/util.h"

/* Bounds the cost of an insertion. The kernel's .loglin needs about a thousand. */
#define MAX_BUCKETS 4096

/*
 * A run can have a distribution for each of 20,000 threads, all on the kernel's .loglin
 * scale, which divides each power of two into 16. Such a bucket is packed into one word,
 * a fifth of a struct bucket: its number on that scale, and below that its count.
 */
#define SUBBUCKET_BITS	4
#define COUNT_BITS	54
#define COUNT_MASK	((1ULL << COUNT_BITS) - 1)

static struct bucket unpack(uint64_t word)
{
	uint64_t number = word >> COUNT_BITS, shift = ((number >> SUBBUCKET_BITS) ?: 1) - 1;
	uint64_t low = (number - (shift << SUBBUCKET_BITS)) << shift;

	return (struct bucket){
		num_uint(low), num_uint(low + (1ULL << shift) - 1), word & COUNT_MASK,
	};
}

/* Returns 0 if @bucket cannot be packed. */
static uint64_t pack(struct bucket bucket)
{
	uint64_t low = bucket.low.bits;
	uint64_t shift = 63 - __builtin_clzll(low | 1 << SUBBUCKET_BITS) - SUBBUCKET_BITS;
	uint64_t within = (1ULL << shift) - 1;

	if (bucket.low.negative || bucket.high.negative || low & within ||
	    bucket.high.bits != (low | within) || bucket.count > COUNT_MASK)
		return 0;
	return ((shift << SUBBUCKET_BITS) + (low >> shift)) << COUNT_BITS | bucket.count;
}

struct bucket dist_bucket(const struct dist *dist, size_t index)
{
	return dist->in_full ? dist->buckets[index] : unpack(dist->packed[index]);
}

/* Looks for the place of @word from *@at on, and leaves it there. Fails if a count overflows. */
static bool add_packed(struct dist *dist, uint64_t word, size_t *at)
{
	uint64_t *packed = dist->packed, number = word & ~COUNT_MASK;
	size_t i = dist->nr && packed[dist->nr - 1] < number ? dist->nr : *at;

	while (i < dist->nr && packed[i] < number)
		i++;
	*at = i;
	if (i < dist->nr && (packed[i] & ~COUNT_MASK) == number) {
		if ((packed[i] & COUNT_MASK) + (word & COUNT_MASK) > COUNT_MASK)
			return false;
		packed[i] += word & COUNT_MASK;
		return true;
	}
	packed = must_grow(packed, dist->nr, sizeof(word));
	memmove(&packed[i + 1], &packed[i], (dist->nr++ - i) * sizeof(word));
	packed[i] = word;
	dist->packed = packed;
	return true;
}

static void unpack_all(struct dist *dist)
{
	struct bucket *buckets = must_zalloc(1, sizeof(*buckets));

	for (size_t i = 0; i < dist->nr; i++) {
		buckets = must_grow(buckets, i, sizeof(*buckets));
		buckets[i] = unpack(dist->packed[i]);
	}
	free(dist->packed);
	dist->buckets = buckets;
	dist->in_full = true;
}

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
	uint64_t word = dist->in_full ? 0 : pack(bucket);
	size_t first = 0, end;

	if (!count || (word && add_packed(dist, word, &first)))
		return;
	if (!dist->in_full)
		unpack_all(dist);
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
	size_t i = 0, at = 0;

	while (!other->in_full && !dist->in_full && i < other->nr &&
	       add_packed(dist, other->packed[i], &at))
		i++;
	for (; i < other->nr; i++) {
		struct bucket bucket = dist_bucket(other, i);

		dist_add(dist, bucket.low, bucket.high, bucket.count);
	}
}

static uint64_t count_at(const struct dist *dist, size_t index)
{
	return dist->in_full ? dist->buckets[index].count : dist->packed[index] & COUNT_MASK;
}

uint64_t dist_count(const struct dist *dist)
{
	uint64_t count = 0;

	for (size_t i = 0; i < dist->nr; i++)
		count += count_at(dist, i);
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
		if (rank <= count_at(dist, i)) {
			struct bucket bucket = dist_bucket(dist, i);
			struct num half = num_div(num_sub(bucket.high, bucket.low), 2);

			return cell_number(num_add(bucket.low, half));
		}
		rank -= count_at(dist, i);
	}
	return (struct cell){};
}

/* Adds @dist to @octaves, in the buckets of .log2, going by each bucket's high end. */
void dist_octaves(struct dist *octaves, const struct dist *dist)
{
	for (size_t i = 0; i < dist->nr; i++) {
		struct bucket bucket = dist_bucket(dist, i);
		struct cell range = cell_range(bucket.low, bucket.high);
		struct cell octave = cell_log2(cell_exponent(&range));

		dist_add(octaves, bucket.low.negative ? bucket.low : octave.num, octave.high,
			 bucket.count);
	}
}

void dist_clear(struct dist *dist)
{
	free(dist->buckets);
	*dist = (struct dist){};
}
