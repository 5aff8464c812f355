// SPDX-License-Identifier: GPL-2.0
/* list: what can be measured, and what is set up now. */
#include <fnmatch.h>

#include "cmd/commands.h"
#include "engine/engine.h"
#include "plan/recipe.h"
#include "tracefs/files.h"
#include "tracefs/owner.h"
#include "tracefs/triggers.h"

static void list_recipes(const char *unused, const struct arguments *arguments)
{
	for (const struct recipe *recipe = recipes; recipe->name; recipe++)
		printf("%-8s %s (by %s)\n", recipe->name, recipe->summary, recipe->by);
}

static int compare_words(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void list_events(const char *pattern, const struct arguments *arguments)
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

static void list_fields(const char *spec, const struct arguments *arguments)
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

static void list_definitions(const char *label, const char *sign, struct words lines)
{
	for (size_t i = 0; i < lines.nr; i++) {
		struct words parts = words_split(lines.at[i], "\t");

		if (!owner_of(lines.at[i]))
			printf("event    %s%s%s\n", label, sign,
			       printable(words_join(&parts, " ")));
	}
}

/* dynamic_events lists the synthetic events of an engine in tracefs, and no others. */
static int list_in_engine(void *unused)
{
	const char *label = engine->mount_point ? textf("[%s] ", engine->name) : "";
	struct triggers triggers = {};

	if (engine->mount_point)
		list_definitions(label, "s:synthetic/", engine_lines("synthetic_events"));
	triggers_read_all(&triggers);
	for (const struct trigger *t = triggers.at; t < triggers.at + triggers.nr; t++)
		if (!owner_of(t->folder))
			printf("trigger  %s%s\n", label,
			       printable(textf("%s%s %s", t->folder, t->event, t->text)));
	return 0;
}

static void list_active(const char *unused, const struct arguments *arguments)
{
	struct words instances = tfs_instances();

	for (size_t i = 0; i < instances.nr; i++) {
		const char *run = owner_of(instances.at[i]);

		if (run && !strcmp(run, instances.at[i]))
			printf("run      %s (%s)\n", run,
			       owner_is_alive(run) ? "running" :
						     "killed: 'synthctl clean' removes it");
	}
	list_definitions("", "", tfs_lines("dynamic_events"));
	engine_visit_standing(arguments->measure.engine, list_in_engine, NULL);
}

static const struct {
	const char *name;
	void (*list)(const char *operand, const struct arguments *arguments);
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
			tfs_require();
		/* The events and fields are those that a measurement can use. */
		if (topics[i].takes_operand)
			engine_choose(arguments->measure.engine, false);
		topics[i].list(operands->nr > 1 ? operands->at[1] : NULL, arguments);
		return 0;
	}
	misuse("list takes recipes, events [PATTERN], fields EVENT or active, not '%s'", topic);
}
