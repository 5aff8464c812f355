// SPDX-License-Identifier: GPL-2.0
/* Several CPUs and a reader at once, under ThreadSanitizer, with exact counts */
#include <pthread.h>

#include "rig.h"

#define WORKERS (nr_cpu_ids - 1ULL)

static void (*job)(u64 cpu, u64 round);
static pthread_barrier_t line_up;
static unsigned int running;

static void *work(void *cpu)
{
	shim_cpu = (unsigned long)cpu;
	pthread_barrier_wait(&line_up);
	for (u64 round = 0, last = rounds(); round < last; round++)
		job(shim_cpu - 1, round);
	__atomic_sub_fetch(&running, 1, __ATOMIC_RELAXED);
	return NULL;
}

/* Calls @reader in a loop while the other CPUs do their rounds, and once after. */
static void race(void (*each_round)(u64 cpu, u64 round), void (*reader)(void))
{
	pthread_t threads[WORKERS];

	job = each_round;
	running = WORKERS;
	pthread_barrier_init(&line_up, NULL, WORKERS + 1);
	for (unsigned long i = 0; i < WORKERS; i++)
		assert_int_equal(pthread_create(&threads[i], NULL, work, (void *)(i + 1)), 0);
	pthread_barrier_wait(&line_up);
	while (__atomic_load_n(&running, __ATOMIC_RELAXED))
		reader();
	for (size_t i = 0; i < WORKERS; i++)
		pthread_join(threads[i], NULL);
	pthread_barrier_destroy(&line_up);
	reader();
}

static struct totals {
	u64 hits, sum, most, dropped, overwritten, evicted, unmatched;
} totals;

static int setup(void **state)
{
	totals = (struct totals){};
	return rig_setup(state);
}

#define KEYS 1000

static void hit_many_rows(u64 cpu, u64 round)
{
	struct sample event = { .key = round % KEYS, .u = round % KEYS };

	sprintf(event.wide, "the name of row %llu", event.key);
	world_fire(start, &event);
}

static void check_keys_are_whole(void)
{
	look(start);
	for (int row = 0, rows = number("/entries"); row < rows; row++) {
		u64 key = number("/rows/%d/key/key", row);
		const char *name = string("/rows/%d/key/wide", row);

		assert_int_equal(strtoull(strrchr(name, ' '), NULL, 0), key);
		assert_int_equal(number("/rows/%d/values/u.min", row), key);
	}
}

static void cpus_that_add_the_same_keys_share_their_rows(void **state)
{
	command(start, "hist:keys=key,wide:vals=u,u.min:sort=key");
	race(hit_many_rows, check_keys_are_whole);
	assert_int_equal(number("/entries"), KEYS);
	for (int key = 0; key < KEYS; key++) {
		u64 count = WORKERS * (rounds() / KEYS + (key < rounds() % KEYS));

		assert_int_equal(number("/rows/%d/count", key), count);
		assert_int_equal(number("/rows/%d/values/u", key), count * key);
	}
}

static void hit_one_row(u64 cpu, u64 round)
{
	fire(start, .u = round * WORKERS + cpu);
}

static void drain_rows(void)
{
	drain(start);
	totals.dropped += number("/lost/dropped");
	for (int row = 0, rows = number("/entries"); row < rows; row++) {
		totals.hits += number("/rows/%d/count", row);
		totals.sum += number("/rows/%d/values/u", row);
	}
}

static void check_drains(const char *values)
{
	u64 events = WORKERS * rounds();

	command(start, "hist:keys=key:vals=%s:size=128", values);
	race(hit_one_row, drain_rows);
	assert_int_equal(totals.hits, events);
	assert_int_equal(totals.sum, events * (events - 1) / 2);
}

static void each_sum_is_in_exactly_one_drain(void **state)
{
	check_drains("u");
}

static void each_statistic_is_in_exactly_one_drain(void **state)
{
	check_drains("u,u.max,u.avg,u.p50");
}

static void a_table_that_fills_between_drains_counts_each_drop(void **state)
{
	command(start, "hist:keys=key:vals=u:size=128");
	race(hit_many_rows, drain_rows);
	assert_int_equal(totals.hits + totals.dropped, WORKERS * rounds());
}

/* The keys overflow the table, and all CPUs claim the same counters at about the same time. */
static void spread_over_buckets(u64 cpu, u64 round)
{
	u64 value = 1 + round * WORKERS + cpu;

	fire(start, .key = round % 150, .u = value, .v = ~value);
}

static void check_live_distributions(void)
{
	struct json_object *row;

	look(start);
	for (size_t i = 0; (row = row_or_other(i)); i++)
		assert_true(events_in(inside(row, "/values/u.dist")) >=
			    number_in(inside(row, "/count")));
}

static void drain_distributions(void)
{
	struct json_object *row;

	check_live_distributions();
	drain(start);
	assert_int_equal(number("/lost/dropped"), 0);
	for (size_t i = 0; (row = row_or_other(i)); i++) {
		u64 count = number_in(inside(row, "/count"));
		u64 most = number_in(inside(row, "/tracked/0/value"));

		assert_int_equal(events_in(inside(row, "/values/u.dist")), count);
		assert_int_equal(number_in(inside(row, "/tracked/0/saved/v")), ~most);
		totals.hits += count;
		totals.sum += number_in(inside(row, "/values/u"));
		totals.most = max(totals.most, most);
	}
}

static void check_distributions(void (*reader)(void))
{
	u64 events = WORKERS * rounds();

	command(start, "hist:keys=key:vals=u,u.dist:x=u:onmax($x).save(v):other:size=128");
	/* With a spare tally, a drain can fail only after it has taken the old one out. */
	drain(start);
	race(spread_over_buckets, reader);
	assert_int_equal(totals.hits, events);
	assert_int_equal(totals.sum, events * (events + 1) / 2);
	assert_int_equal(totals.most, events);
}

static void the_other_row_and_the_sketches_lose_no_event(void **state)
{
	check_distributions(drain_distributions);
}

/* Each drain but the last fails, at one of its allocations after the other. */
static void fail_to_drain(void)
{
	static size_t nth;

	shim_heap.failing = shim_heap.calls + 1 + nth++ % 6;
	if (__atomic_load_n(&running, __ATOMIC_RELAXED) && hist_read_hits(start, true))
		assert_null(world_read(start, true, true));
	shim_heap.failing = 0;
	if (!__atomic_load_n(&running, __ATOMIC_RELAXED))
		drain_distributions();
}

static void drains_that_fail_lose_no_event(void **state)
{
	check_distributions(fail_to_drain);
}

static void raise_the_maximum(u64 cpu, u64 round)
{
	struct sample event = { .u = 1 + round * WORKERS + cpu };

	event.v = ~event.u;
	sprintf(event.wide, "%0100llu", event.u);
	world_fire(start, &event);
}

static void check_saved_fields(void)
{
	u64 value;

	look(start);
	value = number("/entries") ? number("/rows/0/tracked/0/value") : 0;
	assert_true(value >= totals.most);
	totals.most = value;
	if (!value)
		return;
	assert_int_equal(number("/rows/0/tracked/0/saved/v"), ~value);
	assert_int_equal(strtoull(string("/rows/0/tracked/0/saved/wide"), NULL, 10), value);
}

static void onmax_keeps_the_true_maximum_with_its_fields(void **state)
{
	command(start, "hist:keys=key:x=u:onmax($x).save(v,wide)");
	race(raise_the_maximum, check_saved_fields);
	assert_int_equal(totals.most, WORKERS * rounds());
}

static void fire_pair(u64 key, u64 end_key, u64 mark)
{
	fire(start, .key = key, .u = mark, .v = mark);
	fire(end, .key = end_key);
}

static void pair_own_keys(u64 cpu, u64 round)
{
	fire_pair(round * WORKERS + cpu, round * WORKERS + cpu, round);
}

static void pair_on_few_keys(u64 cpu, u64 round)
{
	fire_pair(round % 3, (round + cpu) % 3, round * WORKERS + cpu);
}

static void pair_in_a_crowded_store(u64 cpu, u64 round)
{
	fire_pair(round / 2, round / 4 * 2, round * WORKERS + cpu);
}

/* The two variables of a start are equal, so a gap shows a mix of two starts. */
static void drain_pairs(void)
{
	drain(end);
	totals.hits += number("/hits") + number("/lost/dropped");
	totals.unmatched += number("/lost/unmatched");
	for (int row = 0, rows = number("/entries"); row < rows; row++)
		assert_int_equal(number("/rows/%d/values/gap.max", row), 0);
	drain(start);
	totals.overwritten += number("/lost/overwritten");
	totals.evicted += number("/lost/evicted");
}

static void check_pairs(void (*each_round)(u64 cpu, u64 round), const char *flag)
{
	command(start, "hist:keys=key:a=u,b=v:size=128%s", flag);
	command(end, "hist:keys=key:gap=$a-$b:vals=$gap.max:size=128");
	race(each_round, drain_pairs);
	assert_int_equal(totals.hits + totals.unmatched, WORKERS * rounds());
	assert_int_equal(totals.hits + totals.overwritten + totals.evicted + number("/waiting"),
			 WORKERS * rounds());
}

static void fresh_keys_all_pair_while_both_ends_are_drained(void **state)
{
	check_pairs(pair_own_keys, "");
	assert_int_equal(totals.unmatched, 0);
}

static void an_end_gets_all_its_variables_from_one_start(void **state)
{
	check_pairs(pair_on_few_keys, "");
	assert_int_equal(totals.evicted, 0);
}

static void a_crowded_store_accounts_for_every_start(void **state)
{
	check_pairs(pair_in_a_crowded_store, "");
	assert_true(totals.evicted > 0);
}

/* Each CPU descends ten calls deep on a key of its own, and returns. */
static void recurse(u64 cpu, u64 round)
{
	u64 key = round / 20 * WORKERS + cpu, step = round % 20;

	if (step < 10)
		fire(start, .key = key, .u = step);
	else
		fire(end, .key = key, .u = 19 - step);
}

static void nested_calls_all_pair_on_every_cpu(void **state)
{
	command(start, "hist:keys=key:a=u:nest:size=128");
	command(end, "hist:keys=key:gap=$a-u:vals=$gap.max:size=128");
	race(recurse, drain_pairs);
	assert_int_equal(totals.hits, WORKERS * (rounds() / 20 * 10));
	assert_int_equal(totals.unmatched + totals.overwritten + totals.evicted, 0);
}

static void cpus_that_share_a_stack_account_for_every_start(void **state)
{
	check_pairs(pair_on_few_keys, ":nest");
}

/* A start's u and v are both its key plus a multiple of 1000. Half of them never end. */
static void start_and_sometimes_end(u64 cpu, u64 round)
{
	u64 key = (7 * round + cpu) % 400, mark = key + 1000 * (round * WORKERS + cpu);

	fire(start, .key = key, .u = mark, .v = mark);
	if (round % 2)
		fire(end, .key = key);
}

static void check_waiting_starts(void)
{
	look_at_starts(start);
	for (int i = 0; i < json_object_array_length(member("/starts")); i++) {
		u64 mark = number("/starts/%d/vars/a", i);

		assert_int_equal(number("/starts/%d/vars/b", i), mark);
		assert_int_equal(number("/starts/%d/key/key", i), mark % 1000);
		totals.hits++;
	}
}

static void each_waiting_start_is_read_whole(void **state)
{
	command(start, "hist:keys=key:a=u,b=v:size=128");
	command(end, "hist:keys=key:gap=$a-$b:size=128");
	race(start_and_sometimes_end, check_waiting_starts);
	assert_true(totals.hits > 0);
}

#define RACE(function) cmocka_unit_test_setup_teardown(function, setup, rig_teardown)

RUN_TESTS(RACE(cpus_that_add_the_same_keys_share_their_rows),
	  RACE(each_sum_is_in_exactly_one_drain),
	  RACE(each_statistic_is_in_exactly_one_drain),
	  RACE(a_table_that_fills_between_drains_counts_each_drop),
	  RACE(the_other_row_and_the_sketches_lose_no_event),
	  RACE(drains_that_fail_lose_no_event),
	  RACE(onmax_keeps_the_true_maximum_with_its_fields),
	  RACE(fresh_keys_all_pair_while_both_ends_are_drained),
	  RACE(an_end_gets_all_its_variables_from_one_start),
	  RACE(each_waiting_start_is_read_whole),
	  RACE(nested_calls_all_pair_on_every_cpu),
	  RACE(cpus_that_share_a_stack_account_for_every_start),
	  RACE(a_crowded_store_accounts_for_every_start))
