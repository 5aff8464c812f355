// SPDX-License-Identifier: GPL-2.0
/* Works out what a row shows from its cells and its sketches. */
#include "../base/divide.h"
#include "statistic.h"

/* A number of 128 bits is its low word and then its high one. */
static void add_wide(u64 *sum, const u64 *more)
{
	sum[0] += more[0];
	sum[1] += more[1] + (sum[0] < more[0]);
}

/**
 * hist_merge_cells - add one shard of a row to the others
 * @layout: of the histogram
 * @sum: the cells so far
 * @cells: those of the shard
 */
void hist_merge_cells(const struct hist_layout *layout, u64 *sum, const u64 *cells)
{
	sum[0] += cells[0];
	for (unsigned int i = layout->nr_sketches; i < layout->nr_aggregates; i++) {
		const struct hist_aggregate *aggregate = &layout->aggregates[i];
		unsigned int at = aggregate->cell;

		if (aggregate->kind == HIST_SUM) {
			sum[at] += cells[at];
		} else if (aggregate->kind == HIST_EXTREME) {
			sum[at] = max(sum[at], cells[at]);
		} else {
			add_wide(sum + at, cells + at);
			if (aggregate->is_signed)
				add_wide(sum + at + 2, cells + at + 2);
		}
	}
}

/* The quotient fits in 64 bits, being the mean of numbers that do. */
static u64 divide_wide(u64 high, u64 low, u64 divisor)
{
	if (!high)
		return div64_u64(low, divisor);
	for (int bit = 0; bit < 64; bit++) {
		bool carry = high >> 63;

		high = high << 1 | low >> 63;
		low <<= 1;
		if (carry || high >= divisor) {
			high -= divisor;
			low |= 1;
		}
	}
	return low;
}

/* Rounds towards zero. */
static u64 mean(const struct hist_aggregate *aggregate, const u64 *cells)
{
	static const u64 nothing[2];
	const u64 *more = cells + aggregate->cell;
	const u64 *less = aggregate->is_signed ? more + 2 : nothing;
	bool negative = less[1] > more[1] || (less[1] == more[1] && less[0] > more[0]);
	u64 size;

	if (negative)
		swap(more, less);
	size = divide_wide(more[1] - less[1] - (more[0] < less[0]), more[0] - less[0], cells[0]);
	return negative ? -size : size;
}

/* Returns the bucket that holds a quantile, by the nearest rank. */
static unsigned int find_bucket(struct hist_bucket_walk walk, unsigned int permille)
{
	struct hist_bucket_walk whole = walk;
	unsigned int bucket = HIST_BUCKET_ZERO;
	u64 count, total = 0, rank;
	u32 rest;

	/* While events run, the sketch may be ahead of the row's count. */
	while ((count = hist_next_bucket(&whole, &bucket)))
		total += count;
	rank = div_u64_rem(total, 1000, &rest) * permille;
	rank += DIV_ROUND_UP(rest * permille, 1000);
	for (u64 passed = 0; passed < rank;)
		passed += hist_next_bucket(&walk, &bucket);
	return bucket;
}

static u64 extreme(const struct hist_aggregate *aggregate, const u64 *cells)
{
	return cells[aggregate->cell] ^ aggregate->flip;
}

/* The middle of the bucket that holds the event of the nearest rank */
static u64 quantile(struct hist_bucket_walk walk, const u64 *cells,
		    const struct hist_column *column, unsigned int permille)
{
	unsigned int bucket = find_bucket(walk, permille);
	struct hist_range range = hist_loglin_range(bucket);
	u64 middle = (range.high - range.low) / 2;
	bool is_signed = column->main->is_signed;

	middle = bucket < HIST_BUCKET_ZERO ? range.high - middle : range.low + middle;
	if (column->most && hist_compare(middle, extreme(column->most, cells), is_signed) > 0)
		return extreme(column->most, cells);
	if (column->least && hist_compare(middle, extreme(column->least, cells), is_signed) < 0)
		return extreme(column->least, cells);
	return middle;
}

/**
 * hist_statistic - work out one value of a row
 * @spec: the histogram
 * @buckets: the copies of its sketches
 * @row: the number of the row in those
 * @cells: those of all its shards, merged; the count is not 0
 * @value: the index of the value
 *
 * Return: the number to show. For .dist it is @row, by which the printer finds the buckets.
 */
u64 hist_statistic(const struct hist_spec *spec, const struct hist_buckets *buckets, u32 row,
		   const u64 *cells, unsigned int value)
{
	const struct hist_column *column = &spec->layout.columns[value];

	switch (column->main->kind) {
	case HIST_EXTREME:
		return extreme(column->main, cells);
	case HIST_WIDE_SUM:
		return mean(column->main, cells);
	case HIST_SKETCH:
		if (spec->values[value]->mod == HIST_DIST)
			return row;
		return quantile(hist_buckets_of(&buckets[column->main->cell], row), cells, column,
				hist_modifiers[spec->values[value]->mod].permille);
	default:
		return cells[column->main->cell];
	}
}
