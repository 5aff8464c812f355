// SPDX-License-Identifier: GPL-2.0
/* Calls in every place where they can stand, and the guards only() and unless() */
#include "rig.h"

static void calls_give_their_results(void **state)
{
	static const char *const cases[][2] = {
		{ "seven()", "7" }, { "twice(s)", "-6" }, { "digits(u,v,seven())", "127" },
		{ "twice(twice(u+v))+1", "13" }, { "u+digits(1,(v+1)*2,max(u,v))", "163" },
		{ "min(u,v)", "1" }, { "max(u,v)", "2" }, { "max(u-v,0)", "18446744073709551615" },
		{ "max(s,0)", "0" }, { "min(u,s)", "-3" }, { "max(tiny,u)", "1" },
		{ " min ( u , -(s) ) ", "1" }, { "min(1+2+3+4,9)+1+1+1", "12" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		command(start, "hist:keys=key:x=%s,y=u:vals=$x", cases[i][0]);
		look(start);
		command(end, "%s", string("/trigger"));
		fire(end, .u = 1, .v = 2, .s = -3, .tiny = -1);
		look(end);
		assert_string_equal(string("/rows/0/values/x"), cases[i][1]);
		world_reset();
	}
}

static void a_call_is_a_key_or_a_value(void **state)
{
	command(start, "hist:keys=name(u),min(u,v):vals=max(u,v),u:sort=min(u,v).descending");
	fire(start, .u = 1, .v = 9);
	fire(start, .u = 5, .v = 3);
	fire(start, .u = 5, .v = 3);
	look(start);
	assert_string_equal(string("/rows/0/key"), "{ \"name(u)\": \"task 5\", \"min(u,v)\": 3 }");
	assert_string_equal(string("/rows/0/values"), "{ \"max(u,v)\": 10, \"u\": 10 }");
	assert_prints(start, "min(u,v):          1 } hitcount:          1  max(u,v):          9");
}

static void a_call_is_passed_to_a_synthetic_event(void **state)
{
	struct hist_site *out = world_define("out char who[16]; u64 n; char kept[16]");

	command(out, "hist:keys=who,n,kept");
	command(start, "hist:keys=key:a=u,n=name(v)");
	command(end, "hist:keys=key:onmatch(test.start).trace(out,name($a),twice(max($a,u)),$n)");
	fire(start, .u = 4, .v = 8);
	fire(end, .u = 6);
	look(out);
	assert_string_equal(string("/rows/0/key"),
			    "{ \"who\": \"task 4\", \"n\": 12, \"kept\": \"task 8\" }");
}

static void save_calls_only_for_a_new_maximum(void **state)
{
	const u64 values[] = { 5, 3, 5, 8, 1 };

	command(start, "hist:keys=key:x=u:onmax($x).save(twice($x),name(max(v,1)),u)");
	world_calls = 0;
	for (size_t i = 0; i < ARRAY_SIZE(values); i++)
		fire(start, .u = values[i], .v = i);
	assert_int_equal(world_calls, 2);
	look(start);
	assert_string_equal(string("/rows/0/tracked/0/saved"),
			    "{ \"twice($x)\": 16, \"name(max(v,1))\": \"task 3\", \"u\": 8 }");
}

static void a_whole_argument_is_not_consumed(void **state)
{
	command(start, "hist:keys=key:a=u,b=v");
	command(end, "hist:keys=key:x=max($a,u)+1");
	command(other, "hist:keys=key:y=max($b+1,u)");
	fire(start);
	for (int i = 0; i < 3; i++) {
		fire(end);
		fire(other);
	}
	assert_prints(end, "Hits: 3\n");
	assert_prints(other, "Hits: 1\n");
}

static void an_argument_waits_for_a_later_variable(void **state)
{
	command(start, "hist:keys=key:b=twice($a),a=u+v:vals=$b");
	fire(start, .u = 1, .v = 2);
	look(start);
	assert_int_equal(number("/rows/0/values/b"), 6);
}

static void bad_calls_and_guards_are_refused(void **state)
{
	static const char *const cases[][2] = {
		{ "keys=nosuch(u)", "No such function" },
		{ "keys=twice()", "number of arguments" },
		{ "keys=min(u)", "number of arguments" },
		{ "keys=digits(1,2,3,4)", "at most 3" },
		{ "keys=twice(u", "not closed" },
		{ "keys=min(u,)", "missing" },
		{ "keys=twice(comm)", "Only a number" },
		{ "keys=name(u)+1", "Only a number" },
		{ "keys=twice(u).log2", "must follow" },
		{ "keys=twice($x):x=u+1", "A key can use no variable" },
		{ "keys=u:x=min(common_timestamp.usecs,u)", "unit" },
		{ "keys=u:x=u:onmax($x).save(twice(u)+1)", "no operator" },
		{ "keys=u:only()", "missing" },
		{ "keys=u:only(comm)", "tests a number" },
		{ "keys=u:x=u+1:unless(twice($x))", "before any variable" },
		{ "keys=u:only(u):only(u):only(u):only(u):only(u)", "at most 4" },
	};
	char line[128];

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		snprintf(line, sizeof(line), "hist:%s", cases[i][0]);
		refuse(start, line, EINVAL, cases[i][1]);
	}
	refuse(start, "hist:keys=twice(u),absent(),twice(v)", EOPNOTSUPP, "could not be set up");
}

static void calls_and_guards_tell_triggers_apart(void **state)
{
	static const char *const lines[] = {
		"keys=min(u,v)", "keys=max(u,v)", "keys=u", "keys=u:only(v)", "keys=u:unless(v)",
		"keys=u:only(v+1)", "keys=u:only(v+2)", "keys=u:only(v):unless(twice(s))",
	};
	char *left;

	for (size_t i = 0; i < ARRAY_SIZE(lines); i++)
		command(start, "hist:%s", lines[i]);
	refuse(start, "hist:only( v ):keys=u", EEXIST, "already");
	for (size_t i = 0; i < ARRAY_SIZE(lines) - 1; i++)
		command(start, "!hist:%s", lines[i]);
	left = world_triggers();
	assert_non_null(strstr(left, ":size=2048:only(v):unless(twice(s)) [active]\n"));
	assert_int_equal(strcspn(left, "\n") + 1, strlen(left));
	free(left);
}

static void an_event_must_pass_every_guard(void **state)
{
	command(start, "hist:keys=u,v,common_timestamp:only(u):unless(twice(v)):%s",
		"only(common_timestamp)");
	world_calls = 0;
	for (u64 bits = 0; bits < 8; bits++) {
		world_now = bits & 4;
		fire(start, .u = bits & 1, .v = bits & 2);
	}
	look(start);
	assert_int_equal(number("/hits"), 1);
	assert_string_equal(string("/rows/0/key"),
			    "{ \"u\": 1, \"v\": 0, \"common_timestamp\": 4 }");
	assert_int_equal(world_calls, 4);
}

static void assert_nothing_lost(struct hist_site *site)
{
	look(site);
	assert_int_equal(number("/lost/dropped") + number("/lost/unmatched") +
			 number("/lost/overwritten") + number("/lost/evicted"), 0);
}

static void a_start_that_is_turned_away_forgets_the_one_before(void **state)
{
	command(start, "hist:keys=key,comm:a=u:only(v)");
	command(end, "hist:keys=key,comm:x=$a+0:vals=$x");
	fire(start, .key = 1, .comm = "one", .u = 10, .v = 1);
	fire(start, .key = 2, .comm = "two", .u = 20, .v = 1);
	fire(start, .key = 1, .comm = "one", .u = 30);
	fire(end, .key = 1, .comm = "one");
	fire(end, .key = 2, .comm = "two");
	assert_nothing_lost(start);
	assert_int_equal(number("/waiting"), 0);
	look(end);
	assert_int_equal(number("/hits"), 1);
	assert_int_equal(number("/rows/0/values/x"), 20);
}

static void an_end_that_is_turned_away_does_nothing(void **state)
{
	struct hist_site *out = world_define("out u64 x; u64 lent");

	command(out, "hist:keys=x,lent");
	command(start, "hist:keys=key:a=u:only(u)");
	command(end, "hist:keys=key:x=$a+0:unless(v):onmatch(test.start).out($x,test.start.v)");
	fire(end, .v = 1);
	fire(start, .u = 5, .v = 6);
	fire(end, .v = 1);
	assert_prints(out, "Hits: 0\n");
	fire(end);
	assert_nothing_lost(end);
	look(out);
	assert_string_equal(string("/rows/0/key"), "{ \"x\": 5, \"lent\": 6 }");
	assert_prints(start, "synthetic_v=v:sort=hitcount:size=2048:only(u)");
}

RUN_TESTS(TEST(calls_give_their_results),
	  TEST(a_call_is_a_key_or_a_value),
	  TEST(a_call_is_passed_to_a_synthetic_event),
	  TEST(save_calls_only_for_a_new_maximum),
	  TEST(a_whole_argument_is_not_consumed),
	  TEST(an_argument_waits_for_a_later_variable),
	  TEST(bad_calls_and_guards_are_refused),
	  TEST(calls_and_guards_tell_triggers_apart),
	  TEST(an_event_must_pass_every_guard),
	  TEST(a_start_that_is_turned_away_forgets_the_one_before),
	  TEST(an_end_that_is_turned_away_does_nothing))
