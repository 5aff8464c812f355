// SPDX-License-Identifier: GPL-2.0
/* Definitions of synthetic events: their types, their layout and their refusals */
#include <setjmp.h>
#include <cmocka.h>

#include "synth/parse.h"

static struct synth_command command;
static struct synth_def *def;

static int forget(void **state)
{
	kfree(def);
	def = NULL;
	return shim_heap.blocks;
}

static int parse(const char *text)
{
	assert_int_equal(forget(NULL), 0);
	return synth_parse_name(&command, text, strstarts(text, "s:")) ?:
	       synth_parse_fields(&command, &def);
}

static void each_type_has_its_size_and_sign(void **state)
{
	static const struct {
		const char *text, *type;
		enum synth_kind kind;
		unsigned int size;
		bool is_signed;
	} cases[] = {
		{ "e u8 x", "u8", SYNTH_NUMBER, 1, false },
		{ "e s16 x", "s16", SYNTH_NUMBER, 2, true },
		{ "e u32 x", "u32", SYNTH_NUMBER, 4, false },
		{ "e s64 x", "s64", SYNTH_NUMBER, 8, true },
		{ "e pid_t x", "pid_t", SYNTH_NUMBER, 4, true },
		{ "e gfp_t x", "gfp_t", SYNTH_NUMBER, 4, false },
		{ "e unsigned \t int x", "unsigned int", SYNTH_NUMBER, 4, false },
		{ "e char x[16]", "char[16]", SYNTH_STRING, 16, true },
		{ "e char[256] x", "char[256]", SYNTH_STRING, 256, true },
		{ "e char x[]", "__data_loc char[]", SYNTH_DYN_STRING, 8, true },
		{ "e unsigned long x[]", "__data_loc unsigned long[]", SYNTH_STACK, 8, true },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_int_equal(parse(cases[i].text), 0);
		assert_string_equal(def->fields->name, "x");
		assert_string_equal(def->fields->type, cases[i].type);
		assert_int_equal(def->fields->kind, cases[i].kind);
		assert_int_equal(def->fields->size, cases[i].size);
		assert_int_equal(def->fields->is_signed, cases[i].is_signed);
	}
}

static void any_spacing_gives_the_same_record(void **state)
{
	static const char *const spellings[] = {
		"wake u8 a; char b[4]; char c[]; s64 d",
		"wake u8 a char b[4] char c[] s64 d",
		"wake\tu8  a ;char[4] b;;char[] c; s64 d; \r",
		"s:wake u8 a; char b[4]; char c[]; s64 d",
		"s:synthetic/wake u8 a; char b[4]; char c[]; s64 d",
	};
	const unsigned int offsets[] = { 8, 16, 272, 280 };

	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++) {
		assert_int_equal(parse(spellings[i]), 0);
		assert_string_equal(def->name, "wake");
		assert_int_equal(def->nr_fields, ARRAY_SIZE(offsets));
		for (size_t field = 0; field < ARRAY_SIZE(offsets); field++)
			assert_int_equal(def->fields[field].offset, offsets[field]);
		assert_int_equal(def->fixed_size, 288);
		assert_true(def->has_dynamic);
	}
}

static void a_refusal_names_its_cause_and_its_place(void **state)
{
	static const struct {
		const char *text;
		enum synth_error error;
		unsigned int column;
	} cases[] = {
		{ "e", SYNTH_ERR_FORM, 0 },
		{ "e u64; x", SYNTH_ERR_FORM, 0 },
		{ "s:other/e u64 x", SYNTH_ERR_SYSTEM, 0 },
		{ "s:1e u64 x", SYNTH_ERR_NAME, 2 },
		{ "e u64 x-y", SYNTH_ERR_NAME, 6 },
		{ "e u64 x; int", SYNTH_ERR_NO_NAME, 9 },
		{ "e unsigned x", SYNTH_ERR_UNSIGNED, 2 },
		{ "e float x", SYNTH_ERR_TYPE, 2 },
		{ "e int x[4]", SYNTH_ERR_TYPE, 2 },
		{ "e char x[257]", SYNTH_ERR_LENGTH, 7 },
		{ "e char x[4", SYNTH_ERR_LENGTH, 7 },
		{ "e char x[-1]", SYNTH_ERR_LENGTH, 7 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		assert_int_equal(parse(cases[i].text), -EINVAL);
		assert_int_equal(command.error, cases[i].error);
		assert_int_equal(command.column, cases[i].column);
	}
}

static void an_event_has_at_most_64_fields(void **state)
{
	char text[2048] = "e", *tail = text + 1;

	for (unsigned int fields = 1; fields <= 100; fields++) {
		tail += sprintf(tail, " char f%u[]", fields);
		assert_int_equal(parse(text), fields <= SYNTH_MAX_FIELDS ? 0 : -EINVAL);
		if (def)
			assert_int_equal(def->nr_fields, fields);
		else
			assert_int_equal(command.error, SYNTH_ERR_TOO_MANY);
	}
}

static void no_memory_is_no_mistake_in_the_text(void **state)
{
	shim_heap.failing = shim_heap.calls + 1;
	assert_int_equal(parse("e u64 x"), -ENOMEM);
	assert_int_equal(command.error, SYNTH_ERR_NONE);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(each_type_has_its_size_and_sign, forget),
		cmocka_unit_test_teardown(any_spacing_gives_the_same_record, forget),
		cmocka_unit_test_teardown(a_refusal_names_its_cause_and_its_place, forget),
		cmocka_unit_test_teardown(an_event_has_at_most_64_fields, forget),
		cmocka_unit_test_teardown(no_memory_is_no_mistake_in_the_text, forget),
	};

	cmocka_set_message_output(CM_OUTPUT_TAP);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
