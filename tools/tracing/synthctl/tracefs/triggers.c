// SPDX-License-Identifier: GPL-2.0
/*
 * Reading triggers back, and removing them in an order that the kernel allows.
 *
 * A stock kernel does not always print a trigger as it would take it, and a removal that
 * matches nothing may succeed. So a trigger counts as gone only once it is no longer listed.
 */
#include <errno.h>

#include "engine/engine.h"
#include "tracefs/files.h"
#include "tracefs/trigger_text.h"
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
	struct words lines = engine_lines(textf("%s%s", folder, event_trigger_file(event)));
	struct words texts = {};

	for (size_t i = 0; i < lines.nr; i++)
		if (*lines.at[i] != '#')
			words_add(&texts, trigger_as_read(lines.at[i]));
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
	struct words events = engine->triggered(folder);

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

/* How many of its event's triggers are listed as @trigger is. Two spellings can print alike. */
static size_t count_listed(const struct trigger *trigger, size_t *all)
{
	struct words texts = read_texts(trigger->folder, trigger->event);
	const char *removal = trigger_removal(trigger->text);
	size_t nr = 0;

	for (size_t i = 0; i < texts.nr; i++)
		nr += !strcmp(trigger_removal(texts.at[i]), removal);
	*all = texts.nr;
	return nr;
}

/* Removes all hist triggers of an event, unless a variable of one of them is read. */
static void truncate_file(const struct trigger *trigger)
{
	engine_truncate(textf("%s%s", trigger->folder, trigger_file(trigger)));
}

static int remove_one(const struct trigger *trigger)
{
	const struct event *event = event_read(trigger->event);
	struct words commands = {}, guesses;
	size_t all, left, before = count_listed(trigger, &all);
	const char *refusal = NULL;

	if (!before)
		return 0;
	if (trigger->typed)
		words_add(&commands, trigger_removal(trigger->typed));
	guesses = trigger_removals(trigger->text, event ?: event_new("", ""));
	for (size_t i = 0; i < guesses.nr; i++)
		words_add(&commands, guesses.at[i]);
	for (size_t i = 0; i < commands.nr; i++) {
		if (engine_append(trigger->folder, trigger_file(trigger), commands.at[i]))
			refusal = refusal ?: textf("%s", strerror(errno));
		if (count_listed(trigger, &left) < before)
			return 0;
		if (left < all)
			break;
	}
	if (count_listed(trigger, &left) == 1 && left == 1)
		truncate_file(trigger);
	if (count_listed(trigger, &left) < before)
		return 0;
	return fail("the kernel keeps this trigger on %s (%s): %s", trigger->event,
		    refusal ?: "it matches no text that we know", printable(trigger->text));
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

/* Removes every trigger of an instance that nobody else uses. */
int triggers_clear(const char *folder)
{
	struct triggers triggers = {};
	size_t before;

	/* Truncation needs no text. It fails only where triggers read each other's variables. */
	triggers_read(&triggers, folder);
	do {
		before = triggers.nr;
		for (size_t i = 0; i < triggers.nr; i++)
			if (!i || strcmp(triggers.at[i].event, triggers.at[i - 1].event))
				truncate_file(&triggers.at[i]);
		triggers.nr = 0;
		triggers_read(&triggers, folder);
	} while (triggers.nr && triggers.nr < before);
	for (size_t i = 0; i < triggers.nr; i++)
		triggers.at[i].doomed = true;
	return triggers_remove(&triggers);
}
