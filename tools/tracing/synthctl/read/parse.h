/* SPDX-License-Identifier: GPL-2.0 */
/* What the files that read hist text and JSON share. Other folders use read.h. */
#ifndef READ_PARSE_H
#define READ_PARSE_H

#include "result/document.h"

/* The most handlers that one row can have. The kernel allows 8 actions in a trigger. */
#define MAX_HANDLERS 16

/* The kernel pads a number on the left, so that this many bytes follow the colon. */
#define NUMBER_WIDTH 11

/* How the kernel prints a key. */
enum key_form {
	KEY_PLAIN,	/* The trigger does not say whether it is a number or a string. */
	KEY_HEX,
	KEY_SYMBOL,
	KEY_LABELLED,
	KEY_LOG2,
	KEY_RANGE,
	KEY_STACK,
};

/**
 * struct layout - what the text of a trigger tells about how its rows are printed
 * @forms: the form of each key
 * @handlers: the onmax() and onchange() handlers that print a line under each row. Only
 *	their names are filled in, not their values.
 * @nr_handlers: the number of @handlers
 * @saved: the names of the fields in the trigger's save() action
 * @nr_saved: the number of @saved
 * @storage: the memory that all these names point into
 */
struct layout {
	enum key_form forms[RESULT_MAX_KEYS];
	struct tracked handlers[MAX_HANDLERS];
	size_t nr_handlers;
	const char *saved[RESULT_MAX_VALUES];
	size_t nr_saved;
	char *storage;
};

/* hist_trigger.c reads the trigger of @result, adds its columns and fills in @layout. */
int layout_read(struct layout *layout, struct result *result);

/* hist_row.c reads the parts of a row. These functions modify @text as they go. */
int hist_read_key(struct result *result, const struct layout *layout, char *text,
		  struct cell *key);
char *hist_row_brace(char *text);
int hist_read_row(struct result *result, const struct layout *layout, char *text);
int hist_read_tracked(struct row *row, const struct layout *layout, char *text, bool onchange);
void hist_settle_types(struct result *result);

/* hist_guess.c makes up a trigger that would print these lines. The caller frees it. */
char *hist_guess_trigger(char *row);
char *hist_guess_handler(const char *trigger, const char *tracked, bool onchange);

/* paste.c knows what people do to a text that they quote. */
void paste_unquote(char *text);
char *paste_find_omission(char *text);

/* These parse a whole file. @text must have no NUL but the one at its end. */
int hist_text_parse(struct document *doc, char *text);
int json_parse(struct document *doc, const char *text, char *start);

/* json_row.c and json_columns.c read the parts of a result from json-c's objects. */
struct json_object;

bool json_is_companion(struct json_object *object, const char *name);
int json_get_num(struct json_object *value, const char *name, struct num *n);
int json_get_count(struct json_object *object, const char *name, uint64_t *count);
int json_get_text(struct json_object *object, const char *name, char **text);
int json_get_stack(struct json_object *list, const char *name, struct cell *cell);
int json_read_columns(struct result *result, struct json_object *head, struct json_object *row);
int json_read_row(struct result *result, struct json_object *object);
int json_read_other(struct result *result, struct json_object *object);
int json_read_open(struct result *result, struct json_object *object);
int json_read_snapshot(struct result *result, struct json_object *object);

/* json_steps.c adds one step to the explanation of @result. */
int json_read_step(struct result *result, struct json_object *object);

/* json_buckets.c reads distributions, from a text that it has prepared for json-c. */
void json_quote_buckets(char *text);
int json_read_buckets(struct dist *dist, struct json_object *object, const char *name);

/* Returns the number, from 1, of the line of @text that @at points into. */
static inline size_t line_number(const char *text, const char *at)
{
	size_t line = 1;

	for (; text < at; text++)
		line += *text == '\n';
	return line;
}

#endif /* READ_PARSE_H */
