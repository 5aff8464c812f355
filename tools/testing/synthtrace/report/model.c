// SPDX-License-Identifier: GPL-2.0
/* The arithmetic of results, against sums and ranks worked out from the samples. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <cmocka.h>

#include "random.h"
#include "read/read.h"
#include "sample.h"
#include "util/util.h"
#include "view/timeline.h"

#define SAMPLES 2000

static int compare_samples(const void *a, const void *b)
{
	return (*(uint64_t *)a > *(uint64_t *)b) - (*(uint64_t *)a < *(uint64_t *)b);
}

static struct result *latencies(const uint64_t *samples, size_t nr)
{
	struct result *result = result_new_latency("test");

	for (size_t i = 0; i < nr; i++)
		add_sample(result, result_row(result, NULL), samples[i]);
	return result;
}

static uint64_t figure(const struct result *result, size_t column)
{
	return row_value(result, result->rows[0], column).num.bits;
}

/* Sorts @samples. A bucket is a sixteenth of its power of two, so its middle is within 1/32. */
static void assert_figures(const struct result *result, uint64_t *samples, size_t nr)
{
	uint64_t sum = 0;

	qsort(samples, nr, sizeof(*samples), compare_samples);
	for (size_t i = 0; i < nr; i++)
		sum += samples[i];
	assert_int_equal(result->rows[0]->count, nr);
	assert_int_equal(figure(result, LATENCY_TOTAL), sum);
	assert_int_equal(figure(result, LATENCY_AVG), sum / (nr ?: 1));
	assert_in_range(figure(result, LATENCY_MAX), samples[nr - 1], samples[nr - 1] * 17 / 16);
	for (size_t i = LATENCY_P50; i <= LATENCY_P999; i++) {
		uint64_t exact = samples[(nr * result->values[i].permille + 999) / 1000 - 1];

		assert_in_range(figure(result, i), exact - exact / 32, exact + exact / 32);
	}
}

static void intervals_add_up(void **state)
{
	for (long seed = 1; seed <= 20; seed++) {
		struct result *first, *second, *total;
		uint64_t samples[SAMPLES];
		size_t split;

		srand48(seed);
		split = 1 + random_below(SAMPLES - 1);
		for (size_t i = 0; i < SAMPLES; i++)
			samples[i] = random_magnitude() >> 20;
		first = latencies(samples, split);
		second = latencies(samples + split, SAMPLES - split);
		total = result_copy(first);
		result_merge(total, second);
		assert_figures(total, samples, SAMPLES);
		assert_int_equal(figure(total, LATENCY_MIN), samples[0]);
		assert_int_equal(figure(total, LATENCY_MAX), samples[SAMPLES - 1]);
		result_free(first);
		result_free(second);
		result_free(total);
	}
}

static void a_sum_past_64_bits_is_unknown(void **state)
{
	struct result *result = result_new(RESULT_COUNT, "test");
	struct row *row, *other;

	result_add_value(result, "bytes", 0);
	row = result_append(result, NULL);
	other = result_append(result, NULL);
	row->values[0] = cell_number(num_uint(UINT64_MAX));
	other->values[0] = cell_number(num_int(-1));
	row_merge(result, row, other);
	assert_int_equal(row->values[0].num.bits, UINT64_MAX - 1);
	other->values[0] = cell_number(num_uint(2));
	row_merge(result, row, other);
	assert_int_equal(row->values[0].type, CELL_NONE);
	result_free(result);
}

static void a_long_timeline_keeps_every_event(void **state)
{
	static const uint64_t samples[] = { 100, 5000, 5001 };
	static struct timeline timeline;
	struct result *result = latencies(samples, countof(samples));
	struct report_options options = {};
	uint64_t events = 0, duration = 0;
	struct view view;

	result->duration_ns = 7;
	assert_int_equal(view_build(&view, result, &options), 0);
	for (int i = 0; i < 1001; i++)
		timeline_add(&timeline, &view);
	assert_in_range(timeline.nr, TIMELINE_SLICES / 2, TIMELINE_SLICES);
	for (size_t i = 0; i < timeline.nr; i++) {
		events += dist_count(&timeline.slices[i].octaves);
		duration += timeline.slices[i].duration_ns;
	}
	assert_int_equal(events, 3003);
	assert_int_equal(duration, 7007);
	timeline_clear(&timeline);
	view_clear(&view);
	result_free(result);
}

/* A bucket off the kernel's scale, or a count past 54 bits, ends the packing of buckets. */
static void a_distribution_keeps_every_bucket(void **state)
{
	static const struct bucket buckets[] = {
		{ { 0 }, { 0 }, 1 }, { { 31 }, { 31 }, 2 }, { { 32 }, { 33 }, 3 },
		{ { 992 }, { 1023 }, 1ULL << 53 }, { { 2000 }, { 2009 }, 4 },
		{ { 31ULL << 59 }, { UINT64_MAX }, 5 },
	};

	for (long seed = 1; seed <= 200; seed++) {
		uint64_t counts[countof(buckets)] = {};
		struct dist total = {}, part = {};
		size_t nr = 0;

		srand48(seed);
		for (int n = 0; n < 8; n++) {
			size_t i = random_below(countof(buckets));

			dist_add(&part, buckets[i].low, buckets[i].high, buckets[i].count);
			counts[i] += buckets[i].count;
			if (n == 7 || random_below(2)) {
				dist_merge(&total, &part);
				dist_clear(&part);
			}
		}
		for (size_t i = 0; i < countof(buckets); i++) {
			if (!counts[i])
				continue;
			assert_int_equal(dist_bucket(&total, nr).low.bits, buckets[i].low.bits);
			assert_int_equal(dist_bucket(&total, nr).high.bits, buckets[i].high.bits);
			assert_int_equal(dist_bucket(&total, nr++).count, counts[i]);
		}
		assert_int_equal(total.nr, nr);
		dist_clear(&total);
	}
}

/* The sample's rows have these latencies, and the last two are in its row (other). */
static void the_sketches_of_the_kernel_add_up(void **state)
{
	uint64_t samples[] = { 10, 10, 10, 20, 20, 20, 20, 1000, 5, 9000 };
	struct result *result = result_new_latency("test");
	struct document doc;

	assert_int_equal(document_read(&doc, "samples/sketches.json"), 0);
	for (size_t i = 0; i < doc.results[0]->nr_rows; i++)
		row_add_sketch(result_other(result), doc.results[0], doc.results[0]->rows[i],
			       "lat");
	assert_figures(result, samples, countof(samples));
	assert_int_equal(figure(result, LATENCY_MIN), 5);
	assert_int_equal(figure(result, LATENCY_MAX), 9000);
	document_clear(&doc);
	result_free(result);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(intervals_add_up),
		cmocka_unit_test(a_sum_past_64_bits_is_unknown),
		cmocka_unit_test(a_long_timeline_keeps_every_event),
		cmocka_unit_test(a_distribution_keeps_every_bucket),
		cmocka_unit_test(the_sketches_of_the_kernel_add_up),
	};

	cmocka_set_message_output(CM_OUTPUT_TAP);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
