// SPDX-License-Identifier: GPL-2.0
/* Filters, against C's own operators and the C library's fnmatch(). */
#include <fnmatch.h>

#include "hist/filter/filter.h"
#include "rig.h"

__printf(3, 4) static void check(bool wanted, const struct sample *event, const char *format, ...)
{
	char text[HIST_MAX_COMMAND + 1];
	struct hist_error error = { text };
	struct hist_filter *filter;
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	filter = hist_filter_create(start, text, &error);
	if (IS_ERR(filter))
		assert_string_equal(text, *error.why);
	if (hist_filter_match(filter, event) != wanted)
		assert_string_equal(text, wanted ? "holds" : "fails");
	hist_filter_free(filter);
}

static u64 near_an_edge(void)
{
	u64 edge = random_below(5) ? 1ULL << ((8 << random_below(4)) - random_below(2)) % 64 : 0;

	return (random_below(2) ? edge : -edge) + random_below(5) - 2;
}

/* The constant is cut to the width of the field. */
static void check_number(const struct sample *event, const char *name, __int128 value,
			 __int128 constant, const char *text)
{
	check(value == constant, event, "%s == %s", name, text);
	check(value != constant, event, "%s!=%s", name, text);
	check(value < constant, event, "%s < %s", name, text);
	check(value <= constant, event, "%s <= %s", name, text);
	check(value > constant, event, "%s > %s", name, text);
	check(value >= constant, event, "%s >= %s", name, text);
	check(value & constant, event, "%s & %s", name, text);
}

static void numbers_compare_in_the_width_and_sign_of_their_field(void **state)
{
	for (int round = 0; round < 1000; round++) {
		u64 n = near_an_edge(), constant = near_an_edge();
		struct sample event = { ~0U, n, ~n, n, ~n, n, ~n, n, n, n, n };
		char plain[24], with_sign[24];

		snprintf(plain, sizeof(plain), round % 2 ? "%#llx" : "%llu", constant);
		snprintf(with_sign, sizeof(with_sign), "%lld", constant);
		check_number(&event, "u", event.u, (u64)constant, plain);
		check_number(&event, "word", event.word, (u32)constant, plain);
		check_number(&event, "byte", event.byte, (u8)constant, plain);
		check_number(&event, "s", event.s, (s64)constant, with_sign);
		check_number(&event, "common_pid", event.common_pid, (int)constant, with_sign);
		check_number(&event, "half", event.half, (s16)constant, with_sign);
		check_number(&event, "tiny", event.tiny, (s8)constant, with_sign);
	}
}

/* Writes an expression over the bits of @bits, and returns its value. */
static bool write_logic(FILE *text, u64 bits, int depth)
{
	bool any = false, all = true;

	for (int left = random_below(4);; left--) {
		int nots = random_below(3);
		u64 bit = 1ULL << random_below(64);

		fprintf(text, "%.*s", nots, "!!");
		if (depth && random_below(2)) {
			fputc('(', text);
			all &= write_logic(text, bits, depth - 1) ^ (nots & 1);
			fputc(')', text);
		} else {
			fprintf(text, "u&%#llx", bit);
			all &= !!(bits & bit) ^ (nots & 1);
		}
		if (!left)
			return any || all;
		if (random_below(2)) {
			fputs("&&", text);
		} else {
			fputs(" || ", text);
			any |= all;
			all = true;
		}
	}
}

static void logic_has_the_precedence_of_c(void **state)
{
	for (int round = 0; round < 3000; round++) {
		struct sample event = { .u = get_random_u64() };
		char *text;
		size_t size;
		FILE *stream = open_memstream(&text, &size);
		bool wanted = write_logic(stream, event.u, 2);

		fclose(stream);
		check(wanted, &event, "%s", text);
		free(text);
	}
}

static void random_text(char *text, const char *const *pieces, size_t choices, size_t count)
{
	for (*text = '\0'; count; count--)
		text = stpcpy(text, pieces[random_below(choices)]);
}

static void strings_of_every_kind_match_as_fnmatch_does(void **state)
{
	static const char *const fields[] = { "comm", "odd", "wide", "path", "near", "pointer" };
	static const char *const pieces[] = {
		"a", "a", "a", "a", "b", "*", "*", "?", "[a-b]", "[!a]", "[]b]", "\\*",
	};

	for (int round = 0; round < 5000; round++) {
		const char *field = fields[random_below(ARRAY_SIZE(fields))];
		char string[14], pattern[128];
		struct sample event = { .pointer = string };
		bool like, same;
		u32 length;

		random_text(string, pieces, 6, random_below(random_below(2) ? 4 : sizeof(string)));
		random_text(pattern, pieces, ARRAY_SIZE(pieces), random_below(5));
		if (!random_below(3))
			snprintf(pattern, sizeof(pattern), "%.*s%s", (int)random_below(16), string,
				 random_below(2) ? "*" : "");
		length = strlen(string) + 1;
		memset(event.comm, 'b', sizeof(event.comm));
		memset(event.odd, 'b', sizeof(event.odd));
		memcpy(event.comm, string, length);
		memcpy(event.odd, string, min_t(u32, length, sizeof(event.odd)));
		memcpy(event.wide, string, length);
		memcpy(event.text, string, length);
		event.path = SAMPLE_LOCATOR(text, length);
		event.near = event.path - offsetof(struct sample, near) - sizeof(event.near);
		like = !fnmatch(pattern, string, 0);
		same = !strcmp(pattern, string);
		check(like, &event, "%s ~ '%s'", field, pattern);
		check(!like, &event, "%s ~ \"!%s\"", field, pattern);
		check(same, &event, "%s == '%s'", field, pattern);
		check(!same, &event, "%s != '%s'", field, pattern);
	}
}

static void the_task_the_cpu_and_addresses_can_be_tested(void **state)
{
	struct sample event = {
		.u = KNOWN_START + KNOWN_SIZE - 1, .v = KNOWN_START + KNOWN_SIZE, .word = 3,
		.comm = "1x", .cpus = SAMPLE_LOCATOR(frames, sizeof(long)), .frames = { 0x5 },
	};

	shim_cpu = 2;
	check(true, &event, "COMM == 'tester' && common_comm ~ '*ter' && comm == '1x'");
	check(true, &event, "cpu == 2 && CPU > -1 && common_cpu & CPUS{0-N:1/2} && cpu == CPUS{2}");
	check(false, &event, "cpu & 2 || cpu == CPUS{1-2} || cpu & CPUS{0,1 3} || comm ~ '1*'");
	check(true, &event, "word & CPUS{all} && word & CPUS{3} && word != CPUS{2-3}");
	check(true, &event, "cpus == CPUS{0,2} && cpus & CPUS{2} && cpus != CPUS{0}");
	check(false, &event, "cpus & CPUS{1,3} || key & CPUS{,} || u & CPUS{0-3}");
	check(true, &event, "u.function == known && v.function != 0x1010");
	check(false, &event, "triple == 0 || triple != 0 || stacktrace != 1");
	check(false, &event, "pointer == '' || pointer != '' || pointer.ustring ~ '*'");
}

static void refusals_have_a_cause_and_the_errno_of_the_kernel(void **state)
{
	static const struct {
		const char *filter, *why;
		int code;
	} cases[] = {
		{ "u > 1)", "closes no", EPERM }, { "(u > 1", "lacks", ENOENT },
		{ "comm == 'a", "quote", ESRCH }, { "u > 1 & v > 1", "&& or ||", EPERM },
		{ "u > 1 && ()", "name", EPERM }, { "u > 1 ||", "too early", EINVAL },
		{ "()", "empty", EINVAL }, { "nosuch > 1", "no such field", EINVAL },
		{ "u = 1", "one of", EINVAL }, { "u > -1", "sign", EINVAL },
		{ "s > 0x8000000000000000", "sign", EINVAL }, { "u > 08", "Not a number", EINVAL },
		{ "u > 000000000000000000000000", "too long", EINVAL },
		{ "comm == 1", "quotes", EINVAL }, { "comm == sh", "quotes", EINVAL },
		{ "u == 'a'", "not a string", EINVAL }, { "comm < 'a'", "needs ==", EINVAL },
		{ "u ~ 1", "for strings", EINVAL }, { "cpu & CPUS{4}", "list", EINVAL },
		{ "cpu & CPUS{}", "list", EINVAL }, { "cpu & CPUS{1", "list", EINVAL },
		{ "cpu < CPUS{1}", "needs ==", EINVAL }, { "comm == CPUS{1}", "numbers", EINVAL },
		{ "word.function == known", "size", EINVAL }, { "u.function == x", "name", EINVAL },
		{ "u.function == 1", "address", EINVAL },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		char line[64];

		snprintf(line, sizeof(line), "hist:keys=u if %s", cases[i].filter);
		refuse(start, line, cases[i].code, cases[i].why);
	}
}

static void only_its_length_limits_a_filter(void **state)
{
	char text[HIST_MAX_COMMAND + 2] = "";
	struct hist_error error = { text };
	struct sample event = {};

	memset(text, '(', 2045);
	memset(stpcpy(text + 2045, "u<1"), ')', 2045);
	check(false, &event, "! %s", text);
	memset(text, '(', sizeof(text) - 1);
	assert_int_equal(PTR_ERR(hist_filter_create(start, text, &error)), -EINVAL);
	assert_non_null(strstr(*error.why, HIST_LIMIT(MAX_COMMAND)));

	memset(event.wide, '0', HIST_MAX_STRING - 1);
	check(true, &event, "wide == '%0*d'", HIST_MAX_STRING - 1, 0);
	snprintf(text, sizeof(text), "hist:keys=u if wide == '%0*d'", HIST_MAX_STRING, 0);
	refuse(start, text, EINVAL, HIST_LIMIT(MAX_STRING));
}

RUN_TESTS(TEST(numbers_compare_in_the_width_and_sign_of_their_field),
	  TEST(logic_has_the_precedence_of_c),
	  TEST(strings_of_every_kind_match_as_fnmatch_does),
	  TEST(the_task_the_cpu_and_addresses_can_be_tested),
	  TEST(refusals_have_a_cause_and_the_errno_of_the_kernel),
	  TEST(only_its_length_limits_a_filter))
