// SPDX-License-Identifier: GPL-2.0
/* The arithmetic of results, against sums and ranks worked out from the samples. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <cmocka.h>

#include "random.h"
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
	for (size_t i = LATENCY_P50; i <= LATENCY_P99; i++) {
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

static struct result *reading(uint64_t count, uint64_t sum)
{
	struct result *result = result_new(RESULT_COUNT, "test");
	struct row *row;

	result_add_value(result, "bytes", 0);
	row = result_row(result, NULL);
	row->count = count;
	row->values[0] = cell_number(num_uint(sum));
	return result;
}

/* The third reading comes after a clear. */
static void an_interval_is_what_came_since_the_reading_before(void **state)
{
	struct result *readings[] = { reading(3, 100), reading(5, 170), reading(1, 20) };
	static const uint64_t counts[] = { 2, 1 }, sums[] = { 70, 20 };

	for (int i = 0; i < 2; i++) {
		struct result *since = result_since(readings[i + 1], readings[i]);

		assert_int_equal(since->rows[0]->count, counts[i]);
		assert_int_equal(since->rows[0]->values[0].num.bits, sums[i]);
		result_free(since);
	}
	for (int i = 0; i < 3; i++)
		result_free(readings[i]);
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

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(intervals_add_up),
		cmocka_unit_test(an_interval_is_what_came_since_the_reading_before),
		cmocka_unit_test(a_sum_past_64_bits_is_unknown),
		cmocka_unit_test(a_long_timeline_keeps_every_event),
	};

	cmocka_set_message_output(CM_OUTPUT_TAP);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
