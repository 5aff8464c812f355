// SPDX-License-Identifier: GPL-2.0
/*
 * Rows that were pasted without the line of their trigger. The first of them shows the
 * names and the forms of the fields, and from these a trigger is made up for layout_read().
 * Only .hex cannot be seen in a row.
 */
#include <ctype.h>

#include "read/parse.h"
#include "util/util.h"

#define NAME_CHARACTERS	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$(,)"
#define STACK_ENDING	".stacktrace"
#define MAX_NAME	128

/* The length of the name if @text starts with "NAME:" or "NAME.stacktrace", and else 0. */
static int name_length(const char *text)
{
	size_t length = 0, ending = strlen(STACK_ENDING);

	if (!isalpha((unsigned char)*text) && *text != '_' && *text != '$')
		return 0;
	while (length < MAX_NAME && text[length] && strchr(NAME_CHARACTERS, text[length]))
		length++;
	if (text[length] == ':' || skip_prefix(text + length, " (%):"))
		return length;
	return length > ending && skip_prefix(text + length - ending, STACK_ENDING) ? length : 0;
}

/* The name of the next field, which follows a @separator; or the end of @text. */
static const char *next_field(const char *text, char separator)
{
	while (*(text = strchrnul(text, separator))) {
		text = skip_blanks(text + 1);
		if (name_length(text))
			break;
	}
	return text;
}

/* @name starts a key, which reaches from @colon to @end. */
static const char *guess_modifier(const char *name, const char *colon, const char *end)
{
	autofree char *copy = must(strndup(colon, end - colon));
	const char *value = skip_blanks(copy + !!*copy), *bracket = strrchr(value, '['), *rest;
	struct num n;

	if (*colon != ':' || memmem(name, colon - name, "stacktrace", strlen("stacktrace")) ||
	    skip_prefix(name, "common_user_stack:"))
		return "";
	if (*value == '~')
		return strstr(value, "2^") ? ".log2" : ".buckets";
	rest = *value == '[' ? num_parse(value + 1, 16, &n) : NULL;
	if (rest && *rest == ']')
		return strstr(value, "+0x") ? ".sym-offset" : ".sym";
	rest = bracket ? num_parse(skip_blanks(bracket + 1), 10, &n) : NULL;
	if (!rest || *rest != ']')
		return "";
	if (skip_prefix(name, "common_pid:"))
		return ".execname";
	return skip_prefix(value, "sys_") || strstr(value, "_syscall") ? ".syscall" : "";
}

static void put_keys(FILE *out, const char *text)
{
	for (const char *before = "hist:keys=", *next; *text; text = next, before = ",") {
		int length = name_length(text);

		next = next_field(text + length, ',');
		fprintf(out, "%s%.*s%s", before, length, text,
			guess_modifier(text, text + length, next));
	}
}

static void put_values(FILE *out, const char *text)
{
	if (!skip_prefix(text, "hitcount:"))
		fputs(":nohitcount", out);
	for (const char *before = ":vals="; name_length(text); before = ",") {
		int length = name_length(text);
		const char *colon = strchrnul(text, ':'), *value = skip_blanks(colon + !!*colon);

		fprintf(out, "%s%.*s%s", before, length, text,
			text[length] != ':' ? ".percent" : *value == '#' ? ".graph" : "");
		text = value + strcspn(value, BLANKS);
		text += strspn(text, " \t");
	}
}

/* @row is what follows an opening brace. Returns NULL if that is no row of a histogram. */
char *hist_guess_trigger(char *row)
{
	const char *brace = hist_row_brace(row), *start = skip_blanks(row);
	autofree char *key = NULL;
	char *trigger;
	size_t size;
	FILE *out;

	if (!brace || !name_length(start) || !name_length(skip_blanks(brace + 1)))
		return NULL;
	key = must(strndup(start, brace - start));
	out = must(open_memstream(&trigger, &size));
	put_keys(out, key);
	put_values(out, skip_blanks(brace + 1));
	fclose(out);
	return trigger;
}

/* @trigger with a handler that prints @tracked, which is what follows "max:" or "changed:". */
char *hist_guess_handler(const char *trigger, const char *tracked, bool onchange)
{
	const char *name = next_field(skip_blanks(tracked), ' ');
	const char *before = ".save(";
	char *longer;
	size_t size;
	FILE *out = must(open_memstream(&longer, &size));

	fprintf(out, "%s:%s($)", trigger, onchange ? "onchange" : "onmax");
	for (; *name; name = next_field(name, ' '), before = ",")
		fprintf(out, "%s%.*s", before, name_length(name), name);
	fclose(out);
	return longer;
}
