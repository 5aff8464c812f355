// SPDX-License-Identifier: GPL-2.0
/*
 * One row of a hist file.
 *
 * The kernel quotes nothing, so a string may hold what looks like the start of
 * the next field. Its padding tells them apart: strings are padded on the
 * right to a fixed width, numbers on the left. Where an editor has squeezed the
 * padding out, the first thing that looks like the next field is taken for it.
 */
#include <ctype.h>

#include "read/parse.h"
#include "util/error.h"
#include "util/text.h"
#include "util/util.h"

/* From the colon to the end of the padding. */
#define KEY_STRING_WIDTH	51
#define KEY_TASK_WIDTH		29
#define SAVED_STRING_WIDTH	33

static bool whole_number(const char *text, int base, struct num *n)
{
	const char *end = num_parse(skip_blanks(text), base, n);

	return end && !*skip_blanks(end);
}

static int read_plain(char *text, struct cell *cell)
{
	char *start = skip_blanks(text), digits[NUM_TEXT_SIZE];
	bool padded = strchr(start, '\t') || strlen(text) >= SAVED_STRING_WIDTH;
	size_t width;
	struct num n;

	trim_end(text);
	width = strlen(text);
	if (!width || padded) {
		*cell = cell_string(text + (*text == ' '));
		return 0;
	}
	if (whole_number(start, 10, &n) && !strcmp(num_text(n, digits), start)) {
		*cell = cell_number(n);
		return 0;
	}
	if (start - text > 1 && width <= NUMBER_WIDTH + 1)
		return fail("'%s' is not a number", start);
	*cell = cell_string(start);
	return 0;
}

static int read_hex(char *text, struct cell *cell)
{
	*cell = cell_number(num_uint(0));
	return whole_number(text, 16, &cell->num) ? 0 : fail("a .hex key is not hexadecimal");
}

/* "[ADDRESS] SYMBOL" */
static int read_symbol(char *text, struct cell *cell)
{
	const char *rest = skip_prefix(skip_blanks(text), "[");
	struct num address;

	trim_end(text);
	rest = rest ? num_parse(rest, 16, &address) : NULL;
	if (!rest || *rest != ']')
		return fail("expected [ADDRESS] SYMBOL");
	*cell = cell_labelled(address, skip_blanks(rest + 1));
	return 0;
}

/* "NAME [NUMBER]" */
static int read_labelled(char *text, struct cell *cell)
{
	char *bracket = strrchr(text, '[');
	struct num n;
	const char *rest = bracket ? num_parse(skip_blanks(bracket + 1), 10, &n) : NULL;

	if (!rest || *rest != ']' || *skip_blanks(rest + 1))
		return fail("expected NAME [NUMBER]");
	*bracket = '\0';
	trim_end(text);
	*cell = cell_labelled(n, text + (*text == ' '));
	return 0;
}

static int read_log2(char *text, struct cell *cell)
{
	const char *rest = skip_prefix(skip_blanks(text), "~");
	struct num n;

	rest = rest ? skip_prefix(skip_blanks(rest), "2^") : NULL;
	if (!rest || !whole_number(rest, 10, &n) || n.bits > 64)
		return fail("expected ~ 2^N, with N up to 64");
	*cell = cell_log2(n.bits);
	return 0;
}

static int read_range(char *text, struct cell *cell)
{
	const char *rest = skip_prefix(skip_blanks(text), "~");
	struct num low, high;

	rest = rest ? num_parse(skip_blanks(rest), 10, &low) : NULL;
	if (!rest || *rest != '-' || !whole_number(rest + 1, 10, &high) ||
	    num_compare(low, high) > 0)
		return fail("expected ~ LOW-HIGH");
	*cell = cell_range(low, high);
	return 0;
}

static int read_stack(char *text, struct cell *cell)
{
	char *frames = text, *end = text;

	do {
		char *frame = skip_blanks(strsep(&text, "\n"));
		size_t length;

		trim_end(frame);
		length = strlen(frame);
		if (length && end != frames)
			*end++ = '\n';
		end = (char *)memmove(end, frame, length) + length;
	} while (text);
	*end = '\0';
	*cell = cell_stack(frames);
	return 0;
}

static const struct {
	int (*read)(char *text, struct cell *cell);
	size_t width;
} forms[] = {
	[KEY_PLAIN]	= { read_plain, KEY_STRING_WIDTH },
	[KEY_HEX]	= { read_hex },
	[KEY_SYMBOL]	= { read_symbol },
	[KEY_LABELLED]	= { read_labelled, KEY_TASK_WIDTH },
	[KEY_LOG2]	= { read_log2 },
	[KEY_RANGE]	= { read_range },
	[KEY_STACK]	= { read_stack },
};

/* As skip_prefix(), but the kernel does not print the "#2" of a repeated name. */
static char *skip_name(const char *text, const char *name)
{
	size_t length = strcspn(name, "#");

	if (strncmp(text, name, length))
		return NULL;
	return skip_prefix(text + length, name + length + strspn(name + length, "#0123456789"));
}

/* Returns what follows "NAME:" at the start of @text, or NULL. A stack field has no colon. */
static char *after_name(const char *text, const char *name)
{
	text = skip_name(skip_blanks(text), name);
	return text ? skip_prefix(text, ":") ?: skip_prefix(text, ".stacktrace") : NULL;
}

/* The same for a key, whose name may have a modifier that the kernel does not print. */
static char *after_key(const char *text, const char *name)
{
	autofree char *field = strchr(name, '.') ? must(strndup(name, strcspn(name, "."))) : NULL;

	return after_name(text, name) ?: field ? after_name(text, field) : NULL;
}

/* The @separator in front of the field @name, where the present field is padded to @width. */
static char *find_field(char *text, size_t width, char separator, const char *name)
{
	if (width && strnlen(text, width + 1) > width && text[width] == separator &&
	    after_key(text + width + 1, name))
		return text + width;
	for (; (text = strchr(text, separator)); text = skip_blanks(text + 1))
		if (after_key(text + 1, name))
			return text;
	return NULL;
}

/* The trigger says common_cpu where a row says cpu, or names a variable for its field. */
static void learn_name(struct result *result, size_t key, const char *text)
{
	const char *start = skip_blanks(text);
	size_t length = strcspn(start, ":," BLANKS);
	autofree char *name = must(strndup(start, length));

	if (length && start[length] == ':')
		result_rename_key(result, key, name);
}

/* Reads what stands between a key's braces into cells that borrow @text. */
int hist_read_key(struct result *result, const struct layout *layout, char *text,
		  struct cell *key)
{
	if (!result->nr_rows && !after_name(text, result->keys[0].name))
		learn_name(result, 0, text);
	for (size_t i = 0; i < result->nr_keys; i++) {
		char *value = after_key(text, result->keys[i].name);
		size_t width = forms[layout->forms[i]].width;

		if (!value)
			return fail("expected the key '%s'", result->keys[i].name);
		if (i + 1 < result->nr_keys) {
			const struct column *next = &result->keys[i + 1];

			if (!result->nr_rows && strchr(value, ',') &&
			    !find_field(value, width, ',', next->name))
				learn_name(result, i + 1, strchr(value, ',') + 1);
			text = find_field(value, width, ',', next->name);
			if (!text)
				return fail("expected the key '%s'", next->name);
			*text++ = '\0';
		}
		if (forms[layout->forms[i]].read(value, &key[i]))
			return -1;
	}
	return 0;
}

/* "12.34", as hundredths */
static const char *read_percent(const char *text, struct num *n)
{
	text = *text == '-' ? NULL : num_parse(text, 10, n);
	if (!text || n->bits >= RESULT_MAX_PERCENT || *text != '.' ||
	    !isdigit((unsigned char)text[1]) || !isdigit((unsigned char)text[2]))
		return NULL;
	*n = num_uint(n->bits * 100 + (text[1] - '0') * 10 + text[2] - '0');
	return text + 3;
}

/* Returns what follows the value, or NULL. */
static const char *read_value(const struct column *column, const char *text, struct cell *cell)
{
	bool shares = column->stat == STAT_PERCENT || column->stat == STAT_GRAPH;
	const char *start = skip_blanks(text);

	text = after_name(start, shares ? column->field : column->name);
	if (column->stat == STAT_PERCENT) {
		text = skip_name(start, column->field);
		text = text ? skip_prefix(skip_blanks(text), "(%):") : NULL;
	}
	if (!text)
		return NULL;
	text = skip_blanks(text);
	*cell = (struct cell){};
	if (shares && skip_prefix(text, "[ERROR]"))
		return skip_prefix(text, "[ERROR]");
	*cell = cell_number(num_uint(strspn(text, "#")));
	if (column->stat == STAT_GRAPH)
		return text + cell->num.bits;
	if (column->stat == STAT_PERCENT)
		return read_percent(text, &cell->num);
	return num_parse(text, column->flags & COLUMN_HEX ? 16 : 10, &cell->num);
}

static int read_values(const struct result *result, struct row *row, const char *text)
{
	static const struct column hitcount = { .name = "hitcount" };
	struct cell count = {};

	if (!result->no_counts)
		text = read_value(&hitcount, text, &count);
	if (!text || count.num.negative)
		return fail("expected 'hitcount:' and a count after the key");
	row->count = count.num.bits;
	for (size_t i = 0; i < result->nr_values; i++) {
		text = read_value(&result->values[i], text, &row->values[i]);
		if (!text)
			return fail("expected the value '%s'", result->values[i].name);
	}
	/* Other lines may follow, such as a prompt, but not the rest of a wrapped number. */
	if (text[strspn(text, " \t\r")] == '\n' && !isdigit((unsigned char)*skip_blanks(text)))
		return 0;
	text = skip_blanks(text);
	return *text ? fail("unexpected '%.40s' after the row", text) : 0;
}

/* The brace that ends a row's key, which is the last one before a value; or NULL. */
char *hist_row_brace(char *text)
{
	char *brace = strrchr(text, '}');

	for (char *at = brace; at; at = memrchr(text, '}', at - text)) {
		const char *name = skip_blanks(at + 1);
		size_t length = strcspn(name, ":}" BLANKS);

		if (length && (name[length] == ':' || skip_prefix(name + length, " (%):")))
			return at;
	}
	return brace;
}

static bool is_other(const char *key)
{
	key = skip_prefix(skip_blanks(key), TEXT_OTHER);
	return key && !*skip_blanks(key);
}

/* Adds the row whose text, after the opening brace, is @text. A failure adds none. */
int hist_read_row(struct result *result, const struct layout *layout, char *text)
{
	struct cell key[RESULT_MAX_KEYS];
	char *brace = hist_row_brace(text);

	if (!brace)
		return fail("the row is cut off: it has no '}'");
	*brace = '\0';
	if (is_other(text))
		memcpy(key, other_key, sizeof(key));
	else if (hist_read_key(result, layout, text, key))
		return -1;
	if (!read_values(result, result_append(result, key), brace + 1))
		return 0;
	row_free(result, result->rows[--result->nr_rows]);
	return -1;
}

/* Cuts off the lines below the last saved field, where it is clear that they are no part of it. */
static void end_saved(char *value)
{
	size_t length = strcspn(value, "\r\n");

	if ((length == NUMBER_WIDTH && isdigit((unsigned char)value[length - 1]) &&
	     value[1] == ' ') || (length == SAVED_STRING_WIDTH && value[length - 1] == ' '))
		value[length] = '\0';
}

static int read_saved(struct tracked *tracked, const struct layout *layout, char *text)
{
	for (size_t i = 0; i < layout->nr_saved; i++) {
		char *value = after_name(text, layout->saved[i]);
		struct cell cell;

		if (!value)
			return fail("expected the saved field '%s'", layout->saved[i]);
		if (i + 1 < layout->nr_saved) {
			text = find_field(value, SAVED_STRING_WIDTH, ' ', layout->saved[i + 1]);
			if (!text)
				return fail("expected the saved field '%s'", layout->saved[i + 1]);
			*text++ = '\0';
		} else {
			end_saved(value);
		}
		if (read_plain(value, &cell))
			return -1;
		tracked_save(tracked, layout->saved[i], cell);
	}
	return 0;
}

/* Reads what follows "max:" or "changed:" under a row. */
int hist_read_tracked(struct row *row, const struct layout *layout, char *text, bool onchange)
{
	const char *variable = "";
	struct tracked *tracked;
	size_t place = 0;
	struct num value;

	for (tracked = row->tracked; tracked; tracked = tracked->next)
		place++;
	if (place >= layout->nr_handlers)
		return fail("the trigger has no onmax() or onchange() for this line");
	for (size_t i = layout->nr_handlers; i-- > place;)
		if (layout->handlers[i].onchange == onchange)
			variable = layout->handlers[i].variable;
	text = (char *)num_parse(skip_blanks(text), 10, &value);
	if (!text || (*skip_blanks(text) && !layout->nr_saved))
		return fail("expected the tracked value");
	tracked = row_track(row, variable, value);
	tracked->onchange = onchange;
	return *skip_blanks(text) ? read_saved(tracked, layout, text) : 0;
}

/* Without its padding a task called 123 reads as a number; the rest of its column knows better. */
void hist_settle_types(struct result *result)
{
	char digits[NUM_TEXT_SIZE];

	for (size_t k = 0; k < result->nr_keys; k++) {
		bool strings = false;

		for (size_t i = 0; !strings && i < result->nr_rows; i++)
			strings = result->rows[i]->keys[k].type == CELL_STRING;
		for (size_t i = 0; strings && i < result->nr_rows; i++) {
			struct cell *cell = &result->rows[i]->keys[k];

			if (cell->type == CELL_NUMBER)
				cell_set(cell, cell_string(num_text(cell->num, digits)));
		}
	}
}
