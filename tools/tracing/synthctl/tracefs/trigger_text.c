// SPDX-License-Identifier: GPL-2.0
/* What stock kernels print of a trigger, but do not take back. */
#include "engine/engine.h"
#include "tracefs/trigger_text.h"

#define CPU "common_cpu"

/*
 * Stock prints all names of such a field as the first, and yet tells them apart. An event
 * may also have a field of its own with the last name.
 */
static const char *const spellings[][3] = {
	{ CPU, "CPU", "cpu" },
	{ "common_comm", "COMM", "comm" },
};

/* Replaces @from where it is a whole name before the filter. */
static const char *respelled(const char *text, const char *from, const char *to)
{
	struct words parts = {};

	while (*text && *text != ' ') {
		size_t length = strcspn(text, " :=,.()+-*/") ?: 1;
		const char *part = textf("%.*s", (int)length, text);

		words_add(&parts, strcmp(part, from) ? part : to);
		text += length;
	}
	words_add(&parts, text);
	return words_join(&parts, "");
}

/* A line of a trigger file without its state. Linux 7.3 puts common_cpu before that field. */
const char *trigger_as_read(const char *line)
{
	const char *state = strrchr(line, ' ') ?: "";

	if (!strcmp(state, " [active]") || !strcmp(state, " [paused]"))
		line = textf("%.*s", (int)(state - line), line);
	for (size_t i = 0; i < countof(*spellings); i++)
		line = respelled(line, textf(CPU "%s", spellings[0][i]), spellings[0][i]);
	return line;
}

/* @text with one name for each field, so that two spellings of a trigger can be compared. */
const char *trigger_in_one_spelling(const char *text, const struct event *event)
{
	for (size_t field = 0; field < countof(spellings); field++)
		for (size_t i = 1; i < countof(*spellings); i++)
			if (!event_own_field(event, spellings[field][i]))
				text = respelled(text, spellings[field][i], spellings[field][0]);
	return respelled(text, "stacktrace", "common_stacktrace");
}

/* Stock prints a sort field with its modifier, and does not take it that way. */
static const char *plain_sort(const char *clause)
{
	struct words fields = words_split(clause, ",");

	for (size_t i = 0; i < fields.nr; i++)
		fields.at[i] = textf("%.*s%s", (int)strcspn(fields.at[i], "."), fields.at[i],
				     strstr(fields.at[i], ".descending") ? ".descending" : "");
	return words_join(&fields, ",");
}

/* Nor does it take the .usecs that it prints after an alias. */
static const char *plain_aliases(const char *clause)
{
	struct words parts = words_split(clause, ",");

	for (size_t i = 0; i < parts.nr; i++) {
		const char *part = parts.at[i], *usecs = strstr(part, ".usecs");

		if (usecs && strstr(part, "=$") && !strpbrk(part, "+-*/"))
			parts.at[i] = until_exit(strndup(part, usecs - part));
	}
	return words_join(&parts, ",");
}

/* The command that should remove the trigger which is listed as @text. */
const char *trigger_removal(const char *text)
{
	size_t length = strcspn(text, " ");
	struct words clauses = words_split(until_exit(strndup(text, length)), ":");
	bool is_hist = skip_prefix(text, "hist:");

	if (!is_hist && (skip_prefix(clauses.at[clauses.nr - 1], "unlimited") ||
			 skip_prefix(clauses.at[clauses.nr - 1], "count=")))
		clauses.nr--;
	for (size_t i = 0; is_hist && !engine->name && i < clauses.nr; i++)
		clauses.at[i] = skip_prefix(clauses.at[i], "sort=") ? plain_sort(clauses.at[i]) :
								      plain_aliases(clauses.at[i]);
	return textf("!%s%s", words_join(&clauses, ":"), text + length);
}

static void add_respelled(struct words *commands, const char *from, const char *to)
{
	for (size_t i = 0, nr = commands->nr; i < nr; i++)
		if (!words_have(commands, respelled(commands->at[i], from, to)))
			words_add(commands, respelled(commands->at[i], from, to));
}

/* That command, and then those for the other triggers of @event that would be listed so. */
struct words trigger_removals(const char *text, const struct event *event)
{
	struct words commands = {};

	words_add(&commands, trigger_removal(text));
	for (size_t field = 0; field < countof(spellings); field++)
		for (size_t i = 1; i < countof(*spellings); i++)
			if (!event_own_field(event, spellings[field][i]))
				add_respelled(&commands, spellings[field][0], spellings[field][i]);
	return commands;
}
