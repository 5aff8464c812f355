// SPDX-License-Identifier: GPL-2.0
/* Reading triggers back, and removing them in an order that the kernel allows. */
#include <tracefs.h>

#include "tracefs/files.h"
#include "tracefs/triggers.h"
#include "util/error.h"

static const char *event_trigger_file(const char *event)
{
	char *file = textf("events/%s/trigger", event);

	*strchr(file, ':') = '/';
	return file;
}

const char *trigger_file(const struct trigger *trigger)
{
	return event_trigger_file(trigger->event);
}

static struct words read_texts(const char *folder, const char *event)
{
	struct words lines = tfs_lines(textf("%s%s", folder, event_trigger_file(event)));
	struct words texts = {};

	for (size_t i = 0; i < lines.nr; i++) {
		const char *state = skip_prefix(lines.at[i], "hist:") ?
				    strrchr(lines.at[i], '[') : NULL;

		if (*lines.at[i] == '#')
			continue;
		words_add(&texts, state ?
			  until_exit(strndup(lines.at[i], state - 1 - lines.at[i])) : lines.at[i]);
	}
	return texts;
}

/* Adds those of one event, which is SYSTEM:NAME. */
void triggers_read_event(struct triggers *triggers, const char *folder, const char *event)
{
	struct words texts = read_texts(folder, event);

	for (size_t i = 0; i < texts.nr; i++) {
		triggers->at = must_grow(triggers->at, triggers->nr, sizeof(*triggers->at));
		triggers->at[triggers->nr++] = (struct trigger){ folder, event, texts.at[i] };
	}
}

/* Adds those of one instance. */
void triggers_read(struct triggers *triggers, const char *folder)
{
	/* An event with a trigger counts as enabled here, which saves opening all the others. */
	struct words events = tfs_lines(textf("%sset_event", folder));

	if (!words_have(&events, MARKER_EVENT))
		words_add(&events, MARKER_EVENT);
	for (size_t i = 0; i < events.nr; i++)
		triggers_read_event(triggers, folder, events.at[i]);
}

void triggers_read_all(struct triggers *triggers)
{
	struct words instances = tfs_instances();

	triggers_read(triggers, "");
	for (size_t i = 0; i < instances.nr; i++)
		triggers_read(triggers, instance_folder(instances.at[i]));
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

/* The command that removes @trigger. */
const char *trigger_removal(const struct trigger *trigger)
{
	size_t length = strcspn(trigger->text, " ");
	struct words clauses = words_split(until_exit(strndup(trigger->text, length)), ":");
	bool is_hist = skip_prefix(trigger->text, "hist:");

	if (!is_hist && (skip_prefix(clauses.at[clauses.nr - 1], "unlimited") ||
			 skip_prefix(clauses.at[clauses.nr - 1], "count=")))
		clauses.nr--;
	for (size_t i = 0; is_hist && !tfs_is_extended() && i < clauses.nr; i++)
		clauses.at[i] = skip_prefix(clauses.at[i], "sort=") ? plain_sort(clauses.at[i]) :
								      plain_aliases(clauses.at[i]);
	return textf("!%s%s", words_join(&clauses, ":"), trigger->text + length);
}

static bool is_set(const struct trigger *trigger)
{
	struct words texts = read_texts(trigger->folder, trigger->event);

	return words_have(&texts, trigger->text);
}

static int remove_one(const struct trigger *trigger)
{
	if (!is_set(trigger))
		return 0;
	if (tfs_append(trigger->folder, trigger_file(trigger), trigger_removal(trigger)))
		return -1;
	/* A removal that matches nothing succeeds, as on stock for a key spelled "cpu". */
	if (is_set(trigger) && read_texts(trigger->folder, trigger->event).nr == 1)
		tracefs_instance_file_clear(NULL, textf("%s%s", trigger->folder,
							trigger_file(trigger)));
	if (is_set(trigger))
		return fail("the kernel keeps this trigger on %s: %s", trigger->event,
			    trigger->text);
	return 0;
}

/*
 * The kernel refuses to remove a trigger whose variables another one reads, so
 * go round for as long as any goes. Those that went are no longer doomed.
 */
int triggers_remove(struct triggers *triggers)
{
	bool progress, left;

	do {
		progress = false;
		left = false;
		for (size_t i = triggers->nr; i--;) {
			struct trigger *trigger = &triggers->at[i];

			if (!trigger->doomed)
				continue;
			trigger->doomed = remove_one(trigger);
			progress |= !trigger->doomed;
			left |= trigger->doomed;
		}
	} while (left && progress);
	return left ? -1 : 0;
}
