// SPDX-License-Identifier: GPL-2.0
/* The row of :other, and distributions: whatever overflows, the totals stay right. */
#include <linux/sizes.h>

#include "hist/read/copy.h"
#include "rig.h"

#define LATENCY_TABLE \
	"hist:keys=key,comm:vals=u,u.min,u.dist:x=u:onmax($x).save(u,v,comm,key,word):other"

static struct hist *only_hist(void)
{
	return list_first_entry(&hist_all, struct hist, node);
}

/* Returns a number from the nth bucket above 16. */
static u64 in_bucket(u64 n)
{
	return (16 + n % 16) << (n / 16);
}

static void keys_without_room_go_to_the_other_row(void **state)
{
	command(start, "hist:keys=key:vals=u,u.max,u.p50:x=u:onmax($x).save(key):other:size=128");
	for (u64 key = 0; key < 128; key++)
		fire(start, .key = key, .u = 1);
	look(start);
	assert_null(row_or_other(128));
	fire(start, .key = 200, .u = 7);
	fire(start, .key = 201, .u = 20);
	fire(start, .key = 202, .u = 3);
	assert_prints(start,
		      "{ (other) } hitcount:          3  u:         30  u.max:         20  u.p50:          7\n"
		      "\tmax:         20  key:        201\n"
		      "\nTotals:\n    Hits: 131\n    Entries: 128\n    Dropped: 0\n");
	drain(start);
	assert_non_null(strstr(string("/trigger"), ":size=128:other:onmax"));
	assert_string_equal(string("/other/values"), "{ \"u\": 30, \"u.max\": 20, \"u.p50\": 7 }");
	assert_int_equal(number("/other/count"), 3);
	assert_int_equal(number("/other/tracked/0/saved/key"), 201);
	assert_int_equal(number("/hits"), 131);
	assert_int_equal(hist_read_hits(start, true), 131);
	look(start);
	assert_null(row_or_other(0));
}

static void the_other_row_has_a_maximum_but_no_changes(void **state)
{
	struct hist_site *changed = world_define("changed u64 x");

	command(changed, "hist:keys=x");
	command(start, "hist:keys=key,common_pid.execname:x=u:other:size=128:%s",
		"onchange($x).changed($x):onmax($x).snapshot()");
	for (u64 key = 0; key < 140; key++)
		fire(start, .common_pid = 1, .key = key, .u = key + 1);
	assert_prints(changed, "Hits: 128\n");
	look(start);
	assert_string_equal(string("/snapshots/0/key"),
			    "{ \"key\": 139, \"common_pid\": 1, \"common_pid.execname\": \"tester\" }");
}

static void starts_in_the_other_row_still_pair(void **state)
{
	command(start, "hist:keys=key:a=u:other:size=128");
	command(end, "hist:keys=key:x=$a+0:vals=$x:other:size=128");
	for (u64 key = 0; key < 5000; key++) {
		fire(start, .key = key, .u = 2);
		fire(end, .key = key);
	}
	look(end);
	assert_int_equal(number("/hits"), 5000);
	assert_int_equal(number("/other/values/x"), 2 * (5000 - 128));
}

static int ascending(const void *a, const void *b)
{
	const s64 *x = a, *y = b;

	return (*x > *y) - (*x < *y);
}

static void a_distribution_has_each_value_in_its_bucket(void **state)
{
	static s64 values[5000] = { S64_MIN, S64_MAX, 0, -1 };
	size_t next = 0;

	command(start, "hist:keys=key:vals=s.dist,s.p50,u.dist");
	for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
		if (i >= 4)
			values[i] = random_below(2) ? random_magnitude() : -random_magnitude();
		fire(start, .s = values[i], .u = U64_MAX);
	}
	qsort(values, ARRAY_SIZE(values), sizeof(*values), ascending);
	look(start);
	for (int i = 0; i < json_object_array_length(member("/rows/0/values/s.dist")); i++) {
		s64 low = number("/rows/0/values/s.dist/%d/0", i);
		s64 high = number("/rows/0/values/s.dist/%d/1", i);
		size_t first = next;

		assert_true(next < ARRAY_SIZE(values) && values[next] >= low);
		while (next < ARRAY_SIZE(values) && values[next] <= high)
			next++;
		assert_int_equal(number("/rows/0/values/s.dist/%d/2", i), next - first);
		assert_true((u64)high - low <= (low < 0 ? -(u64)high : (u64)low) / 16);
	}
	assert_int_equal(next, ARRAY_SIZE(values));
	assert_string_equal(string("/rows/0/values/u.dist"),
			    "[ [ 17870283321406128128, 18446744073709551615, 5000 ] ]");
	assert_prints(start, "hitcount:       5000  s.p50:");
}

static void a_distribution_is_only_a_value(void **state)
{
	refuse(start, "hist:keys=u.dist", EINVAL, "values only");
	refuse(start, "hist:keys=key:vals=u.dist:sort=u.dist", EINVAL, "must name");
	command(start, "hist:keys=key:vals=u.dist,u.max:sort=u");
	assert_prints(start, "sort=u.max");
}

/* To fire 2^32 events would take minutes, so this adds to the counter itself. */
static void a_bucket_counts_past_32_bits(void **state)
{
	struct hist_sketch *sketch;

	command(start, "hist:keys=key:vals=u.dist,u.p50");
	sketch = only_hist()->tally->sketches;
	fire(start, .u = 9);
	for (int i = 0; i < 3; i++) {
		fire(start, .u = 5);
		atomic64_add(BIT_ULL(31) - 2,
			     hist_sketch_counter(sketch, 1, hist_loglin_bucket(5, false)));
		fire(start, .u = 5);
	}
	fire(start, .u = 5);
	look(start);
	assert_string_equal(string("/rows/0/values"),
			    "{ \"u.dist\": [ [ 5, 5, 6442450945 ], [ 9, 9, 1 ] ], \"u.p50\": 5 }");
}

/* The JSON of these is too large to parse quickly, so the test looks at the reader's copy. */
static const struct hist_copy *take_copy(struct list_head *copies)
{
	assert_int_equal(hist_read_site(start, copies, HIST_DRAIN_ROWS), 0);
	return list_first_entry(copies, struct hist_copy, node);
}

static void twenty_thousand_threads_fit_in_twenty_mib(void **state)
{
	const struct hist_copy *copy;
	LIST_HEAD(copies);

	command(start, LATENCY_TABLE ":size=32768");
	assert_in_range(hist_tally_bytes(&only_hist()->spec->layout,
					 only_hist()->spec->layout.rows), 0, 20 * SZ_1M);
	for (u64 key = 0; key < 20000; key++) {
		for (u64 i = 0; i < 40; i++)
			fire(start, .key = key, .u = in_bucket(key % 100 + 7 * i));
	}
	copy = take_copy(&copies);
	assert_int_equal(copy->hits, 20000 * 40);
	assert_int_equal(copy->entries, 20000);
	assert_null(copy->other);
	for (u32 row = 1; row <= 20000; row++)
		assert_int_equal(copy->buckets->ends[row], row * 40);
	hist_free_copies(&copies);
}

static void a_full_sketch_hides_no_event_and_no_outlier(void **state)
{
	const u64 keys = 500, buckets = 600;
	u64 events = 0;

	command(start, LATENCY_TABLE ":size=512");
	for (u64 key = 0; key < keys; key++) {
		for (u64 i = 0; i < buckets; i++)
			fire(start, .key = key, .u = in_bucket(i));
	}
	fire(start, .key = 3, .u = U64_MAX);
	look(start);
	for (size_t i = 0; row_or_other(i); i++) {
		u64 count = number_in(inside(row_or_other(i), "/count"));

		assert_int_equal(events_in(inside(row_or_other(i), "/values/u.dist")), count);
		events += count;
	}
	assert_int_equal(events, keys * buckets + 1);
	assert_int_equal(number("/lost/dropped"), 0);
	assert_int_equal(number("/other/tracked/0/value"), U64_MAX);
	assert_int_equal(number("/other/tracked/0/saved/key"), 3);
}

RUN_TESTS(TEST(keys_without_room_go_to_the_other_row),
	  TEST(the_other_row_has_a_maximum_but_no_changes),
	  TEST(starts_in_the_other_row_still_pair),
	  TEST(a_distribution_has_each_value_in_its_bucket),
	  TEST(a_distribution_is_only_a_value),
	  TEST(a_bucket_counts_past_32_bits),
	  TEST(twenty_thousand_threads_fit_in_twenty_mib),
	  TEST(a_full_sketch_hides_no_event_and_no_outlier))
