// SPDX-License-Identifier: GPL-2.0
/* Adding, pausing and removing, refusals, and each limit from both sides */
#include "rig.h"

static void a_histogram_prints_as_text(void **state)
{
	command(start, "hist: keys = s : vals = u , u.max : sort = s.descending if u > 0");
	fire(start, .s = -7, .u = 3);
	fire(start, .s = -7, .u = 4);
	fire(start, .s = 2, .u = 1);
	assert_prints(start,
		      "hist:keys=s:vals=hitcount,u,u.max:sort=s.descending:size=2048 if u > 0 [active]\n"
		      "#\n\n"
		      "{ s:          2 } hitcount:          1  u:          1  u.max:          1\n"
		      "{ s:         -7 } hitcount:          2  u:          7  u.max:          4\n"
		      "\nTotals:\n    Hits: 3\n    Entries: 2\n    Dropped: 0\n");
}

static void a_full_table_drops_new_keys_and_counts_old_ones(void **state)
{
	command(start, "hist:keys=key:size=100");
	for (u64 i = 0; i < 2000; i++)
		fire(start, .key = i % 200);
	assert_prints(start, "Hits: 1280\n    Entries: 128\n    Dropped: 720\n");
}

static void pause_cont_and_clear(void **state)
{
	refuse(start, "hist:keys=key:cont", ENOENT, "no such histogram");
	command(start, "hist:keys=key:pause");
	fire(start);
	command(start, "hist:keys=key:cont");
	fire(start);
	assert_prints(start, "Hits: 1\n");
	command(start, "hist:keys=key:clear");
	assert_prints(start, "Hits: 0\n");
	refuse(start, "hist:keys=key:size=4096", EEXIST, "already");
}

static void an_owner_outlives_its_readers(void **state)
{
	command(start, "hist:keys=key:a=u");
	command(end, "hist:keys=key:b=$a-u");
	refuse(start, "!hist:keys=key:a=u", EBUSY, "remove that first");
	hist_remove_all(start);
	look(end);
	command(end, "!%s", string("/trigger"));
	look(start);
	command(start, "!%s", string("/trigger"));
	assert_true(list_empty(&hist_all));
}

static void a_named_table_lasts_until_its_last_trigger_goes(void **state)
{
	command(start, "hist:name=n:keys=key");
	refuse(end, "hist:name=n:keys=u", EINVAL, "other keys");
	command(end, "hist:name=n:keys=key");
	fire(start);
	fire(end);
	command(start, "!hist:name=n:keys=key");
	fire(end);
	assert_prints(end, "Hits: 3\n");
}

static void onmax_keeps_the_fields_of_the_greatest(void **state)
{
	command(start, "hist:keys=key:x=s:onmax($x).save(comm,u)");
	fire(start, .s = 5, .u = 1, .comm = "first");
	fire(start, .s = 9, .u = 2, .comm = "greatest");
	fire(start, .s = -1, .u = 3, .comm = "negative");
	fire(start, .s = 9, .u = 4, .comm = "equal");
	look(start);
	assert_int_equal(number("/rows/0/tracked/0/value"), 9);
	assert_string_equal(string("/rows/0/tracked/0/saved"),
			    "{ \"comm\": \"greatest\", \"u\": 2 }");
}

static void onchange_acts_on_each_change(void **state)
{
	struct hist_site *changed = world_define("changed u64 to");
	const u64 values[] = { 0, 4, 4, 2, 2, 4 };

	command(changed, "hist:keys=to");
	command(start, "hist:keys=key:x=u:onchange($x).changed($x)");
	for (size_t i = 0; i < ARRAY_SIZE(values); i++)
		fire(start, .u = values[i]);
	assert_prints(changed, "Hits: 3\n");
}

static void a_refusal_names_its_cause_and_its_place(void **state)
{
	/* The caret belongs under @word. */
	static const struct {
		const char *line, *why, *word;
	} cases[] = {
		{ "hist:keys=nosuch", "no such field", "nosuch" },
		{ "hist:keys=key:vals=comm", "Only a number", "comm" },
		{ "hist:keys=key:x=u+comm", "Only a number", "comm" },
		{ "hist:keys=key:x=$gone", "No such variable", "$gone" },
		{ "hist:keys=key:x=(u+v", "not closed", "(u+v" },
		{ "hist:keys=key:x=99999999999999999999", "64 bits", "9" },
		{ "hist:keys=key:x=-u", "needs brackets", "-u" },
		{ "hist:keys=key.nosuch", "No such modifier", "nosuch" },
		{ "hist:keys=key:x=common_timestamp:clock=sundial", "No such clock", "sundial" },
		{ "hist:keys=key:x=u:onmax($x).gone($x)", "No such synthetic event", "gone" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct hist_error error;

		refuse(start, cases[i].line, EINVAL, cases[i].why);
		world_write(start, cases[i].line, &error);
		assert_string_equal(cases[i].line + error.column,
				    strstr(cases[i].line, cases[i].word));
	}
}

/* A command of @head, N times @open, @middle, and N times @close. A %d in @open counts. */
struct limit {
	const char *head, *open, *middle, *close;
	int most;
	const char *quoted;
};

static char *stretch(const struct limit *limit, int times)
{
	size_t size;
	char *line;
	FILE *stream = open_memstream(&line, &size);

	fputs(limit->head, stream);
	for (int i = 0; i < times; i++)
		fprintf(stream, limit->open, i);
	fputs(limit->middle, stream);
	for (int i = 0; i < times; i++)
		fputs(limit->close, stream);
	fclose(stream);
	return line;
}

static void each_limit_holds_exactly_and_is_named(void **state)
{
	static const struct limit limits[] = {
		{ "hist:keys=", "u+%d,", "v", "", HIST_MAX_KEYS - 1, HIST_LIMIT(MAX_KEYS) },
		{ "hist:keys=u:vals=", "u+%d,", "v", "", HIST_MAX_VALUES - 1,
		  HIST_LIMIT(MAX_VALUES) },
		{ "hist:keys=u", ":x%d=v", "", "", HIST_MAX_VARS, HIST_LIMIT(MAX_VARS) },
		{ "hist:keys=u:x=", "(", "v", ")", HIST_MAX_BRACKETS, HIST_LIMIT(MAX_BRACKETS) },
		{ "hist:keys=u:x=", "(twice(", "v", "))", HIST_MAX_BRACKETS / 2,
		  HIST_LIMIT(MAX_BRACKETS) },
		{ "hist:keys=u", ":unless(u)", "", "", HIST_MAX_GUARDS, HIST_LIMIT(MAX_GUARDS) },
		{ "hist:keys=u:x=", "v+(", "v", ")", HIST_MAX_OPERATORS,
		  HIST_LIMIT(MAX_OPERATORS) },
		{ "hist:keys=u:x=v", ":onmax($x).one($x)", "", "", HIST_MAX_ACTIONS,
		  HIST_LIMIT(MAX_ACTIONS) },
		{ "hist:keys=u if v", " ", ">0", "", HIST_MAX_COMMAND - strlen("keys=u if v>0"),
		  HIST_LIMIT(MAX_COMMAND) },
	};

	for (const struct limit *limit = limits; limit < limits + ARRAY_SIZE(limits); limit++) {
		char *full = stretch(limit, limit->most), *over = stretch(limit, limit->most + 1);
		char *far = stretch(limit, 100000);

		world_define("one u64 x");
		refuse(start, over, EINVAL, limit->quoted);
		refuse(start, far, EINVAL, HIST_LIMIT(MAX_COMMAND));
		command(start, "%s", full);
		fire(start, .v = 1);
		assert_prints(start, "Hits: 1\n");
		world_reset();
		free(full);
		free(over);
		free(far);
	}
}

static void the_size_has_limits(void **state)
{
	refuse(start, "hist:keys=key:size=1048577", EINVAL, HIST_LIMIT(MAX_ROWS));
	refuse(start, "hist:keys=key:size=0", EINVAL, HIST_LIMIT(MIN_ROWS));
	refuse(start, "hist:keys=key:size=18446744073709551615", EINVAL, HIST_LIMIT(MAX_ROWS));
	command(start, "hist:keys=key:size=%d", HIST_MAX_ROWS);
}

RUN_TESTS(TEST(a_histogram_prints_as_text),
	  TEST(a_full_table_drops_new_keys_and_counts_old_ones),
	  TEST(pause_cont_and_clear),
	  TEST(an_owner_outlives_its_readers),
	  TEST(a_named_table_lasts_until_its_last_trigger_goes),
	  TEST(onmax_keeps_the_fields_of_the_greatest),
	  TEST(onchange_acts_on_each_change),
	  TEST(a_refusal_names_its_cause_and_its_place),
	  TEST(each_limit_holds_exactly_and_is_named),
	  TEST(the_size_has_limits))
