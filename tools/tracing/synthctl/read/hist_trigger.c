// SPDX-License-Identifier: GPL-2.0
/* The columns of a histogram, from its trigger as the kernel prints it. */
#include "read/parse.h"
#include "util/error.h"
#include "util/util.h"

static const struct modifier {
	const char *name;
	enum key_form form;
	unsigned int flags;
} modifiers[] = {
	{ "hex",	KEY_HEX,	COLUMN_HEX },
	{ "sym",	KEY_SYMBOL,	COLUMN_SYM },
	{ "sym-offset",	KEY_SYMBOL,	COLUMN_OFFSET },
	{ "execname",	KEY_LABELLED,	COLUMN_TASK },
	{ "syscall",	KEY_LABELLED,	COLUMN_SYSCALL },
	{ "log2",	KEY_LOG2,	COLUMN_LOG2 },
	{ "buckets",	KEY_RANGE,	0 },
	{ "loglin",	KEY_RANGE,	0 },
	{ "stacktrace",	KEY_STACK,	0 },
	{ "usecs",	KEY_PLAIN,	COLUMN_US },
};

/* Cuts the modifier off @term. A statistic, such as .max, stays: it is part of the name. */
static struct modifier take_modifier(char *term)
{
	char *dot = strrchr(term, '.');
	size_t length = dot ? strcspn(dot + 1, "=") : 0;

	for (size_t i = 0; dot && i < countof(modifiers); i++) {
		if (strlen(modifiers[i].name) == length &&
		    skip_prefix(dot + 1, modifiers[i].name)) {
			*dot = '\0';
			return modifiers[i];
		}
	}
	return (struct modifier){};
}

/* The length of @text up to @end, not counting one inside brackets, as in min(a,b). */
static size_t span(const char *text, char end)
{
	size_t length = 0, depth = 0;

	for (; text[length] && (depth || text[length] != end); length++)
		depth += (text[length] == '(') - (depth && text[length] == ')');
	return length;
}

/* As strsep() for a list of terms. */
static char *next_term(char **list)
{
	char *term = *list, *end = term + span(term, ',');

	*list = *end ? end + 1 : NULL;
	*end = '\0';
	return term;
}

static int read_keys(struct layout *layout, struct result *result, char *list)
{
	while (list) {
		autofree char *whole = must(strndup(list, span(list, ',')));
		char *name = next_term(&list);
		struct modifier modifier = take_modifier(name);

		if (result->nr_keys == RESULT_MAX_KEYS)
			return fail("the trigger has more than %d keys", RESULT_MAX_KEYS);
		if (!strcmp(name, "common_stacktrace") || !strcmp(name, "stacktrace") ||
		    !strcmp(name, "common_user_stack"))
			modifier.form = KEY_STACK;
		layout->forms[result->nr_keys] = modifier.form;
		/* As in hist_json, a field's second use goes by its whole text. */
		if (result_find_key(result, name + (*name == '$')) >= 0)
			name = whole;
		result_add_key(result, name + (*name == '$'), modifier.flags);
	}
	return 0;
}

static int read_values(struct result *result, char *list)
{
	while (list) {
		char *name = next_term(&list);
		struct modifier modifier = take_modifier(name);

		/* The hit count has its own place, and an expression is not printed. */
		if (!strcmp(name, "hitcount") || strpbrk(name, "+-*/"))
			continue;
		if (result->nr_values + result->nr_dists == RESULT_MAX_VALUES)
			return fail("the trigger has more than %d values", RESULT_MAX_VALUES);
		result_add_value(result, name + (*name == '$'),
				 modifier.flags & (COLUMN_HEX | COLUMN_US));
	}
	return 0;
}

/* @text is "$VARIABLE).ACTION(ARGUMENTS)". */
static int read_handler(struct layout *layout, char *text, bool onchange)
{
	char *variable = strsep(&text, ")");
	/* The kernel takes any action whose name starts with "save" for save(). */
	char *list = text && skip_prefix(text, ".save") ? text : NULL;

	/* This one has no line under the rows. */
	if (text && skip_prefix(text, ".snapshot"))
		return 0;
	if (layout->nr_handlers == MAX_HANDLERS)
		return fail("the trigger has more than %d handlers", MAX_HANDLERS);
	layout->handlers[layout->nr_handlers++] = (struct tracked){
		.onchange = onchange,
		.variable = variable + (*variable == '$'),
	};
	strsep(&list, "(");
	if (list)
		list[span(list, ')')] = '\0';
	while (list) {
		if (layout->nr_saved == countof(layout->saved))
			return fail("the trigger saves more than %zu fields", layout->nr_saved);
		layout->saved[layout->nr_saved++] = next_term(&list);
	}
	return 0;
}

static int read_clause(struct layout *layout, struct result *result, char *clause, bool by)
{
	if (skip_prefix(clause, "by(")) {
		clause += strlen("by(");
		clause[span(clause, ')')] = '\0';
		return read_keys(layout, result, clause);
	}
	/* With by(), the keys only pair. */
	if (!by && skip_prefix(clause, "keys="))
		return read_keys(layout, result, strchr(clause, '=') + 1);
	if (skip_prefix(clause, "vals="))
		return read_values(result, strchr(clause, '=') + 1);
	if (skip_prefix(clause, "onmax(") || skip_prefix(clause, "onchange("))
		return read_handler(layout, strchr(clause, '(') + 1,
				    skip_prefix(clause, "onchange("));
	if (!strcmp(clause, "nohitcount"))
		result->no_counts = true;
	return 0;
}

/**
 * layout_read() - give a histogram the columns that its trigger names
 * @layout: filled in; the caller frees ->storage, also after a failure
 * @result: has its trigger, and no columns yet
 *
 * Return: 0 or -1.
 */
int layout_read(struct layout *layout, struct result *result)
{
	char *rest;
	bool by;

	*layout = (struct layout){ .storage = must_copy(result->trigger) };
	rest = layout->storage;
	/* The filter follows the first blank. */
	rest[strcspn(rest, BLANKS)] = '\0';
	by = strstr(rest, ":by(");
	while (rest)
		if (read_clause(layout, result, strsep(&rest, ":"), by))
			return -1;
	return result->nr_keys ? 0 : fail("the trigger has no keys=");
}
