// SPDX-License-Identifier: GPL-2.0
/* Parses a line of the file hist_calls. Blanks may stand between any two of its parts. */
#include <linux/bits.h>
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "line.h"

struct parser {
	const char *at;
	struct hist_error *error;
};

static int blame(const struct parser *parser, const char **why)
{
	parser->error->why = why;
	parser->error->column = parser->at - parser->error->command;
	return -EINVAL;
}

#define refuse(state, message) ({		\
	static const char *why = message;	\
						\
	blame(state, &why);			\
})

static bool take(struct parser *parser, const char *text)
{
	size_t length;

	parser->at = skip_spaces(parser->at);
	length = str_has_prefix(parser->at, text);
	parser->at += length;
	return length;
}

/* A compiler's copy of a function has dots in its name. */
static struct hist_callee_name take_name(struct parser *parser)
{
	const char *start = skip_spaces(parser->at);

	for (parser->at = start; isalnum(*parser->at) || *parser->at == '_' || *parser->at == '.';)
		parser->at++;
	return (struct hist_callee_name){ start, parser->at - start };
}

/* If there is no number from @least to @most, this stays in front of whatever there is. */
static bool take_number(struct parser *parser, u64 least, u64 most, u64 *number)
{
	struct hist_callee_name word = take_name(parser);
	char digits[24] = "";

	if (word.length < sizeof(digits))
		memcpy(digits, word.text, word.length);
	if (!kstrtou64(digits, 0, number) && *number >= least && *number <= most)
		return true;
	parser->at = word.text;
	return false;
}

static int parse_origin(struct parser *parser, struct hist_callee_value *value, int moment)
{
	if (take(parser, "\\")) {
		value->origin = HIST_CALLEE_CONSTANT;
		if (!take_number(parser, 0, U64_MAX, &value->number))
			return refuse(parser, "A number must follow the backslash");
	} else if (take(parser, "$call")) {
		value->origin = HIST_CALLEE_CALL;
	} else if (moment == HIST_AT_RETURN && take(parser, "$retval")) {
		value->origin = HIST_CALLEE_RESULT;
	} else if (moment == HIST_AT_ENTRY && take(parser, "$arg")) {
		value->origin = HIST_CALLEE_ARGUMENT;
		if (!take_number(parser, 1, HIST_MAX_CALLEE_ARGS, &value->number))
			return refuse(parser, "The arguments go from 1 to "
					      HIST_LIMIT(MAX_CALLEE_ARGS));
		value->number--;
	} else {
		return refuse(parser,
			      "Expected $call, \\NUMBER, $argN at the entry or $retval at the return");
	}
	return 0;
}

/* The outermost load is written first, and is the last to be made. */
static int parse_fetch(struct parser *parser, struct hist_callee_value *value, int moment)
{
	s32 offsets[HIST_MAX_CALLEE_LOADS];
	unsigned int depth = 0;
	u64 offset;
	int err;

	for (bool back; (back = take(parser, "-")) || take(parser, "+");) {
		if (depth == ARRAY_SIZE(offsets))
			return refuse(parser, "A value has at most "
					      HIST_LIMIT(MAX_CALLEE_LOADS) " loads");
		if (!take_number(parser, 0, S32_MAX, &offset) || !take(parser, "("))
			return refuse(parser, "A load is +OFFSET(VALUE) or -OFFSET(VALUE)");
		offsets[depth++] = back ? -offset : offset;
	}
	err = parse_origin(parser, value, moment);
	while (!err && depth) {
		value->offsets[value->nr_loads++] = offsets[--depth];
		if (!take(parser, ")"))
			err = refuse(parser, "A closing parenthesis is missing");
	}
	return err;
}

static bool take_size(struct parser *parser, u64 *bits)
{
	return take_number(parser, 8, 64, bits) && is_power_of_2(*bits);
}

static int parse_type(struct parser *parser, struct hist_callee_value *value)
{
	u64 bits = 64, width = 64, lowest = 0;
	bool is_signed = false;

	if (!take(parser, ":")) {
		/* It is a whole word. */
	} else if (take(parser, "string")) {
		return value->nr_loads ? 0 : refuse(parser, "A string is +OFFSET(VALUE):string");
	} else if (take(parser, "b")) {
		if (!take_number(parser, 1, 64, &width) || !take(parser, "@") ||
		    !take_number(parser, 0, 63, &lowest) || !take(parser, "/") ||
		    !take_size(parser, &bits) || lowest + width > bits)
			return refuse(parser, "Bits are bWIDTH@LOWEST/SIZE, and lie within SIZE");
	} else {
		is_signed = take(parser, "s");
		if (!(is_signed || take(parser, "u") || take(parser, "x")) ||
		    !take_size(parser, &bits))
			return refuse(parser, "Expected a type such as u32, b1@4/32 or string");
		width = bits;
	}
	value->size = bits / BITS_PER_BYTE;
	value->left = 64 - width - lowest;
	value->right = 64 - width;
	value->mask = is_signed ? U64_MAX : U64_MAX >> value->right;
	return 0;
}

static int parse_event(struct parser *parser, struct hist_callee_event *event, int moment)
{
	event->name = take_name(parser);
	if (!event->name.length || !take(parser, "("))
		return refuse(parser, "A line is FUNCTION EVENT(VALUE,...) EVENT(VALUE,...)");
	do {
		struct hist_callee_value *value = event->values + event->nr_values;
		int err;

		if (event->nr_values++ == ARRAY_SIZE(event->values))
			return refuse(parser, "An event has at most "
					      HIST_LIMIT(MAX_CALLEE_VALUES) " values");
		value->text = skip_spaces(parser->at);
		err = parse_fetch(parser, value, moment) ?: parse_type(parser, value);
		if (err)
			return err;
	} while (take(parser, ","));
	return take(parser, ")") ? 0 : refuse(parser, "Expected a comma or a closing parenthesis");
}

static int parse_function(struct parser *parser, struct hist_callee_line *line)
{
	if (take_number(parser, 1, U64_MAX, &line->offset))
		return 0;
	line->symbol = take_name(parser);
	if (!line->symbol.length ||
	    (take(parser, "+") && !take_number(parser, 0, S32_MAX, &line->offset)))
		return refuse(parser, "A function is SYMBOL, SYMBOL+OFFSET or an address");
	return 0;
}

/**
 * hist_callee_parse - parse a line
 * @line: is all zeroes, and gets the result. That points into the text.
 * @error: has the text as its command, and gets the cause of a refusal
 *
 * Return: 0 or -EINVAL.
 */
int hist_callee_parse(struct hist_callee_line *line, struct hist_error *error)
{
	struct parser parser = { error->command, error };
	int err = parse_function(&parser, line);
	u64 slots = HIST_MAX_CALLEE_SLOTS;

	for (int moment = 0; !err && moment < HIST_NR_MOMENTS; moment++)
		err = parse_event(&parser, &line->events[moment], moment);
	if (err)
		return err;
	if (take(&parser, "slots") &&
	    !(take(&parser, "=") && take_number(&parser, 1, HIST_MAX_CALLEE_SLOTS, &slots)))
		return refuse(&parser, "slots= goes from 1 to " HIST_LIMIT(MAX_CALLEE_SLOTS));
	line->slots = slots;
	return *skip_spaces(parser.at) ? refuse(&parser, "The line should end here") : 0;
}
