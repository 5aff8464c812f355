// SPDX-License-Identifier: GPL-2.0
/* Triggers that only count and sum, which have paths and a rule for shards of their own */
#include "hist/core/hist.h"
#include "rig.h"

#define KEYS	200
#define EVENTS	(20 * KEYS)

/* Every field of a key tells the same number, so any of them can stand for the row. */
static struct sample sample_of(int key)
{
	struct sample event = { .key = key, .half = -key, .word = key, .common_pid = key };

	sprintf(event.comm, "%0*d", 3 + key % 12, key);
	event.s = (s32)get_random_u64();
	event.tiny = get_random_u64();
	return event;
}

static int key_of_row(int row, const char *keys)
{
	return abs(atoi(string("/rows/%d/key/%.*s", row, (int)strcspn(keys, ","), keys)));
}

static void check_sums(const char *keys, const char *values, const char *options)
{
	struct {
		s64 count, s, tiny;
	} rows[KEYS] = {};
	u64 counted = 0;

	command(start, "hist:keys=%s:vals=%s%s", keys, values, options);
	for (int i = 0; i < EVENTS; i++) {
		int key = random_below(2) ? random_below(KEYS) : random_below(3);
		struct sample event = sample_of(key);

		shim_cpu = random_below(nr_cpu_ids);
		world_fire(start, &event);
		rows[key].count++;
		rows[key].s += event.s;
		rows[key].tiny += event.tiny;
	}
	look(start);
	for (int row = 0; row < number("/entries"); row++) {
		int key = key_of_row(row, keys);

		assert_int_equal(number("/rows/%d/count", row), rows[key].count);
		if (strchr(values, 's'))
			assert_int_equal(number("/rows/%d/values/s", row), rows[key].s);
		if (strstr(values, "tiny"))
			assert_int_equal(number("/rows/%d/values/tiny", row), rows[key].tiny);
		counted += rows[key].count;
	}
	if (strstr(options, "other"))
		assert_int_equal(number("/other/count"), EVENTS - counted);
	else
		assert_int_equal(number("/lost/dropped"), EVENTS - counted);
	assert_int_equal(counted < EVENTS, !!strstr(options, "=128"));
	world_reset();
}

static void check_each_form(const char *options)
{
	static const char *const keys[] = {
		"key", "half", "comm", "word,half", "common_pid,key,half", "key,key", "comm,word",
	};
	static const char *const values[] = { "hitcount", "tiny", "s,tiny", "tiny,key,s" };

	for (size_t i = 0; i < ARRAY_SIZE(keys) * ARRAY_SIZE(values); i++)
		check_sums(keys[i / ARRAY_SIZE(values)], values[i % ARRAY_SIZE(values)], options);
}

static void each_form_is_exact(void **state)
{
	check_each_form("");
}

static void each_form_is_exact_with_more_rows_than_shards(void **state)
{
	check_each_form(":size=65536");
}

static void each_form_counts_what_a_full_table_drops(void **state)
{
	check_each_form(":size=128");
}

static void each_form_sends_the_rest_to_other(void **state)
{
	check_each_form(":size=128:other");
}

/* No user sees where a count is kept, so this looks inside. */
static size_t claimed_shards(u32 row)
{
	const struct hist_tally *tally =
		list_first_entry(&hist_triggers, struct hist_trigger, node)->program.hist->tally;
	size_t claimed = 0;
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		for (u32 at = 0; at <= tally->shard_mask; at++) {
			s64 owner = local64_read(hist_shard_of(tally, cpu, at));

			claimed += row ? owner == row : !!owner;
		}
	}
	return claimed;
}

static void fire_on_any_cpu(u64 key)
{
	shim_cpu = random_below(nr_cpu_ids);
	fire(start, .key = key, .u = 3);
}

static void check_late_row(const char *key)
{
	enum { QUIET = 50000, HITS = 20 * HIST_LAP };

	command(start, "hist:keys=%s:vals=u:size=65536:sort=hitcount.descending", key);
	for (int i = 0; i < 2 * QUIET; i++)
		fire_on_any_cpu(i % QUIET);
	assert_int_equal(claimed_shards(0), 0);
	for (int i = 0; i < HITS; i++)
		fire_on_any_cpu(QUIET);
	assert_int_equal(claimed_shards(QUIET + 1), nr_cpu_ids);
	look(start);
	assert_int_equal(number("/rows/0/count"), HITS);
	assert_int_equal(number("/rows/0/values/u"), 3 * HITS);
	world_reset();
}

static void a_busy_row_gets_its_shards_after_many_quiet_ones(void **state)
{
	check_late_row("key");
	check_late_row("key.buckets=1");
}

static void a_small_table_gives_a_shard_to_the_first_event(void **state)
{
	command(start, "hist:keys=key:vals=u");
	for (int key = 0; key < KEYS; key++)
		fire_on_any_cpu(key);
	assert_int_equal(claimed_shards(0), KEYS);
}

RUN_TESTS(TEST(each_form_is_exact),
	  TEST(each_form_is_exact_with_more_rows_than_shards),
	  TEST(each_form_counts_what_a_full_table_drops),
	  TEST(each_form_sends_the_rest_to_other),
	  TEST(a_busy_row_gets_its_shards_after_many_quiet_ones),
	  TEST(a_small_table_gives_a_shard_to_the_first_event))
