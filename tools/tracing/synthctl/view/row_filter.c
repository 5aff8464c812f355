// SPDX-License-Identifier: GPL-2.0
/*
 * any  := all { "||" all }
 * all  := term { "&&" term }
 * term := "!" term | "(" any ")" | COLUMN OPERATOR CONSTANT
 */
#include <fnmatch.h>
#include <math.h>

#include "result/column_ref.h"
#include "util/error.h"
#include "util/quantity.h"
#include "util/util.h"
#include "view/row_filter.h"

/* Bounds the recursion, here and in filter_matches(). */
#define MAX_TERMS 256

enum op { OP_EQ, OP_NE, OP_LE, OP_GE, OP_LT, OP_GT, OP_GLOB, OP_BITS, OP_NOT, OP_AND, OP_OR };

static const char *const comparisons[] = { "==", "!=", "<=", ">=", "<", ">", "~", "&" };

static const struct {
	const char *name;
	double bytes;
} size_units[] = {
	{ "B", 1 }, { "KiB", 0x1p10 }, { "MiB", 0x1p20 }, { "GiB", 0x1p30 }, { "TiB", 0x1p40 },
};

struct filter {
	enum op op;
	struct filter *left;
	struct filter *right;
	struct column_ref ref;
	char *text;		/* the constant as written */
	bool numeric;
	struct num number;
	bool and_a_part;	/* the constant lies between number and number + 1 */
};

struct parser {
	const struct result *result;
	const char *at;
	unsigned int terms;
};

void filter_free(struct filter *filter)
{
	if (!filter)
		return;
	filter_free(filter->left);
	filter_free(filter->right);
	free(filter->text);
	free(filter);
}

static bool take(struct parser *parser, const char *token)
{
	const char *rest = skip_prefix(skip_blanks(parser->at), token);

	parser->at = rest ?: skip_blanks(parser->at);
	return rest;
}

static int lacks(const struct parser *parser, const char *what)
{
	if (!*parser->at)
		return fail("expected %s at the end", what);
	return fail("expected %s at '%.40s'", what, parser->at);
}

static char *take_word(struct parser *parser)
{
	const char *start = skip_blanks(parser->at);
	size_t length = strcspn(start, "=!<>~&|()\"'" BLANKS);

	parser->at = start + length;
	return must(strndup(start, length));
}

/* A time may be negative, as a change is, and may be finer than its column's unit. */
static bool read_time(struct filter *test, const char *text, int64_t ns_per_unit)
{
	bool negative = *text == '-';
	uint64_t length;
	int64_t ns;

	if (time_parse(text + negative, NULL, &length))
		return false;
	ns = negative ? -length : length;
	test->and_a_part = ns % ns_per_unit;
	test->number = num_int(ns / ns_per_unit - (negative && test->and_a_part));
	return true;
}

/* Returns how much one @unit is in the numbers of @column, or 0 if it does not suit them. */
static double unit_size(const struct column *column, const char *unit)
{
	if (column->stat == STAT_PERCENT && (!*unit || !strcmp(unit, "%")))
		return 100;
	for (size_t i = 0; i < countof(size_units); i++)
		if (column->flags & COLUMN_BYTES && !strcmp(unit, size_units[i].name))
			return size_units[i].bytes;
	return 0;
}

/* Reads an integer, or a decimal fraction with a unit that suits the column. */
static bool read_number(struct filter *test, const char *text, const struct column *column)
{
	long double value;
	const char *end = num_parse(text, strchr(text, 'x') ? 16 : 10, &test->number);
	bool negative = *text == '-';

	if (end && !*end && column->stat != STAT_PERCENT)
		return true;
	if (column->flags & (COLUMN_NS | COLUMN_US) && column->stat != STAT_PERCENT)
		return read_time(test, text, column->flags & COLUMN_US ? 1000 : 1);
	end = decimal_parse(text + negative, &value);
	if (!end || !unit_size(column, end))
		return false;
	value *= unit_size(column, end);
	if (value >= 0x1p63)
		return false;
	test->number = num_int(llroundl(negative ? -value : value));
	return true;
}

static bool has_unit(const struct column *column)
{
	return column->flags & (COLUMN_NS | COLUMN_US | COLUMN_BYTES) ||
	       column->stat == STAT_PERCENT;
}

/* Tables print a blank between a number and its unit, so a filter may have one too. */
static char *take_constant(struct parser *parser)
{
	long double value;
	char *word = take_word(parser), *unit, *both;
	const char *end = decimal_parse(word + (*word == '-'), &value);

	if (!end || *end)
		return word;
	unit = take_word(parser);
	both = must_format("%s%s%s", word, *unit ? " " : "", unit);
	free(word);
	free(unit);
	return both;
}

static int read_constant(struct parser *parser, struct filter *test)
{
	const struct column *column = ref_column(test->ref, parser->result);

	if (take(parser, "\"") || take(parser, "'")) {
		const char *end = strchr(parser->at, parser->at[-1]);

		if (!end)
			return fail("a quote is not closed");
		test->text = must(strndup(parser->at, end - parser->at));
		parser->at = end + 1;
	} else {
		test->text = has_unit(column) ? take_constant(parser) : take_word(parser);
		if (!*test->text)
			return lacks(parser, "a number or a string");
	}
	test->numeric = read_number(test, test->text, column);
	if (test->numeric || test->op == OP_GLOB ||
	    (test->ref.kind == REF_KEY && test->op <= OP_NE && !has_unit(column)))
		return 0;
	return fail("'%s' is not a number that suits %s", test->text, column->name);
}

static int read_test(struct parser *parser, struct filter *test)
{
	autofree char *name = take_word(parser);

	if (!*name)
		return lacks(parser, "a column");
	if (ref_find(&test->ref, parser->result, name))
		return -1;
	for (test->op = OP_EQ; test->op < countof(comparisons); test->op++)
		if (take(parser, comparisons[test->op]))
			return read_constant(parser, test);
	return lacks(parser, "==, !=, <, <=, >, >=, ~ or &");
}

/* These three leave what they have built in *@tree, also after a failure. */
static int read_list(struct parser *parser, struct filter **tree, enum op op);

static int read_term(struct parser *parser, struct filter **tree)
{
	if (++parser->terms > MAX_TERMS)
		return fail("more than %d terms", MAX_TERMS);
	if (take(parser, "(")) {
		if (read_list(parser, tree, OP_OR))
			return -1;
		return take(parser, ")") ? 0 : lacks(parser, "')'");
	}
	*tree = must_zalloc(1, sizeof(**tree));
	if (!take(parser, "!"))
		return read_test(parser, *tree);
	(*tree)->op = OP_NOT;
	return read_term(parser, &(*tree)->left);
}

static int read_list(struct parser *parser, struct filter **tree, enum op op)
{
	struct filter *both;

	if (op == OP_OR ? read_list(parser, tree, OP_AND) : read_term(parser, tree))
		return -1;
	if (!take(parser, op == OP_OR ? "||" : "&&"))
		return 0;
	both = must_zalloc(1, sizeof(*both));
	*both = (struct filter){ .op = op, .left = *tree };
	*tree = both;
	return read_list(parser, &both->right, op);
}

/* A filter for the rows of @result, or NULL if @text is wrong. */
struct filter *filter_new(const struct result *result, const char *text)
{
	struct parser parser = { .result = result, .at = text };
	struct filter *filter = NULL;

	if (!read_list(&parser, &filter, OP_OR) && (!*parser.at || !lacks(&parser, "&& or ||")))
		return filter;
	filter_free(filter);
	return NULL;
}

static int compare_with_constant(struct num n, const struct filter *test)
{
	return num_compare(n, test->number) ?: -test->and_a_part;
}

/* A range equals each number in it, and is less or greater only as a whole. */
static bool number_matches(const struct filter *test, const struct cell *cell)
{
	int low = compare_with_constant(cell->num, test);
	int high = cell->type == CELL_RANGE ? compare_with_constant(cell->high, test) : low;

	switch (test->op) {
	case OP_LT:
		return high < 0;
	case OP_LE:
		return high <= 0;
	case OP_GT:
		return low > 0;
	case OP_GE:
		return low >= 0;
	case OP_BITS:
		return cell->num.bits & test->number.bits;
	default:
		return (low <= 0 && high >= 0) == (test->op == OP_EQ);
	}
}

static bool text_matches(const struct filter *test, const char *text)
{
	return test->op == OP_GLOB ? !fnmatch(test->text, text, 0) : !strcmp(test->text, text);
}

static bool frame_matches(const struct filter *test, const char *frames)
{
	autofree char *copy = must_copy(frames);

	for (char *rest = copy; rest;) {
		char *frame = strsep(&rest, "\n");

		if (text_matches(test, frame) || text_matches(test, strsep(&frame, "+")))
			return true;
	}
	return false;
}

static bool cell_matches(const struct filter *test, struct cell cell)
{
	char digits[NUM_TEXT_SIZE];

	if (cell.type == CELL_NONE || cell.type == CELL_OTHER)
		return false;
	if (cell.type <= CELL_RANGE && test->numeric && test->op != OP_GLOB)
		return number_matches(test, &cell);
	if (test->op > OP_NE && test->op != OP_GLOB)
		return false;
	if (cell.type == CELL_STACK)
		return frame_matches(test, cell.text) != (test->op == OP_NE);
	return text_matches(test, cell.text ?: num_text(cell.num, digits)) != (test->op == OP_NE);
}

bool filter_matches(const struct filter *filter, const struct result *result,
		    const struct row *row)
{
	switch (filter->op) {
	case OP_NOT:
		return !filter_matches(filter->left, result, row);
	case OP_AND:
		return filter_matches(filter->left, result, row) &&
		       filter_matches(filter->right, result, row);
	case OP_OR:
		return filter_matches(filter->left, result, row) ||
		       filter_matches(filter->right, result, row);
	default:
		return cell_matches(filter, ref_cell(filter->ref, result, row));
	}
}
