// SPDX-License-Identifier: GPL-2.0
/* remove, which takes with it whatever depends on its subject. */
#include "cmd/commands.h"
#include "engine/engine.h"
#include "plan/plan.h"
#include "tracefs/files.h"
#include "tracefs/owner.h"
#include "tracefs/trigger_text.h"
#include "tracefs/triggers.h"

static const char *without_filter(const char *text)
{
	const char *filter = strstr(text, " if ");

	return filter ? until_exit(strndup(text, filter - text)) : text;
}

/* Does @text have @name after @sign, as a whole word? */
static bool mentions(const char *text, const char *sign, const char *name)
{
	const char *wanted = textf("%s%s", sign, name);

	for (text = without_filter(text); (text = strstr(text, wanted)); text++)
		if (!is_name(until_exit(strndup(text + strlen(sign), strlen(name) + 1))) ||
		    !text[strlen(wanted)])
			return true;
	return false;
}

static bool defines(const struct trigger *trigger, const char *name)
{
	struct words parts = words_split(without_filter(trigger->text), ":,");

	return words_after(&parts, textf("%s=", name));
}

static bool reads_from(const struct trigger *reader, const struct trigger *owner)
{
	struct words names = words_names(without_filter(reader->text));
	char *qualifier = textf("%s.$", owner->event);

	*strchr(qualifier, ':') = '.';
	for (size_t i = 0; !strcmp(reader->folder, owner->folder) && i < names.nr; i++) {
		const char *name = names.at[i];

		if (!defines(owner, name))
			continue;
		if (mentions(reader->text, qualifier, name) ||
		    (mentions(reader->text, "$", name) && !mentions(reader->text, ".$", name) &&
		     !defines(reader, name)))
			return true;
	}
	return false;
}

/* Returns how many are doomed. @order gets them, each before those that read its variables. */
static size_t doom_readers(struct triggers *triggers, struct triggers *order)
{
	for (size_t i = 0; i < triggers->nr; i++)
		if (triggers->at[i].doomed)
			order->at[order->nr++] = triggers->at[i];
	for (size_t done = 0; done < order->nr; done++) {
		for (struct trigger *t = triggers->at; t < triggers->at + triggers->nr; t++) {
			if (t->doomed || !reads_from(t, &order->at[done]))
				continue;
			t->doomed = true;
			order->at[order->nr++] = *t;
		}
	}
	return order->nr;
}

static const char *keys_of(const char *text)
{
	struct words clauses = words_split(without_filter(text), ":");

	return words_after(&clauses, "keys=") ?: words_after(&clauses, "key=") ?: "";
}

/* May word @i of a trigger as it was typed be missing from what is read back? */
static bool is_not_kept(const struct words *typed, size_t i)
{
	struct words others = words_split("key val values pause NOHC ascending", " ");
	uint64_t count;

	/* A size is rounded up, and the count of any other trigger runs down. */
	if (parse_unsigned(typed->at[i], UINT64_MAX, &count))
		return i && (!strcmp(typed->at[i - 1], "size") || strcmp(typed->at[0], "hist"));
	return words_have(&others, typed->at[i]);
}

/* The same keys and filter, and all else that was typed: what is read back has defaults too. */
static bool is_meant(const char *read_back, const char *typed)
{
	struct words have = words_split(without_filter(read_back), ":,=.$");
	struct words wanted = words_split(without_filter(typed), ":,=.$");

	for (size_t i = 0; i < wanted.nr; i++)
		if (!words_have(&have, wanted.at[i]) && !is_not_kept(&wanted, i))
			return false;
	return !strcmp(keys_of(read_back), keys_of(typed)) &&
	       !strcmp(strstr(read_back, " if ") ?: "", strstr(typed, " if ") ?: "");
}

static bool is_on(const struct trigger *trigger, const char *folder, const struct event *event)
{
	return !strcmp(trigger->folder, folder) && !strcmp(trigger->event, event_title(event));
}

/* Of several that fit, the one with nothing more than was typed is the shortest. */
static struct trigger *find_meant(struct triggers *triggers, const char *folder,
				  const struct event *event, const char *typed, bool respell)
{
	struct trigger *best = NULL;

	for (struct trigger *t = triggers->at; t < triggers->at + triggers->nr; t++) {
		if (!is_on(t, folder, event) || (best && strlen(t->text) >= strlen(best->text)))
			continue;
		if (respell ? is_meant(trigger_in_one_spelling(t->text, event),
				       trigger_in_one_spelling(typed, event)) :
			      is_meant(t->text, typed))
			best = t;
	}
	if (best && respell)
		best->typed = typed;
	return best;
}

static void doom_one(struct triggers *triggers, const char *folder, const struct event *event,
		     const char *typed)
{
	struct trigger *best = find_meant(triggers, folder, event, typed, false) ?:
			       find_meant(triggers, folder, event, typed, true);

	if (!best)
		die("%s has no such trigger; see 'synthctl list active'", event_title(event));
	best->doomed = true;
}

static bool uses_event(const struct trigger *trigger, const struct event *event)
{
	return !strcmp(trigger->event, event_title(event)) ||
	       mentions(trigger->text, ":", event_title(event)) ||
	       mentions(trigger->text, "trace(", event->name) ||
	       strstr(without_filter(trigger->text), textf(").%s(", event->name)) ||
	       mentions(trigger->text, "onmatch(synthetic.", event->name);
}

static void remove_triggers(const struct arguments *arguments, struct triggers *order)
{
	for (size_t i = 0; i < order->nr; i++)
		if (owner_of(order->at[i].folder) && owner_is_alive(owner_of(order->at[i].folder)))
			die("a running synthctl uses %s", order->at[i].event);
	if (arguments->dry_run)
		engine_print_mount();
	for (size_t i = order->nr; arguments->dry_run && i--;) {
		const struct trigger *t = &order->at[i];
		const char *text = trigger_removal(t->typed ?: t->text);
		struct step step = { t->folder, trigger_file(t), text };

		step_print(&step);
	}
	if (arguments->dry_run)
		return;
	if (triggers_remove(order))
		die("%s", explain_failure());
	for (size_t i = order->nr; i--;)
		warnx("removed from %s%s: %s", printable(order->at[i].folder), order->at[i].event,
		      printable(order->at[i].text));
}

/* Someone who records the event would lose it, and the kernel refuses: say so before any goes. */
static void refuse_if_recorded(const struct event *event)
{
	struct words instances = tfs_instances();

	words_add(&instances, NULL);
	for (size_t i = 0; i < instances.nr; i++) {
		const char *path = textf("%s%s", instance_folder(instances.at[i]),
					 event_file(event, "enable"));
		struct words state = engine_lines(path);

		if (state.nr && *state.at[0] == '1')
			die("%s is being recorded; first write 0 to %s/%s", event->name,
			    engine->mount_point ?: tfs_top(), path);
	}
}

int remove_main(const struct arguments *arguments)
{
	const struct words *operands = &arguments->operands;
	struct step undefine = { "", "synthetic_events" };
	struct triggers triggers = {}, order = {};
	const struct event *event;

	if (!operands->nr)
		misuse("remove takes a synthetic event's NAME, or an EVENT and perhaps a TRIGGER");
	engine_choose_standing(arguments->measure.engine, !arguments->dry_run);
	event = event_find(operands->at[0]);
	if (owner_of(event_title(event)) || owner_of(event->system))
		die("%s belongs to a run of synthctl; see 'synthctl clean'", event->name);
	triggers_read_all(&triggers);
	if (operands->nr > 1) {
		doom_one(&triggers, arguments->folder, event,
			 trigger_as_read(arguments_rest(arguments, 1)));
	} else if (!strcmp(event->system, "synthetic")) {
		refuse_if_recorded(event);
		undefine.text = textf("!%s", event->name);
		for (size_t i = 0; i < triggers.nr; i++)
			triggers.at[i].doomed = uses_event(&triggers.at[i], event);
	} else {
		for (size_t i = 0; i < triggers.nr; i++)
			triggers.at[i].doomed = is_on(&triggers.at[i], arguments->folder, event);
	}
	order.at = until_exit(calloc(triggers.nr + 1, sizeof(*order.at)));
	if (!doom_readers(&triggers, &order) && !undefine.text)
		die("%s has no triggers", event_title(event));
	remove_triggers(arguments, &order);
	if (undefine.text && arguments->dry_run)
		step_print(&undefine);
	else if (undefine.text && event_undefine(undefine.file, undefine.text))
		die("%s", explain_failure());
	if (arguments->dry_run)
		engine_print_unmount();
	return 0;
}
