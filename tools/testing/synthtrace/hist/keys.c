// SPDX-License-Identifier: GPL-2.0
/* Keys: ranges of numbers, strings of every length, and their JSON */
#include "rig.h"

static u64 any_number(int round)
{
	static const u64 edges[] = { 0, 1, 31, 32, 33, -32, -1, S64_MAX, S64_MIN, S64_MIN + 1 };

	if (round < ARRAY_SIZE(edges))
		return edges[round];
	return random_below(2) ? random_magnitude() : -random_magnitude();
}

static __int128 widen(u64 value, const char *field)
{
	return *field == 's' ? (__int128)(s64)value : value;
}

/* Gives the row that @value falls in. */
static struct hist_range range_of(u64 value, const char *field)
{
	fire(start, .u = value, .s = value);
	drain(start);
	return (struct hist_range){ number("/rows/0/key/%s", field),
				    number("/rows/0/key/%s.high", field) };
}

static void check_buckets(const char *field, u64 width)
{
	__int128 least = *field == 's' ? S64_MIN : 0, most = least + U64_MAX;

	command(start, "hist:keys=%s.buckets=%llu:size=128", field, width);
	for (int round = 0; round < 40; round++) {
		__int128 value = widen(any_number(round), field);
		__int128 low = value - (value % width + width) % width, high = low + width - 1;
		struct hist_range range = range_of(value, field);

		assert_int_equal(range.low, (u64)max(low, least));
		assert_int_equal(range.high, (u64)min(high, most));
	}
	world_reset();
}

static void buckets_round_down_and_stop_at_the_ends(void **state)
{
	const u64 widths[] = { 1, 2, 3, 10, 4096, S64_MAX, S64_MIN, S64_MIN + 1, U64_MAX };

	for (size_t i = 0; i < 30; i++) {
		u64 width = i < ARRAY_SIZE(widths) ? widths[i] : random_magnitude() ?: 1;

		check_buckets("u", width);
		check_buckets("s", width);
	}
}

/* Walks the whole scale, from each bucket to the number after it. */
static void check_loglin(const char *field, __int128 low, __int128 most)
{
	command(start, "hist:keys=%s.loglin:size=128", field);
	while (low <= most) {
		struct hist_range range = range_of(low, field), again;
		__int128 high = widen(range.high, field), near = low < 0 ? -high : low;

		assert_int_equal(range.low, (u64)low);
		assert_true(high >= low);
		if (near < 32 || low == S64_MIN)
			assert_true(high == low);
		else
			assert_int_equal(high - low + 1, 1ULL << 59 >> __builtin_clzll(near));
		again = range_of(high, field);
		assert_memory_equal(&again, &range, sizeof(range));
		low = high + 1;
	}
	assert_true(low == most + 1);
	world_reset();
}

static void loglin_has_sixteen_buckets_per_power_of_two(void **state)
{
	check_loglin("u", 0, U64_MAX);
	check_loglin("s", S64_MIN, S64_MAX);
}

static void log2_rounds_up(void **state)
{
	command(start, "hist:keys=u.log2,s.log2:size=128");
	for (int round = 0; round < 500; round++) {
		u64 value = any_number(round), exponent = 0;

		while ((__int128)1 << exponent < value)
			exponent++;
		fire(start, .u = value, .s = value);
		drain(start);
		assert_int_equal(number("/rows/0/key/u"), exponent);
		assert_int_equal(number("/rows/0/key/s"), (s64)value < 0 ? 0 : exponent);
	}
}

static void narrow_fields_keep_their_sign_and_no_neighbour(void **state)
{
	struct sample event;

	memset(&event, 0xff, sizeof(event));
	command(start, "hist:keys=byte,tiny,half:vals=word,common_pid");
	world_fire(start, &event);
	look(start);
	assert_string_equal(string("/rows/0/key"), "{ \"byte\": 255, \"tiny\": -1, \"half\": -1 }");
	assert_string_equal(string("/rows/0/values"),
			    "{ \"word\": 4294967295, \"common_pid\": -1 }");
}

/* Sets each string field to @length letters, with different rubbish after the NUL each time. */
static void fill_strings(struct sample *event, size_t length)
{
	char *const fields[] = { event->comm, event->odd, event->wide, event->text };
	const size_t sizes[] = { sizeof(event->comm), sizeof(event->odd), sizeof(event->wide),
				 sizeof(event->text) };

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		for (size_t at = 0; at < sizes[i]; at++)
			fields[i][at] = at < length ? 'a' + at % 26 : at == length ? 0 : lrand48();
	}
	event->path = SAMPLE_LOCATOR(text, length + 1);
	event->near = event->path - offsetof(struct sample, near) - sizeof(event->near);
}

static void check_strings(const char *keys, const char *field, size_t kept)
{
	const size_t longest = 300;
	struct sample event = { .u = 7, .v = 9 };

	command(start, "hist:keys=%s:sort=%s", keys, field);
	for (size_t i = 0; i < 2 * (longest + 1); i++) {
		fill_strings(&event, i / 2);
		world_fire(start, &event);
	}
	look(start);
	assert_int_equal(number("/entries"), kept + 1);
	for (size_t length = 0; length <= kept; length++) {
		const char *key = string("/rows/%zu/key/%s", length, field);

		assert_int_equal(strlen(key), length);
		assert_memory_equal(key, event.text, length);
		assert_int_equal(number("/rows/%zu/count", length),
				 length < kept ? 2 : 2 * (longest + 1 - kept));
		if (strstr(keys, ",v"))
			assert_int_equal(number("/rows/%zu/key/v", length), event.v);
	}
	world_reset();
}

static void strings_of_every_length_have_one_row_each(void **state)
{
	check_strings("comm", "comm", 15);
	check_strings("odd", "odd", 13);
	check_strings("wide", "wide", 255);
	check_strings("path", "path", 255);
	check_strings("near", "near", 255);
	check_strings("u,odd,v", "odd", 13);
	check_strings("u,path,v", "path", 255);
	check_strings("path,comm,v", "path", 255);
}

static void strings_of_every_length_pair_and_pass_on(void **state)
{
	struct hist_site *synthetic = world_define("both char name[]");
	struct sample event = {};

	command(synthetic, "hist:keys=name:sort=name");
	command(start, "hist:keys=path:n=near:size=128");
	command(end, "hist:keys=wide:onmatch(test.start).both($n)");
	for (size_t length = 0; length < HIST_MAX_STRING; length++) {
		fill_strings(&event, length);
		world_fire(start, &event);
		fill_strings(&event, length);
		world_fire(end, &event);
	}
	look(synthetic);
	for (size_t length = 0; length < HIST_MAX_STRING; length++)
		assert_int_equal(strlen(string("/rows/%zu/key/name", length)), length);
}

static void a_stack_is_cut_to_what_its_record_holds(void **state)
{
	command(start, "hist:keys=stack.stacktrace");
	for (size_t held = 0; held < HIST_MAX_STACK_DEPTH + 4; held++) {
		fire(start, .frames = { ULONG_MAX },
		     .stack = SAMPLE_LOCATOR(frames, (held + 1) * sizeof(long)));
		drain(start);
		assert_int_equal(json_object_array_length(member("/rows/0/key/stack")),
				 min_t(size_t, held, HIST_MAX_STACK_DEPTH));
	}
}

static const char *through_json(const char *text)
{
	struct sample event = {};

	strncpy(event.wide, text, sizeof(event.wide) - 1);
	world_fire(start, &event);
	drain(start);
	return string("/rows/0/key/wide");
}

#define BAD "\xef\xbf\xbd"

static void any_bytes_give_valid_json(void **state)
{
	static const char *const cases[][2] = {
		{ "a\"b\\c/\n\t\x1b[0m\x7f" }, { "\xc2\x80\xc2\x9f\xc2\xa0\xdf\xbf" },
		{ "\xe0\xa0\x80\xed\x9f\xbf\xee\x80\x80" }, { "\xf0\x90\x80\x80\xf4\x8f\xbf\xbf" },
		{ "\xc0\xaf", BAD BAD }, { "\xe0\x9f\xbf", BAD BAD BAD },
		{ "\xed\xa0\x80", BAD BAD BAD }, { "\xf0\x8f\xbf\xbf", BAD BAD BAD BAD },
		{ "\xf4\x90\x80\x80", BAD BAD BAD BAD }, { "\xe2\x82\"", BAD BAD "\"" },
	};

	command(start, "hist:keys=wide:size=128 if wide != \"a\\\xff\"");
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_string_equal(through_json(cases[i][0]), cases[i][1] ?: cases[i][0]);
	for (int byte = 1; byte <= UCHAR_MAX; byte++) {
		const char text[] = { byte, 0 };

		assert_string_equal(through_json(text), byte < 0x80 ? text : BAD);
	}
	for (int round = 0; round < 1000; round++) {
		const u64 words[] = { get_random_u64(), 0 };
		const char *text = (const char *)words;

		assert_true(strlen(through_json(text)) >= strlen(text));
	}
}

static void json_has_no_control_byte_for_a_terminal_to_obey(void **state)
{
	char *text;

	command(start, "hist:keys=comm");
	fire(start, .comm = "\x1b\x7f\xc2\x9b\r");
	text = world_read(start, true, false);
	assert_non_null(strstr(text, "\"\\u001b\\u007f\\u009b\\u000d\""));
	free(text);
}

/* json-c keeps one of two members with the same name, so the text is compared. */
static void check_row(const char *trigger, const char *row)
{
	char *text;

	command(start, "hist:keys=key:u=v");
	command(end, "hist:%s", trigger);
	fire(start, .v = 5);
	fire(end, .u = 100, .v = 7);
	text = world_read(end, true, false);
	if (!strstr(text, row))
		fail_msg("%s is not in %s", row, text);
	free(text);
	world_reset();
}

static void no_two_members_have_one_name(void **state)
{
	check_row("keys=u,u.log2", "{\"u\": 100, \"u.log2\": 7}");
	check_row("keys=u.log2,u", "{\"u\": 7, \"u#2\": 100}");
	check_row("keys=u,u,u", "{\"u\": 100, \"u#2\": 100, \"u#3\": 100}");
	check_row("keys=u,u.buckets=8,u.buckets=8",
		  "\"u.buckets=8#2\": 96, \"u.buckets=8#2.high\": 103}");
	check_row("keys=u.syscall,u.syscall", "\"u.syscall#2\": 100");
	check_row("keys=key:vals=u,u.hex", "{\"u\": 100}");
	check_row("keys=key:vals=u.max,$u.max:u=v", "{\"u.max\": 100, \"u#2.max\": 7}");
	check_row("keys=key:vals=u,$u", "{\"u\": 100, \"u#2\": 5}");
}

RUN_TESTS(TEST(buckets_round_down_and_stop_at_the_ends),
	  TEST(loglin_has_sixteen_buckets_per_power_of_two),
	  TEST(log2_rounds_up),
	  TEST(narrow_fields_keep_their_sign_and_no_neighbour),
	  TEST(strings_of_every_length_have_one_row_each),
	  TEST(strings_of_every_length_pair_and_pass_on),
	  TEST(a_stack_is_cut_to_what_its_record_holds),
	  TEST(no_two_members_have_one_name),
	  TEST(any_bytes_give_valid_json),
	  TEST(json_has_no_control_byte_for_a_terminal_to_obey))
