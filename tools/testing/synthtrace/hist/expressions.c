// SPDX-License-Identifier: GPL-2.0
/* Random expressions, against 128-bit arithmetic that is cut to 64 bits after each operator */
#include "rig.h"

/**
 * struct expression - an expression and what it must give
 * @text: as it is written
 * @value: for the event at hand
 * @is_signed: its leftmost operand is
 * @constant: it reads no field
 * @impossible: it divides by a constant zero
 */
struct expression {
	char text[1024];
	__int128 value;
	bool is_signed, constant, impossible;
};

static u64 awkward_number(void)
{
	static const u64 edges[] = { 0, 1, 2, 1000, U32_MAX, S64_MAX, S64_MIN, U64_MAX };

	if (!random_below(3))
		return edges[random_below(ARRAY_SIZE(edges))];
	return random_below(2) ? random_magnitude() : -random_magnitude();
}

static void make_operand(struct expression *made, const struct sample *event)
{
	const struct expression fields[] = {
		{ "u", event->u }, { "v", event->v },
		{ "byte", event->byte }, { "word", event->word },
		{ "s", event->s, true }, { "t", event->t, true },
		{ "tiny", event->tiny, true }, { "half", event->half, true },
	};

	if (random_below(4)) {
		*made = fields[random_below(ARRAY_SIZE(fields))];
		return;
	}
	*made = (struct expression){ .value = awkward_number(), .constant = true };
	sprintf(made->text, random_below(2) ? "%llu" : "%#llx", (u64)made->value);
}

static void cut(struct expression *made, __int128 value)
{
	made->value = made->is_signed ? (__int128)(s64)value : (u64)value;
}

static __int128 calculate(char sign, __int128 left, __int128 right)
{
	switch (sign) {
	case '+':
		return left + right;
	case '-':
		return left - right;
	case '*':
		return (__uint128_t)left * right;
	default:
		return right ? left / right : -1;
	}
}

static void make(struct expression *made, const struct sample *event, unsigned int operators)
{
	struct expression left, right;
	unsigned int share;
	char sign;

	if (!operators) {
		make_operand(made, event);
		return;
	}
	if (!random_below(8)) {
		make(&right, event, operators - 1);
		*made = right;
		made->constant = false;
		snprintf(made->text, sizeof(made->text), "(-(%s))", right.text);
		cut(made, -right.value);
		return;
	}
	share = random_below(operators);
	sign = "+-*/"[random_below(4)];
	make(&left, event, share);
	make(&right, event, operators - 1 - share);
	*made = left;
	made->constant &= right.constant;
	made->impossible |= right.impossible || (sign == '/' && right.constant && !right.value);
	snprintf(made->text, sizeof(made->text), "(%s%c%s)", left.text, sign, right.text);
	cut(made, calculate(sign, left.value, right.value));
}

/* A variable that is read back as a constant goes by that number. */
static u64 only_value(void)
{
	struct json_object *values = member("/rows/0/values");
	struct json_object_iterator first = json_object_iter_begin(values);

	assert_int_equal(json_object_object_length(values), 1);
	return number_in(json_object_iter_peek_value(&first));
}

static void check(const struct expression *expression, const struct sample *event)
{
	char line[1200], wanted[1200], shown[1200];

	sprintf(line, "hist:keys=key:x=%s:vals=$x:size=128", expression->text);
	if (expression->impossible) {
		refuse(start, line, EDOM, "zero");
		return;
	}
	command(start, "%s", line);
	world_fire(start, event);
	look(start);
	sprintf(wanted, expression->is_signed ? "%s = %lld" : "%s = %llu", expression->text,
		(u64)expression->value);
	sprintf(shown, "%s = %s", expression->text, string("/rows/0/values/x"));
	assert_string_equal(shown, wanted);

	/* What is read back is the same expression. */
	command(end, "%s", string("/trigger"));
	world_fire(end, event);
	look(end);
	assert_int_equal(only_value(), (u64)expression->value);
	world_reset();
}

static void random_expressions_are_exact(void **state)
{
	for (int i = 0; i < 3000; i++) {
		struct expression expression;
		struct sample event = {};

		event.u = awkward_number();
		event.v = awkward_number();
		event.s = awkward_number();
		event.t = awkward_number();
		event.byte = awkward_number();
		event.tiny = awkward_number();
		event.half = awkward_number();
		event.word = awkward_number();
		/* A negation has two brackets. */
		make(&expression, &event, 1 + random_below(i % 4 ? 4 : HIST_MAX_BRACKETS / 2));
		check(&expression, &event);
	}
}

static void operators_bind_as_in_c(void **state)
{
	const struct sample event = { .u = 100, .v = 7, .s = -20, .t = 3 };
	const struct expression cases[] = {
		{ "u-v-1", 92 }, { "u/v/2", 7 }, { "u+v*2", 114 }, { "u*v+2", 702 },
		{ "u-v+1", 94 }, { "u/v*2", 28 }, { "u-(v-1)", 94 }, { "s/t", -6, true },
		{ "s/v", -2, true }, { "t-u", -97, true }, { "-(s)", 20, true },
		{ "1/1000", 0 }, { "010+0x10", 24 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		check(&cases[i], &event);
}

static void a_variable_reads_this_events_value_of_another(void **state)
{
	command(start, "hist:keys=key:c=$b*2,b=$a+1,a=u+v:vals=$c");
	fire(start, .u = 1, .v = 2);
	fire(start, .u = 10, .v = 20);
	look(start);
	assert_int_equal(number("/rows/0/values/c"), 8 + 62);
}

static void constants_have_names_in_json(void **state)
{
	command(start, "hist:keys=key:a=2,b=3:vals=$a,$b");
	fire(start);
	fire(start);
	look(start);
	assert_string_equal(string("/rows/0/values"), "{ \"2\": 4, \"3\": 6 }");
}

static void eight_bytes_of_an_array_are_a_number(void **state)
{
	static const char *const refused[] = {
		"triple@5", "triple@", "triple@x", "u@0", "path@0", "none@0",
		"triple@18446744073709551615",
	};
	const u32 triple[] = { 1, 2, 3 };
	char line[64];
	u64 words[2];

	memcpy(words, triple, sizeof(*words));
	memcpy(words + 1, triple + 1, sizeof(*words));
	command(start, "hist:keys=triple@0:vals=triple@4");
	fire(start, .triple = { 1, 2, 3 });
	look(start);
	assert_int_equal(number("/rows/0/key/triple@0"), words[0]);
	assert_int_equal(number("/rows/0/values/triple@4"), words[1]);
	for (size_t i = 0; i < ARRAY_SIZE(refused); i++) {
		snprintf(line, sizeof(line), "hist:keys=%s", refused[i]);
		refuse(end, line, EINVAL, "no such field");
	}
}

static void bit_picks_one_of_64(void **state)
{
	command(start, "hist:keys=key:a=bit(u,v):vals=$a");
	for (u64 n = 0; n < 256; n++)
		fire(start, .u = 1ULL << 63 | 5, .v = n);
	fire(start, .u = 2, .v = 0);
	look(start);
	assert_int_equal(number("/rows/0/values/a"), 3 * 4);
}

RUN_TESTS(TEST(eight_bytes_of_an_array_are_a_number),
	  TEST(bit_picks_one_of_64),
	  TEST(constants_have_names_in_json),
	  TEST(random_expressions_are_exact),
	  TEST(operators_bind_as_in_c),
	  TEST(a_variable_reads_this_events_value_of_another))
