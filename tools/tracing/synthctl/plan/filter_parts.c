// SPDX-License-Identifier: GPL-2.0
/* These take a filter that filter_typed() has passed, so its quotes and brackets match. */
#include "plan/column_source.h"
#include "plan/filter_parts.h"
#include "tracefs/event_filter.h"

/* The next character that is not in a string. */
static const char *step(const char *text)
{
	return (*text == '"' || *text == '\'' ? strchr(text + 1, *text) : text) + 1;
}

/* The first @token outside all brackets and strings, or NULL. */
static const char *find_outside(const char *text, const char *token)
{
	for (int depth = 0; *text; text = step(text)) {
		if (!depth && skip_prefix(text, token))
			return text;
		depth += (*text == '(') - (*text == ')');
	}
	return NULL;
}

static void add_conditions(struct words *conditions, const char *text, size_t length)
{
	char *filter = textf("%.*s", (int)length, text);
	const char *and, *close;

	trim_end(filter);
	filter = skip_blanks(filter);
	and = find_outside(filter, "||") ? NULL : find_outside(filter, "&&");
	close = *filter == '(' ? find_outside(filter + 1, ")") : NULL;
	if (and) {
		add_conditions(conditions, filter, and - filter);
		add_conditions(conditions, and + 2, strlen(and + 2));
	} else if (close && !close[1]) {
		add_conditions(conditions, filter + 1, close - filter - 1);
	} else {
		words_add(conditions, filter);
	}
}

/* The filters that an event must all pass to pass @filter, which may be NULL. */
struct words filter_conditions(const char *filter)
{
	struct words conditions = {};

	if (filter)
		add_conditions(&conditions, filter, strlen(filter));
	return conditions;
}

/**
 * filter_rewrite() - replace each comparison of a filter
 * @filter: may be NULL
 * @rewrite: gets a comparison, such as "pid == 1", and @data, and returns what takes its place
 * @data: for @rewrite
 *
 * Return: the new filter.
 */
const char *filter_rewrite(const char *filter,
			   const char *(*rewrite)(const char *comparison, const void *data),
			   const void *data)
{
	struct words parts = {};

	while (filter && *filter) {
		const char *start = filter + strspn(filter, " ()!&|"), *end = start;

		while (*end && *end != ')' && !skip_prefix(end, "&&") && !skip_prefix(end, "||"))
			end = step(end);
		words_add(&parts, textf("%.*s", (int)(start - filter), filter));
		if (end > start)
			words_add(&parts, rewrite(textf("%.*s", (int)(end - start), start), data));
		filter = end;
	}
	return filter ? words_join(&parts, "") : NULL;
}

struct renaming {
	const char *from;
	const char *to;
};

static const char *rename_field(const char *comparison, const void *data)
{
	const struct renaming *renaming = data;
	const char *rest = skip_prefix(comparison, renaming->from);

	return rest && strchr(" .=!<>&~", *rest) ? textf("%s%s", renaming->to, rest) : comparison;
}

/* @filter with each comparison that tests @field made to test @name. */
const char *filter_renamed(const char *filter, const char *field, const char *name)
{
	return filter_rewrite(filter, rename_field, &(struct renaming){ field, name });
}

struct move {
	const char *(*carry)(const char *field, void *data);
	void *data;
};

/* COMM and CPU are always those of the event, while comm and cpu mean what they do in --by. */
static const char *move_field(const char *comparison, const void *data)
{
	const struct move *move = data;
	const char *field = textf("%.*s", (int)strcspn(comparison, " .=!<>&~"), comparison);

	if (!is_name(field) || !strcmp(field, "COMM") || !strcmp(field, "CPU"))
		return comparison;
	return textf("%s%s", move->carry(field, move->data), comparison + strlen(field));
}

/**
 * filter_moved() - have a filter tested on another event than that of its fields
 * @filter: may be NULL
 * @carry: gets a field and @data, sees to it that the other event has the field's value, and
 *	returns its name there. It is called for each comparison.
 * @data: for @carry
 *
 * Return: the filter for the other event.
 */
const char *filter_moved(const char *filter, const char *(*carry)(const char *field, void *data),
			 void *data)
{
	return filter_rewrite(filter, move_field, &(struct move){ carry, data });
}

/* Ends the program if @filter, which @event itself will test, has a pid of a container. */
void filter_refuse_local_pids(const char *filter, const struct event *event)
{
	struct scope scope = { .title = event_title(event), .end = event };
	struct words fields = filter_fields(filter);

	for (size_t i = 0; i < fields.nr; i++)
		if (!filter_field_is_generic(fields.at[i]) &&
		    skip_prefix(source_find_tested(&scope, fields.at[i]).formula ?: "", "vpid("))
			die("'if' would test the host's %s, not this container's; use --filter",
			    fields.at[i]);
}
