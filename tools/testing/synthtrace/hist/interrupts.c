// SPDX-License-Identifier: GPL-2.0
/*
 * Events inside events and inside readers, four deep. A seeded choice is made at
 * each access to shared memory, so this meets the narrow windows that threads
 * seldom do. The interrupted context cannot go on, so a wait for it would hang.
 */
#include "rig.h"

static void (*handler)(void);
static unsigned int depth, rarity = 1;
static u64 keys;

static struct ledger {
	u64 starts, ends, sum, most, nested;
} fired;

/* Half of them stand for another CPU, which runs while this one is held up. */
static void maybe_interrupt(void)
{
	unsigned int cpu = shim_cpu;

	if (depth == HIST_CONTEXTS - 1 || random_below(16 * rarity << 2 * depth))
		return;
	depth++;
	fired.nested++;
	shim_cpu = random_below(2) ? cpu : random_below(nr_cpu_ids);
	handler();
	shim_cpu = cpu;
	depth--;
}

/* Calls @reader after each @batch of events, until enough have been nested. */
static void storm(void (*event)(void), u64 batch, void (*reader)(void))
{
	fired = (struct ledger){};
	handler = event;
	while (fired.nested < rounds()) {
		shim_interrupt = maybe_interrupt;
		for (u64 i = 0; i < batch; i++)
			event();
		shim_interrupt = NULL;
		reader();
	}
}

static void count_one(void)
{
	u64 value = 1 + random_below(1000000);

	fired.starts++;
	fired.sum += value;
	fired.most = max(fired.most, value);
	fire(start, .key = random_below(keys), .u = value, .v = ~value);
}

static void check_rows(void)
{
	u64 sum = 0, tracked = 0;

	drain(start);
	assert_int_equal(number("/hits"), fired.starts);
	for (int row = 0, rows = number("/entries"); row < rows; row++) {
		u64 peak = number("/rows/%d/tracked/0/value", row);

		assert_true(!row || number("/rows/%d/key/key", row - 1) <
				    number("/rows/%d/key/key", row));
		assert_int_equal(number("/rows/%d/tracked/0/saved/v", row), ~peak);
		assert_int_equal(number("/rows/%d/values/u.max", row), peak);
		sum += number("/rows/%d/values/u", row);
		tracked = max(tracked, peak);
	}
	assert_int_equal(sum, fired.sum);
	assert_int_equal(tracked, fired.most);
	fired = (struct ledger){ .nested = fired.nested };
}

static void rows_sums_and_maxima_are_exact(void **state)
{
	command(start, "hist:keys=key:x=u:vals=u,u.max:onmax($x).save(v):sort=key:size=128");
	keys = 3;
	storm(count_one, 10, check_rows);
}

static void check_full_table(void)
{
	drain(start);
	assert_int_equal(number("/hits") + number("/lost/dropped"), fired.starts);
	fired.starts = 0;
}

static void a_table_that_fills_counts_each_drop(void **state)
{
	command(start, "hist:keys=key:size=128");
	keys = 140;
	storm(count_one, 500, check_full_table);
}

static void check_distributions(void)
{
	u64 events = 0, most = 0;
	struct json_object *row;

	drain(start);
	for (size_t i = 0; (row = row_or_other(i)); i++) {
		u64 count = number_in(inside(row, "/count"));

		assert_int_equal(events_in(inside(row, "/values/u.dist")), count);
		assert_int_equal(events_in(inside(row, "/values/v.dist")), count);
		events += count;
		most = max(most, number_in(inside(row, "/tracked/0/value")));
	}
	assert_int_equal(events, fired.starts);
	assert_int_equal(most, fired.most);
	fired = (struct ledger){ .nested = fired.nested };
}

static void the_other_row_and_the_sketches_are_exact(void **state)
{
	command(start, "hist:keys=key:vals=u.dist,v.dist:x=u:onmax($x).save(v):other:size=128");
	keys = 200;
	storm(count_one, 200, check_distributions);
}

static void a_reader_sees_whole_records_while_it_is_interrupted(void **state)
{
	command(start, "hist:keys=key:x=u:onchange($x).save(v):size=128");
	keys = 1;
	handler = count_one;
	count_one();
	shim_interrupt = maybe_interrupt;
	for (u64 round = 0; round < rounds() / 10; round++) {
		look(start);
		assert_int_equal(number("/rows/0/tracked/0/saved/v"),
				 ~number("/rows/0/tracked/0/value"));
	}
}

/* A start's u and v are both its key times 2^32, plus its number. */
static void start_or_end(void)
{
	u64 key = random_below(keys), mark;

	if (random_below(2)) {
		fired.ends++;
		fire(end, .key = key, .u = key);
		return;
	}
	mark = key << 32 | ++fired.starts;
	fire(start, .key = key, .u = mark, .v = mark);
}

static struct hist_site *pair;
static struct losses {
	u64 pairs, unmatched, overwritten, evicted;
} seen;

static void check_pairs(void)
{
	drain(pair);
	seen.pairs += number("/hits") + number("/lost/dropped");
	for (int row = 0, rows = number("/entries"); row < rows; row++) {
		assert_int_equal(number("/rows/%d/count", row), 1);
		assert_int_equal(number("/rows/%d/key/b", row), number("/rows/%d/key/a", row));
		assert_int_equal(number("/rows/%d/key/b", row) >> 32,
				 number("/rows/%d/key/key", row));
	}
	drain(end);
	seen.unmatched += number("/lost/unmatched");
	drain(start);
	seen.overwritten += number("/lost/overwritten");
	seen.evicted += number("/lost/evicted");
	assert_int_equal(seen.pairs + seen.unmatched, fired.ends);
}

static void pair_in_a_storm(u64 nr_keys, u64 batch, const char *second)
{
	pair = world_define("pair u64 key; u64 a; u64 b");
	command(pair, "hist:keys=key,a,b");
	command(start, "hist:keys=key:a=u,b=v:size=128");
	command(end, "hist:keys=key:x=$a+0:onmatch(test.start).pair(u,$x,%s):size=128", second);
	seen = (struct losses){};
	keys = nr_keys;
	storm(start_or_end, batch, check_pairs);
	assert_true(seen.pairs > 0);
}

static void check_starts(u64 nr_keys, u64 batch)
{
	pair_in_a_storm(nr_keys, batch, "$b");
	assert_int_equal(seen.pairs + seen.overwritten + seen.evicted + number("/waiting"),
			 fired.starts);
	assert_in_range(number("/waiting"), 0, nr_keys);
	world_reset();
}

static void every_start_is_accounted_for_and_none_is_mixed(void **state)
{
	check_starts(1, 20);
	check_starts(4, 20);
	check_starts(700, 100);
}

static void a_lent_field_is_that_of_the_start(void **state)
{
	pair_in_a_storm(2, 20, "test.start.v");
}

static void a_reader_sees_whole_starts_while_it_is_interrupted(void **state)
{
	u64 starts = 0;

	command(start, "hist:keys=key:a=u,b=v:size=128");
	command(end, "hist:keys=key:x=$a+0:size=128");
	keys = 3;
	handler = start_or_end;
	shim_interrupt = maybe_interrupt;
	for (u64 round = 0; round < rounds() / 20; round++) {
		look_at_starts(start);
		for (int i = 0; i < json_object_array_length(member("/starts")); i++, starts++) {
			u64 mark = number("/starts/%d/vars/a", i);

			assert_int_equal(number("/starts/%d/vars/b", i), mark);
			assert_int_equal(number("/starts/%d/key/key", i), mark >> 32);
		}
	}
	assert_true(starts > 0);
}

/* All contexts use one key, as they do with the pid of the task that they interrupt. */
static void call_and_return(void)
{
	u64 mark = ++fired.starts;

	fire(start, .u = mark);
	if (!random_below(3))
		call_and_return();
	fire(end, .u = mark);
}

static void check_nested_pairs(void)
{
	look(end);
	assert_int_equal(number("/hits"), fired.starts);
	assert_int_equal(number("/rows/0/values/gap.max"), 0);
}

static void calls_in_interrupts_nest_in_any_step_of_another(void **state)
{
	command(start, "hist:keys=key:a=u:nest:size=128");
	command(end, "hist:keys=key:gap=$a-u:vals=$gap.max:size=128");
	rarity = 8;
	storm(call_and_return, 20, check_nested_pairs);
	rarity = 1;
}

static void start_the_newest_key(void)
{
	fire(start, .key = keys);
}

static void end_it_twice(void)
{
	drain(start);
	assert_int_equal(number("/waiting"), 1);
	fire(end, .key = keys);
	fire(end, .key = keys++);
	drain(end);
	assert_int_equal(number("/hits"), 1);
}

static void starts_that_bring_one_key_at_once_leave_one_waiting(void **state)
{
	command(start, "hist:keys=key:a=u:size=128");
	command(end, "hist:keys=key:x=$a+0:size=128");
	keys = 0;
	storm(start_the_newest_key, 1, end_it_twice);
}

RUN_TESTS(TEST(rows_sums_and_maxima_are_exact),
	  TEST(a_table_that_fills_counts_each_drop),
	  TEST(the_other_row_and_the_sketches_are_exact),
	  TEST(a_reader_sees_whole_records_while_it_is_interrupted),
	  TEST(every_start_is_accounted_for_and_none_is_mixed),
	  TEST(starts_that_bring_one_key_at_once_leave_one_waiting),
	  TEST(a_reader_sees_whole_starts_while_it_is_interrupted),
	  TEST(calls_in_interrupts_nest_in_any_step_of_another),
	  TEST(a_lent_field_is_that_of_the_start))
