// SPDX-License-Identifier: GPL-2.0
/* Numbers, cells and keys in words. */
#include <inttypes.h>
#include <math.h>

#include "result/human.h"
#include "util/text.h"
#include "util/util.h"

#define GRAPH_WIDTH 20

static const struct scale {
	unsigned int flag;
	double step;
	const char *units[5];
} scales[] = {
	{ COLUMN_NS, 1000, { "ns", "us", "ms", "s" } },
	{ COLUMN_US, 1000, { "us", "ms", "s" } },
	{ COLUMN_BYTES, 1024, { "B", "KiB", "MiB", "GiB", "TiB" } },
};

char *human_count(uint64_t count)
{
	return must_format("%'" PRIu64, count);
}

/* Three significant digits, in the unit that suits. */
static char *human_scaled(double value, const struct scale *scale)
{
	size_t unit = 0;
	int decimals;

	while (fabs(value) >= 999.5 && unit + 1 < countof(scale->units) && scale->units[unit + 1]) {
		value /= scale->step;
		unit++;
	}
	decimals = unit ? (fabs(value) < 99.95) + (fabs(value) < 9.995) : 0;
	return must_format("%'.*f %s", decimals, value, scale->units[unit]);
}

/* A quantity: scaled if @flags give it a unit, otherwise with its digits grouped. */
char *human_number(struct num n, unsigned int flags)
{
	if (flags & COLUMN_HEX)
		return must_format("0x%" PRIx64, n.bits);
	for (size_t i = 0; i < countof(scales); i++)
		if (flags & scales[i].flag)
			return human_scaled(num_double(n), &scales[i]);
	return must_format("%s%'" PRIu64, n.negative ? "-" : "", n.negative ? -n.bits : n.bits);
}

/* @width characters for @whole, and at least one for any @part above 0. */
char *human_bar(double part, double whole, size_t width)
{
	size_t length = part > 0 && whole > 0 ? fmax(1, round(fmin(part / whole, 1) * width)) : 0;

	return memset(must_zalloc(length + 1, 1), '#', length);
}

static char *human_range(const struct cell *range, unsigned int flags)
{
	char *low = human_number(range->num, flags), *high = human_number(range->high, flags);
	char *text = must_format("%s .. %s", low, high);

	free(low);
	free(high);
	return text;
}

static char *human_stack(const char *frames, const char *between)
{
	char *copy = must_copy(frames), *rest = copy, *text;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	while (rest) {
		char *frame = text_escaped(strsep(&rest, "\n"));

		fprintf(out, "%s%s", frame, rest ? between : "");
		free(frame);
	}
	fclose(out);
	free(copy);
	return text;
}

static char *human_value(struct num n, const struct column *column)
{
	char *text, *with_sign;

	if (column->stat == STAT_PERCENT)
		return must_format("%.2f%%", num_double(n) / 100);
	if (column->stat == STAT_GRAPH)
		return human_bar(num_double(n), GRAPH_WIDTH, GRAPH_WIDTH);
	text = human_number(n, column->flags);
	if (!(column->flags & COLUMN_CHANGE) || n.negative || !n.bits)
		return text;
	with_sign = must_format("+%s", text);
	free(text);
	return with_sign;
}

/* Keys name things, so they are exact, and a PID gets no separators. */
static char *human_name(const struct cell *cell, const struct column *column)
{
	char digits[NUM_TEXT_SIZE], *label, *text;

	if (!cell->text && column->flags & (COLUMN_HEX | COLUMN_SYM | COLUMN_OFFSET))
		return human_number(cell->num, COLUMN_HEX);
	num_text(cell->num, digits);
	if (!cell->text)
		return must_copy(digits);
	label = text_escaped(cell->text);
	if (!(column->flags & COLUMN_TASK))
		return label;
	text = must_format("%s [%s]", label, digits);
	free(label);
	return text;
}

/* A cell of @column, escaped. */
char *human_cell(const struct cell *cell, const struct column *column, const char *between_frames)
{
	switch (cell->type) {
	case CELL_NUMBER:
		return column->field ? human_value(cell->num, column) : human_name(cell, column);
	case CELL_RANGE:
		return human_range(cell, column->flags);
	case CELL_STRING:
		return text_escaped(cell->text);
	case CELL_STACK:
		return human_stack(cell->text, between_frames);
	case CELL_OTHER:
		return must_copy(TEXT_OTHER);
	default:
		return must_copy("-");
	}
}

static void put_pair(FILE *out, const char *before, const struct column *column,
		     const struct cell *cell)
{
	char *name = text_escaped(column->name), *text = human_cell(cell, column, " < ");

	fprintf(out, "%s%s %s", before, name, text);
	free(name);
	free(text);
}

/* "pid 412, comm cyclictest" */
char *human_key(const struct result *result, const struct cell *key)
{
	char *text;
	size_t size;
	FILE *out;

	if (result->nr_keys && key->type == CELL_OTHER)
		return must_copy(TEXT_OTHER);
	out = must(open_memstream(&text, &size));
	for (size_t i = 0; i < result->nr_keys; i++)
		put_pair(out, i ? ", " : "", &result->keys[i], &key[i]);
	fclose(out);
	return text;
}

static void put_saved(FILE *out, const char *opening, const struct tracked *tracked)
{
	for (size_t i = 0; i < tracked->nr_saved; i++) {
		struct column column = { .name = tracked->saved[i].name };

		put_pair(out, i ? ", " : opening, &column, &tracked->saved[i].cell);
	}
}

/* "max 30 (prev_comm hog, prev_pid 77)"; of a latency, only what is in the brackets. */
char *human_tracked(const struct result *result, const struct tracked *tracked)
{
	bool bare = result->kind == RESULT_LATENCY;
	char *text, *value = human_number(tracked->value, 0);
	const char *opening = bare ? "" : " (";
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	if (!bare)
		fprintf(out, "%s %s", tracked->onchange ? "changed" : "max", value);
	put_saved(out, opening, tracked);
	if (!bare && tracked->nr_saved)
		fputc(')', out);
	fclose(out);
	free(value);
	return text;
}

/* "2.50 s so far for pid 412, syscall openat" */
char *human_open(const struct tracked *open)
{
	char *text, *age = human_number(open->value, COLUMN_NS);
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	fprintf(out, "%s so far", age);
	put_saved(out, " for ", open);
	fclose(out);
	free(age);
	return text;
}

/* "3 dropped, 1 evicted", or NULL if nothing was lost. */
char *human_losses(const struct result *result)
{
	char *text;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	for (int i = 0; i < NR_LOSSES; i++)
		if (result->lost[i])
			fprintf(out, "%s%'" PRIu64 " %s", ftell(out) ? ", " : "", result->lost[i],
				loss_names[i]);
	fclose(out);
	if (size)
		return text;
	free(text);
	return NULL;
}

/* For a result that shows no loss: "none", or else which causes were counted and which not. */
char *human_no_losses(const struct result *result)
{
	const char *before = "; not counted: ";
	char *text;
	size_t size;
	FILE *out;

	if (result->lost_complete)
		return must_copy("none");
	out = must(open_memstream(&text, &size));
	for (int i = 0; i < NR_LOSSES; i++)
		if (result->lost_known & 1U << i)
			fprintf(out, "%s0 %s", ftell(out) ? ", " : "", loss_names[i]);
	for (int i = 0; i < NR_LOSSES; i++) {
		if (result->lost_known & 1U << i ||
		    (i == LOST_NEGATIVE && result->kind != RESULT_LATENCY))
			continue;
		fprintf(out, "%s%s", before, loss_names[i]);
		before = ", ";
	}
	if (*before == ';')
		fputs("; other causes were not counted", out);
	fclose(out);
	return text;
}

/* A number without its label, "LOW..HIGH", a string, or frames with ';' between them. */
char *plain_cell(const struct cell *cell, const struct column *column)
{
	char low[NUM_TEXT_SIZE], high[NUM_TEXT_SIZE], *text;

	if (cell->type == CELL_NUMBER && column->stat == STAT_PERCENT)
		return must_format("%" PRIu64 ".%02" PRIu64, cell->num.bits / 100,
				   cell->num.bits % 100);
	if (cell->type == CELL_NUMBER)
		return must_copy(num_text(cell->num, low));
	if (cell->type == CELL_RANGE)
		return must_format("%s..%s", num_text(cell->num, low), num_text(cell->high, high));
	text = must_copy(cell->text ?: "");
	for (char *c = text; cell->type == CELL_STACK && *c; c++)
		if (*c == '\n')
			*c = ';';
	return text;
}

/* The same for a key that names something, so a number gives way to its label or is in hex. */
char *plain_name(const struct cell *cell, const struct column *column)
{
	if (cell->type == CELL_NUMBER && cell->text)
		return must_copy(cell->text);
	if (cell->type == CELL_NUMBER && column->flags & COLUMN_HEX)
		return human_number(cell->num, COLUMN_HEX);
	return plain_cell(cell, column);
}

/* The label of a number in column NAME is called NAME.SUFFIX, as in hist_json. */
const char *label_suffix(const struct column *column)
{
	if (column->flags & COLUMN_TASK)
		return "execname";
	if (column->flags & COLUMN_SYM)
		return "sym";
	if (column->flags & COLUMN_OFFSET)
		return "sym-offset";
	return column->flags & COLUMN_SYSCALL ? "syscall" : "label";
}
