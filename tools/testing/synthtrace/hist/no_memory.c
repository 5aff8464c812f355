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
static void fail_in_turn(struct trace_event_file *site, const char *line)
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
	fail_in_turn(start, "hist:keys=key:t0=common_timestamp.usecs,a=-(u*(2+3)) if u");
	fire(start);
	fail_in_turn(end, "hist:keys=key" READ_VARS EMIT TRACK);
}

static void calls_and_guards(void **state)
{
	fail_in_turn(start, "hist:keys=name(twice(u)):x=max(u,v):only(twice(v)):"
		     "onmax($x).save(twice($x))");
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
	command(start, "hist:keys=key:a=u:onmax($a).snapshot():size=128 if u");
	command(start, "hist:keys=key:vals=u.p50:size=128");
}

static void check_reserve(size_t total, size_t reserve)
{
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

/* Adds the hits of each of the two histograms in @text. */
static void add_hits(u64 *hits, char *text)
{
	const char *at = text;

	for (int i = 0; text && i < 2; i++) {
		at = strstr(at, "\"hits\": ") + strlen("\"hits\": ");
		hits[i] += strtoull(at, NULL, 10);
	}
	free(text);
}

static void a_drain_that_fails_loses_nothing(void **state)
{
	bool failed = true;

	add_two_histograms();
	for (size_t nth = 1; failed; nth++) {
		u64 hits[2] = {};

		fire(start, .u = 3);
		shim_heap.failing = shim_heap.calls + nth;
		add_hits(hits, world_read(start, true, true));
		failed = shim_heap.calls >= shim_heap.failing;
		shim_heap.failing = 0;
		fire(start, .u = 4);
		add_hits(hits, world_read(start, true, true));
		add_hits(hits, world_read(start, true, true));
		assert_int_equal(hits[0], 2);
		assert_int_equal(hits[1], 2);
	}
}

RUN_TESTS(TEST(adding_pausing_clearing_and_removing),
	  TEST(sharing_a_name),
	  TEST(pairing_with_actions_and_field_histograms),
	  TEST(calls_and_guards),
	  TEST(a_table_larger_than_free_memory_is_not_tried),
	  TEST(tables_leave_a_reserve_of_which_a_drain_may_borrow_half),
	  TEST(a_read_that_fails_changes_nothing),
	  TEST(a_drain_that_fails_loses_nothing))
