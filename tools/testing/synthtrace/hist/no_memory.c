// SPDX-License-Identifier: GPL-2.0
/* Each allocation of a command or a read fails in turn. */
#include <linux/sizes.h>

#include "rig.h"

/* Gives all that a user can see, for free(). */
static char *everything(void)
{
	char *starts = world_read(start, true, false), *ends = world_read(end, true, false);
	char *triggers = world_triggers(), *all;

	assert_true(asprintf(&all, "%s%s%s", triggers, starts, ends) >= 0);
	free(triggers);
	free(starts);
	free(ends);
	return all;
}

/* Ends with the command carried out. */
static void fail_in_turn(struct hist_site *site, const char *line)
{
	char *before = everything();

	for (size_t nth = 1;; nth++) {
		size_t blocks = shim_heap.blocks;
		struct hist_error error;
		char *after;
		int err;

		shim_heap.failing = shim_heap.calls + nth;
		err = world_write(site, line, &error);
		if (shim_heap.calls < shim_heap.failing) {
			assert_int_equal(err, 0);
			assert_true(nth > 1);
			break;
		}
		assert_int_equal(-err, ENOMEM);
		assert_non_null(error.why);
		assert_int_equal(shim_heap.blocks, blocks);
		after = everything();
		assert_string_equal(after, before);
		free(after);
	}
	shim_heap.failing = 0;
	free(before);
}

#define SORTED "hist:keys=path,s.log2:vals=u,s.avg:sort=u.descending,s"

static void adding_pausing_clearing_and_removing(void **state)
{
	fail_in_turn(start, SORTED " if u > 1");
	fire(start, .u = 5, .path = SAMPLE_LOCATOR(text, 1));
	fail_in_turn(start, SORTED ":pause if u > 1");
	fail_in_turn(start, SORTED ":clear if u > 1");
	fail_in_turn(start, "!" SORTED " if u > 1");
	assert_true(list_empty(&hist_all));
}

static void sharing_a_name(void **state)
{
	fail_in_turn(start, "hist:name=both:keys=common_pid.execname,u.buckets=10:vals=v.p99");
	fire(start);
	fail_in_turn(end, "hist:name=both:keys=common_pid.execname,u.buckets=10:vals=v.p99");
}

#define READ_VARS	":lat=common_timestamp.usecs-test.start.$t0,b=$a"
#define EMIT		":onmatch(test.start).trace(pair,$lat,test.start.comm,test.start.v,word)"
#define TRACK		":onmax($lat).save(path,s):onchange($b).snapshot()"

static void pairing_with_actions_and_field_histograms(void **state)
{
	world_define("pair u64 lat; char comm[16]; u64 v; u32 word");
	fail_in_turn(start, "hist:keys=key:t0=common_timestamp.usecs,a=-(u*(2+3)) if u > 0");
	fire(start);
	fail_in_turn(end, "hist:keys=key" READ_VARS EMIT TRACK);
}

static void calls_and_guards(void **state)
{
	fail_in_turn(start, "hist:keys=name(twice(u)):x=max(u,v):only(twice(v)):nest:other");
	fail_in_turn(end, "hist:keys=key:y=$x+0:onmax($y).save(twice($y))");
}

static void a_table_larger_than_free_memory_is_not_tried(void **state)
{
	size_t available = shim_heap.available;

	shim_heap.available = 1 << 20;
	refuse(start, "hist:keys=key:size=131072", ENOMEM, "smaller size=");
	shim_heap.available = available;
	refuse(start, "hist:keys=key:a=wide,b=wide,c=wide,d=wide:size=1048576", ENOMEM, "2048 MiB");
}

static void add_two_histograms(void)
{
	command(start, "hist:keys=key:a=u:onmax($a).snapshot():size=128 if u > 0");
	command(start, "hist:keys=key:vals=u.p50:size=128");
}

static void check_reserve(size_t total, size_t reserve)
{
	size_t blocks = shim_heap.blocks;
	char *text;

	shim_heap.total = total;
	shim_heap.available = reserve;
	refuse(end, "hist:keys=key:size=128", ENOMEM, "smaller size=");
	shim_heap.available = reserve + SZ_1M;
	command(end, "hist:keys=key:size=128");
	command(end, "!hist:keys=key:size=128");

	shim_heap.available = reserve / 2 + SZ_4M;
	text = world_read(start, true, true);
	assert_non_null(text);
	free(text);
	assert_int_equal(shim_heap.blocks, blocks);
	shim_heap.available = reserve / 2;
	assert_null(world_read(start, true, true));
}

static void tables_leave_a_reserve_of_which_a_drain_may_borrow_half(void **state)
{
	struct shim_heap before = shim_heap;

	add_two_histograms();
	check_reserve(SZ_512M, SZ_32M);
	check_reserve(SZ_4G, SZ_64M);
	shim_heap.total = before.total;
	shim_heap.available = before.available;
}

static void a_read_that_fails_changes_nothing(void **state)
{
	char *before, *text = NULL;

	add_two_histograms();
	fire(start, .u = 3);
	before = world_read(start, false, false);
	for (size_t nth = 1; !text; nth++) {
		shim_heap.failing = shim_heap.calls + nth;
		text = world_read(start, false, false);
		assert_int_equal(!text, shim_heap.calls >= shim_heap.failing);
	}
	assert_string_equal(text, before);
	free(text);
	free(before);
}

static void a_read_of_waiting_starts_can_fail(void **state)
{
	char *text = NULL;

	command(start, "hist:keys=key:a=u if u > 0");
	command(end, "hist:keys=key:x=$a+0");
	fire(start, .u = 3);
	for (size_t nth = 1; !text; nth++) {
		shim_heap.failing = shim_heap.calls + nth;
		text = world_waiting(start);
		assert_int_equal(!text, shim_heap.calls >= shim_heap.failing);
	}
	assert_non_null(strstr(text, "\"vars\": {\"a\": 3}"));
	free(text);
}

/* Each event goes to two histograms that are alike, of which only one is ever drained. */
static void fire_at_both(void)
{
	struct sample event = { .key = random_below(200), .u = get_random_u64() };

	event.s = random_below(2) ? random_magnitude() : -random_magnitude();
	snprintf(event.wide, sizeof(event.wide), "%llu", event.key);
	shim_cpu = random_below(nr_cpu_ids);
	world_fire(start, &event);
	world_fire(end, &event);
}

/* Events come once the drain has put an empty tally in place. */
static void fire_during_drain(void)
{
	if (!hist_first_on(start)->program.hist->retired)
		return;
	shim_interrupt = NULL;
	for (int i = 0; i < 100; i++)
		fire_at_both();
}

static void check_failed_drains(const char *flag)
{
	char *text = NULL;

	for (size_t nth = 1; !text; nth++) {
		char *shown, *wanted;

		for (struct hist_site *site = start; site <= end; site++) {
			command(site, "hist:keys=key,wide:vals=%s:x=u,y=s:sort=key:size=128%s:%s",
				"u,u.avg,s.avg,s.min,s.dist,u.p50", flag,
				"onmax($x).save(s):onmax($y).one(u)");
			command(site, "hist:keys=byte:vals=u");
		}
		for (int i = 0; i < 150; i++)
			fire_at_both();
		shim_interrupt = fire_during_drain;
		shim_heap.failing = shim_heap.calls + nth;
		text = world_read(start, true, true);
		shim_heap.failing = 0;
		shim_interrupt = NULL;
		shown = world_read(start, true, nth % 2);
		wanted = world_read(end, true, false);
		if (!text)
			assert_string_equal(shown, wanted);
		free(shown);
		free(wanted);
		hist_remove_all(start);
		hist_remove_all(end);
	}
	free(text);
}

static void a_drain_that_fails_has_never_happened(void **state)
{
	world_define("one u64 u");
	check_failed_drains("");
	check_failed_drains(":other");
}

static void a_second_drain_needs_no_new_tally(void **state)
{
	size_t available = shim_heap.available;

	command(start, "hist:keys=key:vals=u.dist:x=u:onmax($x).save(v):size=32768");
	drain(start);
	shim_heap.available = SZ_1M;
	for (u64 u = 9; u > 5; u--) {
		fire(start, .key = u, .u = u, .v = u);
		drain(start);
		assert_int_equal(number("/hits"), 1);
		assert_int_equal(events_in(member("/rows/0/values/u.dist")), 1);
		assert_int_equal(number("/rows/0/tracked/0/saved/v"), u);
	}
	shim_heap.available = available;
}

RUN_TESTS(TEST(adding_pausing_clearing_and_removing),
	  TEST(sharing_a_name),
	  TEST(pairing_with_actions_and_field_histograms),
	  TEST(calls_and_guards),
	  TEST(a_table_larger_than_free_memory_is_not_tried),
	  TEST(tables_leave_a_reserve_of_which_a_drain_may_borrow_half),
	  TEST(a_read_that_fails_changes_nothing),
	  TEST(a_read_of_waiting_starts_can_fail),
	  TEST(a_drain_that_fails_has_never_happened),
	  TEST(a_second_drain_needs_no_new_tally))
