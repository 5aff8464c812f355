// SPDX-License-Identifier: GPL-2.0
/* Starts with :nest, against a model that keeps a stack for each key. */
#include "rig.h"

/* Each end carries the u of its own start, so a gap other than 0 is a wrong pair. */
static void add_pair(const char *start_clauses, const char *end_clauses)
{
	command(start, "hist:keys=key,wide:a=u:nest:size=128%s", start_clauses);
	command(end, "hist:keys=key,wide:gap=$a-u:vals=$gap.max:other:size=128%s", end_clauses);
}

static u64 right_pairs(void)
{
	struct json_object *row;

	look(end);
	for (size_t i = 0; (row = row_or_other(i)); i++)
		assert_int_equal(number_in(inside(row, "/values/gap.max")), 0);
	return number("/hits");
}

static u64 starts_left_or_lost(void)
{
	look(start);
	return number("/waiting") + number("/lost/evicted") + number("/lost/overwritten");
}

static void descend_and_return(u64 depth)
{
	for (u64 level = 0; level < depth; level++)
		fire(start, .u = level);
	while (depth--)
		fire(end, .u = depth);
}

static void recursive_calls_pair_as_a_stack(void **state)
{
	add_pair("", "");
	for (int i = 0; i < 5; i++)
		descend_and_return(100);
	fire(end);
	assert_int_equal(right_pairs(), 500);
	assert_int_equal(number("/lost/unmatched"), 1);
	assert_int_equal(starts_left_or_lost(), 0);
	assert_non_null(strstr(string("/trigger"), ":size=128:nest"));
}

static void a_stack_deeper_than_the_store_loses_its_outer_calls(void **state)
{
	const u64 depths[] = { 1000, 65535, 65536, 65600 };

	for (size_t i = 0; i < ARRAY_SIZE(depths); i++) {
		u64 pairs;

		add_pair("", "");
		descend_and_return(depths[i]);
		pairs = right_pairs();
		assert_in_range(pairs, min_t(u64, 100, depths[i] % 65535 ?: 100), 256);
		assert_int_equal(pairs + number("/lost/unmatched"), depths[i]);
		assert_int_equal(pairs + starts_left_or_lost(), depths[i]);
		descend_and_return(5);
		assert_int_equal(right_pairs(), pairs + 5);
		world_reset();
	}
}

/* Each call has a mark. Its lowest bit turns the start away, and the next one the end. */
static void check_random_calls(u64 keys, bool guarded, bool fits)
{
	struct stack {
		u64 depth, marks[8];
	} *stacks = calloc(keys, sizeof(*stacks));
	u64 starts = 0, wanted = 0, pairs;

	add_pair(guarded ? ":unless(v)" : "", guarded ? ":unless(v)" : "");
	for (u64 i = 1; i <= 30000; i++) {
		struct sample event = { .key = random_below(keys) };
		struct stack *stack = &stacks[event.key];

		snprintf(event.wide, sizeof(event.wide), "%0*d", (int)(event.key % 30), 0);
		shim_cpu = random_below(nr_cpu_ids);
		if (random_below(ARRAY_SIZE(stack->marks)) >= stack->depth) {
			event.u = 4 * i + (guarded ? random_below(4) : 0);
			event.v = event.u & 1;
			stack->marks[stack->depth++] = event.u;
			starts += !event.v;
			world_fire(start, &event);
		} else {
			event.u = stack->marks[--stack->depth];
			event.v = event.u & 2;
			wanted += !(event.u & 3);
			world_fire(end, &event);
		}
	}
	free(stacks);
	pairs = right_pairs();
	assert_in_range(pairs, fits ? wanted : 1, wanted - !fits);
	if (!guarded)
		assert_int_equal(pairs + starts_left_or_lost(), starts);
	world_reset();
}

static void random_calls_are_never_mispaired(void **state)
{
	for (int guarded = 0; guarded < 2; guarded++) {
		check_random_calls(1, guarded, true);
		check_random_calls(20, guarded, true);
		check_random_calls(200, guarded, false);
		check_random_calls(3000, guarded, false);
	}
}

static void calls_that_never_return_do_not_stop_later_ones(void **state)
{
	add_pair("", "");
	for (u64 i = 0; i < 2000; i++) {
		fire(start, .key = i % 2 * i, .u = U64_MAX);
		descend_and_return(3);
	}
	assert_int_equal(right_pairs(), 3 * 2000);
}

static void an_end_that_lacks_another_variable_still_takes_its_start(void **state)
{
	command(other, "hist:keys=key:b=u");
	command(start, "hist:keys=key:a=u:nest");
	command(end, "hist:keys=key:gap=$b+$a-u:vals=$gap.max");
	fire(start, .u = 1);
	fire(start, .u = 2);
	fire(end, .u = 2);
	fire(other);
	fire(end, .u = 1);
	assert_int_equal(right_pairs(), 1);
}

static void a_start_that_lacks_a_variable_leaves_a_gap(void **state)
{
	command(other, "hist:keys=key:b=u");
	command(start, "hist:keys=key:a=$b+u:nest");
	command(end, "hist:keys=key:gap=$a-u:vals=$gap.max");
	fire(other);
	fire(start, .u = 1);
	fire(start, .u = 2);
	fire(end, .u = 2);
	fire(end, .u = 1);
	assert_int_equal(right_pairs(), 1);
}

/* The event "loop" emits itself until the chain is too long, and each link is a start. */
static void a_start_that_is_never_emitted_gives_no_wrong_pair(void **state)
{
	struct hist_site *loop = world_define("loop u64 key; u64 u");

	command(loop, "hist:keys=key:a=u,next=u+1:nest:onmatch(synthetic.loop).loop(key,$next)");
	command(start, "hist:keys=key:onmatch(test.start).loop(key,u)");
	command(end, "hist:keys=key:gap=$a-u:vals=$gap.max");
	fire(start);
	look(loop);
	assert_int_equal(number("/lost/too_deep"), 1);
	for (int level = HIST_MAX_LINKS; level >= 0; level--)
		fire(end, .u = level);
	assert_int_equal(right_pairs(), 0);
	assert_int_equal(number("/lost/unmatched"), HIST_MAX_LINKS + 1);
}

static void every_level_is_listed_as_waiting(void **state)
{
	add_pair("", "");
	for (u64 u = 1; u <= 3; u++)
		fire(start, .key = 7, .wide = "w", .u = u);
	fire(end, .key = 7, .wide = "w", .u = 3);
	drain(start);
	assert_int_equal(number("/waiting"), 2);
	look_at_starts(start);
	assert_int_equal(json_object_array_length(member("/starts")), 2);
	assert_string_equal(string("/starts/1/key"), "{ \"key\": 7, \"wide\": \"w\" }");
	assert_int_equal(number("/starts/0/vars/a") * number("/starts/1/vars/a"), 2);
}

static void a_new_reader_finds_no_old_stack(void **state)
{
	add_pair("", "");
	fire(start, .u = 1);
	hist_remove_all(end);
	fire(start, .u = 2);
	command(end, "hist:keys=key,wide:x=$a+0");
	fire(end);
	assert_prints(end, "Hits: 0\n");
}

static void what_cannot_nest_is_refused(void **state)
{
	world_define("out u64 v");
	refuse(start, "hist:keys=key:nest", EINVAL, "needs a variable");
	command(start, "hist:keys=key:a=u:nest");
	refuse(end, "hist:keys=key:x=$a+0:onmatch(test.start).out(test.start.v)", EINVAL,
	       "lends no field");
	command(end, "hist:name=both:keys=key:x=$a+0");
	refuse(other, "hist:keys=key:y=$a+0", EBUSY, "Only one histogram");
	command(other, "hist:name=both:keys=key:x=$a+0");
}

RUN_TESTS(TEST(recursive_calls_pair_as_a_stack),
	  TEST(a_stack_deeper_than_the_store_loses_its_outer_calls),
	  TEST(random_calls_are_never_mispaired),
	  TEST(calls_that_never_return_do_not_stop_later_ones),
	  TEST(an_end_that_lacks_another_variable_still_takes_its_start),
	  TEST(a_start_that_lacks_a_variable_leaves_a_gap),
	  TEST(a_start_that_is_never_emitted_gives_no_wrong_pair),
	  TEST(every_level_is_listed_as_waiting),
	  TEST(a_new_reader_finds_no_old_stack),
	  TEST(what_cannot_nest_is_refused))
