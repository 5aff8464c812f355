// SPDX-License-Identifier: GPL-2.0
/* list: what can be measured, and what is set up now. */
#include <fnmatch.h>

#include "cmd/commands.h"
#include "engine/engine.h"
#include "plan/recipe.h"
#include "tracefs/files.h"
#include "tracefs/owner.h"
#include "tracefs/triggers.h"

static void list_recipes(const char *unused)
{
	for (const struct recipe *recipe = recipes; recipe->name; recipe++)
		printf("%-8s %s (by %s)\n", recipe->name, recipe->summary, recipe->by);
}

static int compare_words(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void list_events(const char *pattern)
{
	struct words events = engine_events();
	bool found = false;

	qsort(events.at, events.nr, sizeof(*events.at), compare_words);
	for (size_t i = 0; i < events.nr; i++) {
		if (pattern && fnmatch(textf("*%s*", pattern), events.at[i], FNM_CASEFOLD))
			continue;
		puts(events.at[i]);
		found = true;
	}
	if (!found)
		die("no event matches '%s'%s", pattern, words_nearest(&events, pattern ?: ""));
}

static void list_fields(const char *spec)
{
	struct words names = {};
	const struct event *event;

	if (!spec)
		misuse("list fields needs an EVENT");
	event = event_find(spec);
	event_field_names(event, &names);
	for (size_t i = 0; i < names.nr; i++) {
		const struct field *field = event_field(event, names.at[i]);
		struct field unnamed = *field;

		unnamed.name = "";
		printf("%-22s %s\n", field->name, field->type ?: field_declaration(&unnamed));
	}
}

static void list_active(const char *unused)
{
	struct words events = tfs_lines("dynamic_events"), instances = tfs_instances();
	struct triggers triggers = {};

	for (size_t i = 0; i < instances.nr; i++) {
		const char *run = owner_of(instances.at[i]);

		if (run && !strcmp(run, instances.at[i]))
			printf("run      %s (%s)\n", run,
			       owner_is_alive(run) ? "running" :
						     "killed: 'synthctl clean' removes it");
	}
	for (size_t i = 0; i < events.nr; i++) {
		struct words parts = words_split(events.at[i], "\t");

		if (!owner_of(events.at[i]))
			printf("event    %s\n", printable(words_join(&parts, " ")));
	}
	triggers_read_all(&triggers);
	for (const struct trigger *t = triggers.at; t < triggers.at + triggers.nr; t++)
		if (!owner_of(t->folder))
			printf("trigger  %s\n",
			       printable(textf("%s%s %s", t->folder, t->event, t->text)));
}

static const struct {
	const char *name;
	void (*list)(const char *operand);
	bool takes_operand;
} topics[] = {
	{ "recipes", list_recipes },
	{ "events", list_events, true },
	{ "fields", list_fields, true },
	{ "active", list_active },
};

int list_main(const struct arguments *arguments)
{
	const struct words *operands = &arguments->operands;
	const char *topic = operands->nr ? operands->at[0] : "recipes";

	for (size_t i = 0; i < countof(topics); i++) {
		if (strcmp(topics[i].name, topic))
			continue;
		if (operands->nr > 1U + topics[i].takes_operand)
			misuse("unexpected '%s'", operands->at[operands->nr - 1]);
		if (topics[i].list != list_recipes)
			engine_choose_standing(NULL, false);
		topics[i].list(operands->nr > 1 ? operands->at[1] : NULL);
		return 0;
	}
	misuse("list takes recipes, events [PATTERN], fields EVENT or active, not '%s'", topic);
}
