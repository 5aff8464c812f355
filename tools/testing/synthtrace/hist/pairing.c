// SPDX-License-Identifier: GPL-2.0
/* Starts and ends, against a model: each start is paired, overwritten, evicted or waiting. */
#include "rig.h"

/* Gives the event that each pair emits, with the u of its start less that of its end. */
static struct hist_site *add_pair(unsigned int rows)
{
	struct hist_site *pair = world_define("pair u64 gap");

	command(pair, "hist:keys=gap");
	command(start, "hist:keys=key:a=u:size=%u", rows);
	command(end, "hist:keys=key:gap=$a-u:onmatch(test.start).pair($gap):size=%u", rows);
	return pair;
}

/* Each end gave the u of the start that it should get. */
static u64 right_pairs(struct hist_site *pair)
{
	look(pair);
	assert_int_equal(number("/entries"), 1);
	assert_int_equal(number("/rows/0/key/gap"), 0);
	return number("/hits");
}

static void a_million_fresh_keys_all_pair_in_constant_memory(void **state)
{
	const u64 pairs = 1000000, in_flight = 500;
	struct hist_site *pair = add_pair(HIST_DEFAULT_ROWS);
	size_t allocations = shim_heap.calls;

	for (u64 i = 0; i < pairs + in_flight; i++) {
		if (i < pairs)
			fire(start, .key = i * 8, .u = i);
		if (i >= in_flight)
			fire(end, .key = (i - in_flight) * 8, .u = i - in_flight);
	}
	assert_int_equal(shim_heap.calls, allocations);
	assert_int_equal(right_pairs(pair), pairs);
	look(start);
	assert_int_equal(number("/lost/dropped"), pairs - HIST_DEFAULT_ROWS);
	assert_int_equal(number("/lost/evicted") + number("/lost/overwritten"), 0);
	assert_int_equal(number("/waiting"), 0);
}

static void starts_that_never_end_give_way(void **state)
{
	const u64 rounds = 100000;
	struct hist_site *pair = add_pair(HIST_DEFAULT_ROWS);

	for (u64 i = 0; i < rounds; i++) {
		fire(start, .key = 2 * i, .u = i);
		fire(start, .key = 2 * i + 1);
		if (i >= 10)
			fire(end, .key = 2 * (i - 10), .u = i - 10);
	}
	assert_int_equal(right_pairs(pair), rounds - 10);
	look(start);
	assert_int_equal(number("/lost/overwritten"), 0);
	assert_int_equal(number("/lost/evicted") + number("/waiting"), rounds + 10);
}

struct ledger {
	u64 starts, ends, pairs, overwritten, evicted, unmatched;
};

static void collect_losses(struct ledger *ledger)
{
	drain(end);
	ledger->unmatched += number("/lost/unmatched");
	drain(start);
	ledger->overwritten += number("/lost/overwritten");
	ledger->evicted += number("/lost/evicted");
}

/* The model's store has no limit. While none is evicted, the engine must do as it does. */
static void check_random_walk(u64 keys, bool fits)
{
	struct hist_site *pair = add_pair(HIST_MIN_ROWS);
	u64 *waiting = calloc(keys, sizeof(*waiting)), pairs;
	struct ledger model = {}, engine = {};

	for (u64 i = 1; i <= 50000; i++) {
		u64 key = random_below(keys);

		shim_cpu = random_below(nr_cpu_ids);
		if (random_below(2)) {
			fire(start, .key = key, .u = i);
			model.starts++;
			model.overwritten += !!waiting[key];
			waiting[key] = i;
		} else {
			fire(end, .key = key, .u = waiting[key]);
			model.ends++;
			model.pairs += !!waiting[key];
			waiting[key] = 0;
		}
		if (!random_below(2000))
			collect_losses(&engine);
	}
	free(waiting);
	pairs = right_pairs(pair);
	collect_losses(&engine);
	assert_int_equal(model.starts,
			 pairs + engine.overwritten + engine.evicted + number("/waiting"));
	assert_int_equal(model.ends, pairs + engine.unmatched);
	assert_int_equal(!engine.evicted, fits);
	assert_in_range(model.pairs, pairs, pairs + engine.evicted);
	assert_in_range(engine.overwritten, fits ? model.overwritten : 0, model.overwritten);
	world_reset();
}

static void every_start_is_accounted_for(void **state)
{
	check_random_walk(1, true);
	check_random_walk(100, true);
	check_random_walk(170, true);
	check_random_walk(600, false);
	check_random_walk(20000, false);
}

static void only_an_operand_is_consumed(void **state)
{
	command(start, "hist:keys=key:a=u,b=v");
	command(end, "hist:keys=key:x=$a+1");
	command(other, "hist:keys=key:alias=$b");
	fire(start);
	for (int i = 0; i < 3; i++) {
		fire(end);
		fire(other);
	}
	look(end);
	assert_int_equal(number("/hits"), 1);
	assert_int_equal(number("/lost/unmatched"), 2);
	look(other);
	assert_int_equal(number("/hits"), 3);
}

static void a_start_without_a_row_waits_for_both_its_readers(void **state)
{
	const u64 starts = 1000;

	command(start, "hist:keys=key:a=u,b=v:size=128");
	command(end, "hist:keys=key:x=$a+1");
	command(other, "hist:keys=key:y=$b+1");
	for (u64 key = 0; key < starts; key++) {
		fire(start, .key = key);
		fire(end, .key = key);
		fire(other, .key = key);
	}
	look(other);
	assert_int_equal(number("/hits"), starts);
}

static void a_start_that_gives_way_between_its_readers_is_displaced(void **state)
{
	const u64 starts = 1000;
	u64 displaced;

	command(start, "hist:keys=key:a=u:size=128");
	command(end, "hist:keys=key:alias=$a");
	command(other, "hist:keys=key:last=$a+0");
	for (u64 key = 0; key < starts; key++) {
		fire(start, .key = key);
		fire(end, .key = key);
	}
	for (u64 key = 0; key < starts; key++)
		fire(other, .key = key);
	look(other);
	displaced = number("/lost/unmatched");
	assert_in_range(displaced, starts - 256, starts - 128);

	/* These take the places of starts that are used up, which costs nothing. */
	for (u64 key = starts; key < 2 * starts; key++) {
		fire(start, .key = key);
		fire(other, .key = key);
	}
	look(start);
	assert_int_equal(number("/displaced"), displaced);
	assert_int_equal(number("/lost/evicted"), 0);
}

static void a_lent_field_goes_with_its_start(void **state)
{
	struct hist_site *pair = world_define("pair u64 a; u64 lent");
	const u64 starts = 20000;

	command(pair, "hist:keys=a-lent");
	command(start, "hist:keys=key:a=u:size=128");
	command(end, "hist:keys=key:x=$a+0:onmatch(test.start).pair($x,test.start.v)");
	for (u64 key = 0; key < starts; key++) {
		fire(start, .key = key, .u = key, .v = key);
		fire(start, .key = key + starts, .u = 1);
		fire(end, .key = key);
	}
	look(pair);
	assert_int_equal(number("/entries"), 1);
	assert_int_equal(number("/hits"), starts);
}

static void a_drain_keeps_starts_and_clear_forgets_them(void **state)
{
	struct hist_site *pair = add_pair(HIST_MIN_ROWS);

	fire(start, .key = 1);
	fire(start, .key = 2);
	drain(start);
	assert_int_equal(number("/waiting"), 2);
	fire(end, .key = 1);
	command(start, "hist:keys=key:a=u:clear");
	fire(end, .key = 2);
	assert_int_equal(right_pairs(pair), 1);
}

static void a_change_of_clock_counts_the_starts_that_it_spoils(void **state)
{
	command(start, "hist:keys=key:t0=common_timestamp");
	command(other, "hist:keys=key:first=common_timestamp-$t0");
	fire(start);
	command(end, "hist:keys=key:lat=common_timestamp-$t0:vals=$lat:clock=counter");
	fire(end);
	look(start);
	assert_int_equal(number("/lost/evicted"), 1);

	world_now = 1000;
	fire(start);
	world_now = 1500;
	fire(end);
	look(end);
	assert_int_equal(number("/hits"), 1);
	assert_int_equal(number("/rows/0/values/lat"), 50);
}

static void waiting_starts_are_listed_and_left_alone(void **state)
{
	command(start, "hist:keys=wide,common_pid.execname,s.buckets=10:%s",
		"t=common_timestamp.usecs,n=comm,d=s,k=stack");
	command(end, "hist:keys=wide,common_pid,s.buckets=10:x=$d+0");
	world_now = 5000;
	fire(start, .wide = "ended");
	fire(start, .wide = "waits", .common_pid = 3, .s = -4, .comm = "a\"b",
	     .frames = { 1, 0x10 }, .stack = SAMPLE_LOCATOR(frames, 2 * sizeof(long)));
	fire(end, .wide = "ended");
	world_now = 9000;
	for (int twice = 0; twice < 2; twice++) {
		look_at_starts(start);
		assert_int_equal(number("/format"), 1);
		assert_int_equal(number("/now"), 9);
		assert_int_equal(json_object_array_length(member("/starts")), 1);
		assert_string_equal(string("/starts/0/key"),
				    "{ \"wide\": \"waits\", \"common_pid\": 3, \"s\": -10, \"s.high\": -1 }");
		assert_string_equal(string("/starts/0/vars"),
				    "{ \"t\": 5, \"n\": \"a\\\"b\", \"d\": -4, \"k\": [ \"0x10S\" ] }");
	}
	fire(end, .wide = "waits", .common_pid = 3, .s = -4);
	assert_prints(end, "Hits: 2\n");
	look_at_starts(start);
	assert_string_equal(string("/starts"), "[ ]");
	look_at_starts(end);
	assert_string_equal(string("/starts"), "[ ]");
	assert_int_equal(number("/now"), 9000);
}

static void first_keeps_its_variables_from_the_first_of_repeated_starts(void **state)
{
	command(start, "hist:keys=key:a=u,b=v,s=wide,c=comm:norows:first($s,$a)");
	command(end, "hist:keys=key:gap=u-$a:by($gap,$b,$s,$c)");
	assert_prints(start, ":first($a,$s):");
	for (int round = 0; round < 3; round++) {
		fire(start, .u = 10, .v = 1, .wide = "early", .comm = "one");
		fire(start, .u = 20, .v = 2, .wide = "a later and longer text", .comm = "two");
		fire(start, .u = 30, .v = 3, .wide = "last", .comm = "three");
		fire(end, .u = 100);
		fire(end, .u = 200);
	}
	look(end);
	assert_int_equal(number("/entries"), 1);
	assert_string_equal(string("/rows/0/key"),
			    "{ \"gap\": 90, \"b\": 3, \"s\": \"early\", \"c\": \"three\" }");
	assert_int_equal(number("/hits"), 3);
	look(start);
	assert_int_equal(number("/lost/overwritten"), 0);
}

static void first_needs_variables_that_wait_for_an_end(void **state)
{
	refuse(start, "hist:keys=key:a=u:first($b)", EINVAL, "variables of this trigger");
	refuse(start, "hist:keys=key:a=u:first(a)", EINVAL, "variables of this trigger");
	refuse(start, "hist:keys=key:a=u:first()", EINVAL, "variables of this trigger");
	refuse(start, "hist:keys=key:a=u:first($a):nest", EINVAL, "neither nest nor by()");
	refuse(start, "hist:keys=key:a=u:first($a):by(v)", EINVAL, "neither nest nor by()");
}

RUN_TESTS(TEST(waiting_starts_are_listed_and_left_alone),
	  TEST(a_million_fresh_keys_all_pair_in_constant_memory),
	  TEST(starts_that_never_end_give_way),
	  TEST(every_start_is_accounted_for),
	  TEST(first_keeps_its_variables_from_the_first_of_repeated_starts),
	  TEST(first_needs_variables_that_wait_for_an_end),
	  TEST(only_an_operand_is_consumed),
	  TEST(a_start_without_a_row_waits_for_both_its_readers),
	  TEST(a_start_that_gives_way_between_its_readers_is_displaced),
	  TEST(a_lent_field_goes_with_its_start),
	  TEST(a_drain_keeps_starts_and_clear_forgets_them),
	  TEST(a_change_of_clock_counts_the_starts_that_it_spoils))
