/* SPDX-License-Identifier: GPL-2.0 */
/* What the readers of hist text and of JSON share. */
#ifndef READ_PARSE_H
#define READ_PARSE_H

#include "result/document.h"

/* Per row. The kernel allows 8 actions in a trigger. */
#define MAX_HANDLERS 16

/* How the kernel prints a key. */
enum key_form {
	KEY_PLAIN,	/* a number or a string: the trigger does not say */
	KEY_HEX,
	KEY_SYMBOL,
	KEY_LABELLED,
	KEY_LOG2,
	KEY_RANGE,
	KEY_STACK,
};

/**
 * struct layout - what a trigger says about its rows, besides their columns
 * @forms: of each key
 * @handlers: the onmax() and onchange() actions that print under a row, without values
 * @nr_handlers: how many
 * @saved: the names in its save()
 * @nr_saved: how many
 * @storage: the memory of all these names
 */
struct layout {
	enum key_form forms[RESULT_MAX_KEYS];
	struct tracked handlers[MAX_HANDLERS];
	size_t nr_handlers;
	const char *saved[RESULT_MAX_VALUES];
	size_t nr_saved;
	char *storage;
};

/* hist_trigger.c */
int layout_read(struct layout *layout, struct result *result);

/* hist_row.c: these cut up @text */
int hist_read_key(struct result *result, const struct layout *layout, char *text,
		  struct cell *key);
int hist_read_row(struct result *result, const struct layout *layout, char *text);
int hist_read_tracked(struct row *row, const struct layout *layout, char *text, bool onchange);
void hist_settle_types(struct result *result);

/* hist_text.c and json_read.c: @text ends with its only NUL */
int hist_text_parse(struct document *doc, char *text);
int json_parse(struct document *doc, const char *text, const char *start);

/* json_row.c and json_columns.c */
struct json_object;

bool json_is_companion(struct json_object *object, const char *name);
int json_get_count(struct json_object *object, const char *name, uint64_t *count);
int json_get_text(struct json_object *object, const char *name, char **text);
int json_read_columns(struct result *result, struct json_object *head, struct json_object *row);
int json_read_row(struct result *result, struct json_object *object);
int json_read_other(struct result *result, struct json_object *object);
int json_read_open(struct result *result, struct json_object *object);
int json_read_snapshot(struct result *result, struct json_object *object);

static inline size_t line_number(const char *text, const char *at)
{
	size_t line = 1;

	for (; text < at; text++)
		line += *text == '\n';
	return line;
}

#endif /* READ_PARSE_H */
