// SPDX-License-Identifier: GPL-2.0
/* Sums, extremes, means and quantiles, against a sorted array */
#include "rig.h"

#define MAX_SAMPLES 5000

static u64 uniform(void)
{
	return random_below(1000000);
}

static u64 small(void)
{
	return random_below(32);
}

static u64 constant(void)
{
	return 123456789;
}

static u64 either_sign(void)
{
	return random_below(2) ? random_magnitude() : -random_magnitude();
}

static u64 near_the_top(void)
{
	return U64_MAX - random_below(1000);
}

static u64 near_the_signed_ends(void)
{
	return (u64)S64_MIN - 500 + random_below(1000);
}

static int ascending(const void *a, const void *b)
{
	const __int128 *x = a, *y = b;

	return (*x > *y) - (*x < *y);
}

static __int128 widen(u64 value, bool is_signed)
{
	return is_signed ? (__int128)(s64)value : value;
}

static __int128 magnitude(__int128 value)
{
	return value < 0 ? -value : value;
}

static void check_quantiles(const __int128 *sorted, size_t count, const char *field)
{
	static const struct {
		const char *name;
		size_t permille;
	} quantiles[] = { { "p50", 500 }, { "p90", 900 }, { "p99", 990 }, { "p999", 999 } };

	for (size_t i = 0; i < ARRAY_SIZE(quantiles); i++) {
		__int128 truth = sorted[(count * quantiles[i].permille + 999) / 1000 - 1];
		u64 shown = number("/rows/0/values/%s.%s", field, quantiles[i].name);

		if (magnitude(widen(shown, *field == 's') - truth) * 1000 > magnitude(truth) * 32)
			assert_int_equal(shown, (u64)truth);
	}
}

/* Extremes bound the quantiles of their histogram, so those are also tried without. */
static void check_sample(u64 (*draw)(void), size_t count, const char *f)
{
	static __int128 values[MAX_SAMPLES];
	__int128 sum = 0;

	command(start, "hist:keys=key:vals=%s,%s.min,%s.max,%s.avg,%s.p50,%s.p90,%s.p99,%s.p999",
		f, f, f, f, f, f, f, f);
	command(end, "hist:keys=key:vals=%s.p50,%s.p90,%s.p99,%s.p999", f, f, f, f);
	for (size_t i = 0; i < count; i++) {
		u64 value = draw();

		shim_cpu = random_below(nr_cpu_ids);
		fire(start, .u = value, .s = value);
		fire(end, .u = value, .s = value);
		values[i] = widen(value, *f == 's');
		sum += values[i];
	}
	qsort(values, count, sizeof(*values), ascending);

	look(start);
	assert_int_equal(number("/rows/0/count"), count);
	assert_int_equal(number("/rows/0/values/%s", f), (u64)sum);
	assert_int_equal(number("/rows/0/values/%s.min", f), (u64)values[0]);
	assert_int_equal(number("/rows/0/values/%s.max", f), (u64)values[count - 1]);
	assert_int_equal(number("/rows/0/values/%s.avg", f), (u64)(sum / (__int128)count));
	check_quantiles(values, count, f);
	look(end);
	check_quantiles(values, count, f);
	world_reset();
}

static void check_distribution(u64 (*draw)(void))
{
	const size_t counts[] = { 1, 2, 3, 10, 100, 999, 1000, 1001, MAX_SAMPLES };

	for (size_t i = 0; i < ARRAY_SIZE(counts); i++) {
		check_sample(draw, counts[i], "u");
		check_sample(draw, counts[i], "s");
	}
}

static void uniform_values(void **state)
{
	check_distribution(uniform);
	check_distribution(small);
}

static void long_tailed_values(void **state)
{
	check_distribution(random_magnitude);
}

static void constant_values(void **state)
{
	check_distribution(constant);
}

static void values_of_either_sign(void **state)
{
	check_distribution(either_sign);
}

static void values_at_the_ends_of_the_range(void **state)
{
	check_distribution(near_the_top);
	check_distribution(near_the_signed_ends);
}

/* There are more rows than a CPU has shards, so some count in the shared cells. */
static void each_of_many_rows_is_exact(void **state)
{
	enum { ROWS = 20000 };
	static struct {
		s64 count, sum, least, most;
	} rows[ROWS];

	command(start, "hist:keys=key:vals=s,s.min,s.max,s.avg:sort=key:size=%d", ROWS);
	command(end, "hist:keys=key:vals=s:sort=key:size=%d", ROWS);
	for (size_t i = 0; i < 5 * ROWS; i++) {
		u64 key = i < ROWS ? i : random_below(ROWS);
		s64 value = (s32)get_random_u64();

		shim_cpu = random_below(nr_cpu_ids);
		fire(start, .key = key, .s = value);
		fire(end, .key = key, .s = value);
		rows[key].least = rows[key].count ? min(rows[key].least, value) : value;
		rows[key].most = rows[key].count ? max(rows[key].most, value) : value;
		rows[key].count++;
		rows[key].sum += value;
	}
	look(start);
	for (int key = 0; key < ROWS; key++) {
		assert_int_equal(number("/rows/%d/count", key), rows[key].count);
		assert_int_equal(number("/rows/%d/values/s.min", key), rows[key].least);
		assert_int_equal(number("/rows/%d/values/s.max", key), rows[key].most);
		assert_int_equal(number("/rows/%d/values/s.avg", key),
				 rows[key].sum / rows[key].count);
	}
	look(end);
	for (int key = 0; key < ROWS; key++)
		assert_int_equal(number("/rows/%d/values/s", key), rows[key].sum);
}

static void a_full_sketch_counts_what_it_drops(void **state)
{
	const u64 keys = 2048, buckets = 200;

	command(start, "hist:keys=key:vals=u.p50");
	for (u64 key = 0; key < keys; key++) {
		for (u64 i = 0; i < buckets; i++)
			fire(start, .key = key, .u = (16 + i % 16) << (i / 16));
	}
	look(start);
	assert_true(number("/lost/dropped") > 0);
	assert_int_equal(number("/hits") + number("/lost/dropped"), keys * buckets);
}

RUN_TESTS(TEST(uniform_values),
	  TEST(long_tailed_values),
	  TEST(constant_values),
	  TEST(values_of_either_sign),
	  TEST(values_at_the_ends_of_the_range),
	  TEST(each_of_many_rows_is_exact),
	  TEST(a_full_sketch_counts_what_it_drops))
