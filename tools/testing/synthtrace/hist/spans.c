// SPDX-License-Identifier: GPL-2.0
/* The clauses with which two triggers measure a span: by(), norows, nonnegative() and grow(). */
#include "hist/core/gate.h"
#include "rig.h"

#define STARTS "hist:keys=key:t=common_timestamp,n=s,who=comm,where=path,frames=stacktrace:norows"
#define ENDS "hist:keys=key:lat=common_timestamp-$t"

static void span(u64 key, u64 length, s64 n, const char *text)
{
	struct sample event = { .key = key, .s = n };

	memset(event.comm, 'x', sizeof(event.comm));
	snprintf(event.comm, sizeof(event.comm), "%s", text);
	snprintf(event.text, sizeof(event.text), "%s", text);
	event.path = SAMPLE_LOCATOR(text, strlen(text) + 1);
	world_fire(start, &event);
	world_now += length;
	fire(end, .key = key, .u = length);
}

static void rows_are_keyed_by_what_the_start_kept(void **state)
{
	const char *text = "a name that is longer than a task's";

	command(start, STARTS);
	command(end, ENDS ":by($who,$where,$n.buckets=10):vals=$lat,$lat.min,$lat.p50:sort=n:%s",
		"onmax($lat).save(u,$n)");
	span(1, 30, -3, text);
	span(2, 7, 5, "sh");
	span(3, 10, -10, text);
	span(1, 9, 6, "sh");
	look(end);
	assert_int_equal(number("/entries"), 2);
	assert_string_equal(string("/rows/0/key/who"), "a name that is ");
	assert_string_equal(string("/rows/0/key/where"), text);
	assert_int_equal(number("/rows/0/key/n"), -10);
	assert_int_equal(number("/rows/0/values/lat"), 40);
	assert_int_equal(number("/rows/0/values/lat.min"), 10);
	assert_int_equal(number("/rows/0/tracked/0/saved/$n"), -3);
	assert_string_equal(string("/rows/1/key/where"), "sh");
	assert_int_equal(number("/rows/1/count"), 2);
	assert_int_equal(number("/rows/1/tracked/0/saved/u"), 9);
	look(start);
	assert_int_equal(number("/hits") + number("/entries") + number("/lost/dropped"), 0);
}

static void any_expression_or_a_stack_can_select_the_row(void **state)
{
	command(start, STARTS);
	command(end, ENDS ":by($frames,$lat.log2,twice($n)+u)");
	span(1, 100, 4, "");
	look(end);
	assert_int_equal(number("/rows/0/key/lat"), 7);
	assert_int_equal(number("/rows/0/key/twice($n)+u"), 108);
	assert_int_equal(json_object_array_length(member("/rows/0/key/frames")),
			 HIST_MAX_STACK_DEPTH);
	assert_prints(end, "{ frames:\n");
	assert_prints(end, "keys=key:by($frames,$lat.log2,twice($n)+u):vals=hitcount:lat=");
	command(end, ENDS ":by(0)");
	command(end, "!" ENDS ":by($frames,$lat.log2,twice($n)+u)");
	assert_prints(end, ":by(0)");
}

/* A model of 300 keys in 256 slots. Each end must get its own start or none. */
static void without_rows_every_start_is_accounted_for(void **state)
{
	u64 kept[300] = {}, starts = 0, ends = 0, read;

	command(start, "hist:keys=key:a=u:norows:size=128");
	command(end, "hist:keys=key:gap=$a-u:by($gap)");
	for (u64 i = 1; i <= 100000; i++) {
		u64 key = random_below(ARRAY_SIZE(kept));

		if (random_below(5)) {
			fire(start, .key = key, .u = i);
			kept[key] = i;
			starts++;
		} else {
			fire(end, .key = key, .u = kept[key]);
			kept[key] = 0;
			ends++;
		}
	}
	look(end);
	read = number("/hits");
	assert_int_equal(number("/entries"), 1);
	assert_int_equal(number("/rows/0/key/gap"), 0);
	assert_int_equal(read + number("/lost/unmatched"), ends);
	look(start);
	assert_true(number("/lost/evicted") > 0);
	assert_int_equal(read + number("/lost/evicted") + number("/lost/overwritten") +
			 number("/waiting"), starts);
}

static void a_store_without_rows_fills_far_before_it_evicts(void **state)
{
	command(start, "hist:keys=key:a=u:norows:size=8192");
	command(end, "hist:keys=key:gap=$a-u:by(0)");
	for (u64 key = 0; key < 12288; key++)
		fire(start, .key = key);
	look(start);
	assert_int_equal(number("/waiting"), 12288);
}

#define SUMMARY_ROWS 100

struct summary {
	u64 count, sum, least, most, worst, others;
};

/* Every part of a row's key follows from @row. Returns the span's length, which may be negative. */
static s64 random_span(u64 row, u64 number)
{
	struct sample event = { .key = random_below(200), .u = 1000, .s = row, .t = 3 * row };
	s64 length = random_below(5000) - 50;

	memset(event.odd, 'a' + row % 7, row % (sizeof(event.odd) + 1));
	memset(event.comm, 'A' + row % 7, row % (sizeof(event.comm) + 1));
	memset(event.text, 'x', row);
	event.path = SAMPLE_LOCATOR(text, row + 1);
	world_fire(start, &event);
	event.u += length;
	event.v = number;
	world_fire(end, &event);
	return length;
}

static void check_summaries(const char *key, const char *variables, const char *by)
{
	struct summary model[SUMMARY_ROWS] = {};
	u64 negative = 0;

	command(start, "hist:keys=%s:at=u,n=s%s:norows:size=128", key, variables);
	command(end, "hist:keys=%s:lat=u-$at:by(%s):nonnegative($lat):size=128:sort=n:%s", key, by,
		"vals=$lat,$lat.min,$lat.dist,v,v.max:onmax($lat).save(v)");
	for (u64 i = 1; i <= 40 * SUMMARY_ROWS; i++) {
		u64 at = i % SUMMARY_ROWS;
		struct summary *row = &model[at];
		s64 length = random_span(at, i);

		if (length < 0) {
			negative++;
			continue;
		}
		if (!row->count++ || length < row->least)
			row->least = length;
		if (length > row->most) {
			row->most = length;
			row->worst = i;
		}
		row->sum += length;
		row->others += i;
	}
	look(end);
	assert_int_equal(number("/entries"), SUMMARY_ROWS);
	assert_int_equal(number("/lost/negative"), negative);
	for (int i = 0; i < SUMMARY_ROWS; i++) {
		assert_int_equal(number("/rows/%d/key/n", i), i);
		assert_int_equal(number("/rows/%d/count", i), model[i].count);
		assert_int_equal(events_in(member("/rows/%d/values/lat.dist", i)), model[i].count);
		assert_int_equal(number("/rows/%d/values/lat", i), model[i].sum);
		assert_int_equal(number("/rows/%d/values/lat.min", i), model[i].least);
		assert_int_equal(number("/rows/%d/values/v", i), model[i].others);
		assert_int_equal(number("/rows/%d/tracked/0/saved/v", i), model[i].worst);
	}
	world_reset();
}

/* These take each variant of the path, with keys that the fetch leaves in place and others. */
static void a_summary_is_exact_for_every_form_of_key(void **state)
{
	static const char *const keys[] = { "key", "common_cpu", "twice(key)", "key,common_cpu" };
	static const char *const rows[][2] = {
		{ "", "$n" }, { "", "$n,t" }, { "", "$n,comm" }, { "", "$n,comm,t" },
		{ "", "odd,$n,comm" }, { ",m=t", "$n,$m" }, { ",m=t", "$m,$n" },
		{ ",c=comm,o=odd,m=t", "$n,$c,$o,$m" }, { ",c=comm,o=odd,m=t", "$n,$c,$o,$m,s" },
		{ ",c=comm,o=odd,m=t", "$n,$c,$o,$m,comm" }, { ",p=path,m=t", "$p,$n,$m" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		for (size_t j = 0; j < ARRAY_SIZE(rows); j++)
			check_summaries(keys[i], rows[j][0], rows[j][1]);
	}
}

static void check_negative(const char *clause)
{
	command(start, "hist:keys=key:a=u:norows");
	command(end, "hist:keys=key:gap=u-$a:vals=$gap:nonnegative($gap)%s", clause);
	for (u64 u = 4; u <= 6; u++) {
		fire(start, .u = 5);
		fire(end, .u = u);
		fire(end, .u = 100);
	}
	look(end);
	assert_int_equal(number("/lost/negative"), 1);
	assert_int_equal(number("/lost/unmatched"), 3);
	assert_int_equal(number("/hits"), 2);
	assert_int_equal(number("/rows/0/values/gap"), 1);
	assert_prints(end, "Negative: 1\n");
	world_reset();
}

static void a_negative_span_is_a_loss_and_uses_its_start_up(void **state)
{
	check_negative("");
	check_negative(":by(0)");
}

static void triggers_of_one_name_have_their_own_expressions(void **state)
{
	struct hist_site *late = world_define("late u64 id; u64 at");
	const u64 record[] = { 0, 2, 70 };

	command(start, "hist:name=S:keys=key:t=u+1,who=comm:norows");
	command(other, "hist:name=S:keys=twice(word):t=v,who=name(v):norows:only(v)");
	command(end, "hist:name=E:keys=key:lat=u-$t:by($who):vals=$lat:sort=who");
	command(late, "hist:name=E:keys=id:lat=at-$t:by($who):vals=$lat:sort=who");
	assert_prints(other, "keys=twice(word):vals=hitcount:t=v,who=name(v)");
	fire(start, .key = 1, .u = 9, .comm = "sh");
	fire(other, .word = 1, .v = 20);
	fire(end, .key = 1, .u = 15);
	world_fire(late, record);
	drain(late);
	assert_int_equal(number("/rows/0/values/lat"), 5);
	assert_string_equal(string("/rows/1/key/who"), "task 20");
	assert_int_equal(number("/rows/1/values/lat"), 50);
	look(end);
	assert_int_equal(number("/hits"), 0);
	command(end, "!hist:name=E:keys=key:lat=u-$t:by($who):vals=$lat:sort=who");
	fire(start, .key = 2, .u = 59);
	world_fire(late, record);
	look(late);
	assert_int_equal(number("/rows/0/values/lat"), 10);
}

static bool is_shut(struct hist_site *site, s32 pid)
{
	const u16 offset = offsetof(struct sample, common_pid);
	struct hist_glimpse glimpse = { { offset, offset }, { pid, pid } };
	bool shut = hist_gate_is_shut(hist_first_on(site), &glimpse);

	if (shut)
		hist_gates_turn_away(&glimpse);
	return shut;
}

static void a_gate_is_shut_only_if_the_trigger_would_do_nothing_else(void **state)
{
	command(start, "hist:name=S:keys=common_pid:t=u:norows:only(twice(common_pid))");
	command(other, "hist:name=S:keys=common_pid:t=v:norows");
	command(end, "hist:keys=common_pid:lat=u-$t:by(0)");
	assert_false(is_shut(start, -1));
	assert_false(is_shut(other, 0));
	assert_true(is_shut(start, 0));
	assert_true(is_shut(end, 0));
	look(end);
	assert_int_equal(number("/lost/unmatched"), 1);
	/* Now the guard has a start to remove, and the end has one to read. */
	fire(other);
	assert_false(is_shut(start, 0));
	assert_false(is_shut(end, 0));
}

static void a_synthetic_string_is_cut_to_its_field(void **state)
{
	struct hist_site *told = world_define("told char brief[9]; char whole[]; s8 small");

	command(start, "hist:keys=key:n=name(u):onmatch(test.start).told($n,comm,tiny)");
	command(end, "hist:keys=key:onmatch(test.end).told(name(u),wide,tiny)");
	command(told, "hist:keys=brief,whole,small");
	for (int i = 0; i < 2; i++) {
		fire(start, .u = 123456, .comm = "first", .tiny = -3);
		fire(end, .u = 1, .wide = "a second and longer one", .tiny = 3);
	}
	look(told);
	assert_int_equal(number("/entries"), 2);
	assert_prints(told, "{ brief: task 1234 ");
	assert_prints(told, "whole: a second and longer one ");
	assert_prints(told, "small:         -3 } hitcount:          2");
}

static void what_cannot_work_is_refused(void **state)
{
	static const char *const unlike[] = {
		"keys=key,u:t=u:norows", "keys=key:t=comm:norows", "keys=key:x=u:norows",
		"keys=key:t=u", "keys=key:t=u:norows:size=128", "keys=key.log2:t=u:norows",
	};
	char line[64];

	command(start, "hist:name=S:keys=key:t=u:norows");
	for (size_t i = 0; i < ARRAY_SIZE(unlike); i++) {
		snprintf(line, sizeof(line), "hist:name=S:%s", unlike[i]);
		refuse(other, line, EINVAL, "This name stands for");
	}
	refuse(end, "hist:keys=$t:by(u)", EINVAL, "no variable");
	refuse(end, "hist:keys=key:by($t,u,v,s,t,byte,tiny,half,word,u+1,u+2,u+3,u+4)", EINVAL,
	       HIST_LIMIT(MAX_ROW_KEYS));
	refuse(end, "hist:keys=key:by($t.max)", EINVAL, "for values");
	refuse(end, "hist:keys=key:x=$t:by(u):nest", EINVAL, "keeps no starts");
	refuse(end, "hist:keys=key:vals=u:norows", EINVAL, "need rows");
	refuse(end, "hist:keys=key:nonnegative(comm)", EINVAL, "a number");
	refuse(end, "hist:keys=key:grow(128)", EINVAL, "grow()");
	command(end, "hist:keys=key:own=$t:by(u)");
	refuse(other, "hist:keys=key:x=$own", EINVAL, "No such variable");
	command(other, "hist:keys=key:by=u,grow=v");
}

static void a_table_grows_at_a_drain_that_finds_it_half_full(void **state)
{
	static const struct {
		u64 keys, entries;
	} rounds[] = { { 64, 64 }, { 129, 128 }, { 600, 512 }, { 2000, 1024 }, { 2000, 1024 } };

	command(start, "hist:keys=key:vals=u.p50:size=128:grow(1024):other");
	for (size_t i = 0; i < ARRAY_SIZE(rounds); i++) {
		for (u64 key = 0; key < rounds[i].keys; key++)
			fire(start, .key = key);
		drain(start);
		assert_int_equal(number("/entries"), rounds[i].entries);
		assert_int_equal(number("/hits"), rounds[i].keys);
	}
}

RUN_TESTS(TEST(rows_are_keyed_by_what_the_start_kept),
	  TEST(any_expression_or_a_stack_can_select_the_row),
	  TEST(without_rows_every_start_is_accounted_for),
	  TEST(a_store_without_rows_fills_far_before_it_evicts),
	  TEST(a_summary_is_exact_for_every_form_of_key),
	  TEST(a_negative_span_is_a_loss_and_uses_its_start_up),
	  TEST(triggers_of_one_name_have_their_own_expressions),
	  TEST(a_gate_is_shut_only_if_the_trigger_would_do_nothing_else),
	  TEST(a_synthetic_string_is_cut_to_its_field),
	  TEST(what_cannot_work_is_refused),
	  TEST(a_table_grows_at_a_drain_that_finds_it_half_full))
