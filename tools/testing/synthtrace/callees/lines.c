// SPDX-License-Identifier: GPL-2.0
/* What each part of a line means, and where the caret of each refusal stands */
#include <setjmp.h>
#include <cmocka.h>

#include "hist/callees/line.h"

static struct hist_callee_line line;

static const struct hist_callee_value *parse(const char *text)
{
	struct hist_error error = { text };

	line = (struct hist_callee_line){};
	if (hist_callee_parse(&line, &error))
		fail_msg("%s: %s", text, *error.why);
	return line.events[HIST_AT_ENTRY].values;
}

static void a_function_is_a_symbol_an_offset_or_an_address(void **state)
{
	parse("f.isra.0 a($call) b($call)");
	assert_true(line.symbol.length == strlen("f.isra.0") && !line.offset);
	assert_int_equal(line.slots, HIST_MAX_CALLEE_SLOTS);
	parse("_text+0x40 a($call) b($call) slots=7");
	assert_true(line.symbol.length == strlen("_text") && line.offset == 64 && line.slots == 7);
	parse("0xffffffff81000000 a($call) b($call)");
	assert_true(!line.symbol.length && line.offset == 0xffffffff81000000);
}

static void the_innermost_load_comes_first_whatever_the_spacing(void **state)
{
	const char *const texts[] = {
		"f a(+8(-16($arg3)):string) b($call)",
		" f\ta ( + 8 ( - 16 ( $arg3 ) ) : string ) b ( $call ) \r",
	};

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		const struct hist_callee_value *value = parse(texts[i]);

		assert_true(value->origin == HIST_CALLEE_ARGUMENT && value->number == 2);
		assert_true(value->nr_loads == 2 && !value->size);
		assert_true(value->offsets[0] == -16 && value->offsets[1] == 8);
	}
}

static void a_type_selects_its_bits(void **state)
{
	const u64 word = 0x8899aabbccddeeff;
	const struct hist_callee_value *values =
		parse("f a(\\1,\\1:u8,\\1:s16,\\1:x32,\\1:s64,\\1:b4@12/16,\\1:b1@63/64) b(\\1)");
	const u64 wanted[] = { word, 0xff, (s16)0xeeff, 0xccddeeff, word, 0xe, 1 };

	for (size_t i = 0; i < ARRAY_SIZE(wanted); i++)
		assert_int_equal(hist_callee_cut(values + i, word), wanted[i]);
}

/* Each line has a '|' in front of the place that is to blame. */
static void the_caret_marks_what_is_wrong(void **state)
{
	static const char *const cases[] = {
		"|", "f+|x a($call) b($call)", "f a($call)|", "f a(|) b($call)",
		"f a(|$retval) b($call)", "f a($call) b(|$arg1)", "f a($arg|0) b($call)",
		"f a($arg|7) b($call)", "f a(\\|x) b($call)", "f a(+|($call)) b($call)",
		"f a(+0($call|,$call) b($call)", "f a($call:string|) b($call)",
		"f a($call:|float) b($call)", "f a($call:u|128) b($call)",
		"f a($call:b9@8/16|) b($call)", "f a($call |$call) b($call)",
		"f a(+0(+0(+0(+0(+0(+0(+|0($call)))))))) b($call)",
		"f a(\\1,\\1,\\1,\\1,\\1,\\1,\\1,\\1,\\1,\\1,\\1,\\1,|\\1) b($call)",
		"f a($call) b($call) slots=|0", "f a($call) b($call) slots=|4097",
		"f a($call) b($call) |more",
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		int column = strchr(cases[i], '|') - cases[i];
		char text[80];
		struct hist_error error = { text };

		sprintf(text, "%.*s%s", column, cases[i], cases[i] + column + 1);
		line = (struct hist_callee_line){};
		if (hist_callee_parse(&line, &error) != -EINVAL || error.column != column)
			fail_msg("%s: the caret is at %u", cases[i], error.column);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_function_is_a_symbol_an_offset_or_an_address),
		cmocka_unit_test(the_innermost_load_comes_first_whatever_the_spacing),
		cmocka_unit_test(a_type_selects_its_bits),
		cmocka_unit_test(the_caret_marks_what_is_wrong),
	};

	cmocka_set_message_output(CM_OUTPUT_TAP);
	exit(cmocka_run_group_tests(tests, NULL, NULL));
}
