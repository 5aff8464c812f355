// SPDX-License-Identifier: GPL-2.0
/* Joining filters, and finding the fields that they test. The kernel does the parsing. */
#include "tracefs/event_filter.h"

/* Returns what follows the quoted string at @text. The kernel knows no escapes. */
static const char *skip_quoted(const char *text)
{
	const char *end = strchr(text + 1, *text);

	if (!end)
		misuse("a quote in the filter is not closed: %s", text);
	return end + 1;
}

/* A filter from the command line, as one line that cannot reach out of its brackets. */
const char *filter_typed(const char *text)
{
	char *filter = textf("%s", skip_blanks(text));
	int depth = 0;

	trim_end(filter);
	for (char *c = filter; *c && depth >= 0;) {
		if (*c == '"' || *c == '\'') {
			c = (char *)skip_quoted(c);
			continue;
		}
		if (strchr(BLANKS, *c))
			*c = ' ';
		depth += (*c == '(') - (*c == ')');
		c++;
	}
	if (depth)
		misuse("the filter's brackets do not match: %s", filter);
	if (!*filter)
		misuse("the filter is empty");
	return filter;
}

const char *filter_and(const char *a, const char *b)
{
	return a && b ? textf("(%s) && (%s)", a, b) : a ?: b;
}

/* A field stands at the start of each comparison. */
struct words filter_fields(const char *filter)
{
	struct words fields = {};

	while (filter && *filter) {
		const char *name;

		filter += strspn(filter, " (!");
		name = until_exit(strndup(filter, strcspn(filter, " .=!<>&~|()\"'")));
		if (is_name(name) && !words_have(&fields, name))
			words_add(&fields, name);
		while (*filter && !skip_prefix(filter, "&&") && !skip_prefix(filter, "||"))
			filter = *filter == '"' || *filter == '\'' ? skip_quoted(filter) :
								     filter + 1;
		filter += *filter ? 2 : 0;
	}
	return fields;
}

/* The current task's name and the CPU, unless the event has a field of the same name. */
bool filter_field_is_generic(const char *name)
{
	return !strcmp(name, "comm") || !strcmp(name, "COMM") || !strcmp(name, "cpu") ||
	       !strcmp(name, "CPU");
}

static bool can_test(const struct event *event, const char *name)
{
	return event_field(event, name) || filter_field_is_generic(name);
}

/* Ends the program if @filter tests a field that @event lacks. */
void filter_check(const char *filter, const struct event *event)
{
	struct words fields = filter_fields(filter), known = {};

	words_add(&known, "comm");
	words_add(&known, "cpu");
	event_field_names(event, &known);
	for (size_t i = 0; i < fields.nr; i++)
		if (!can_test(event, fields.at[i]))
			event_no_field(event_title(event), fields.at[i], &known);
}
