// SPDX-License-Identifier: GPL-2.0
/*
 * Events that are made for one run: the relay of trace_marker, and the probes
 *
 *	kprobe:FUNCTION [NAME=FETCH[:TYPE]...]		kretprobe:...
 *	uprobe:FILE:FUNCTION [NAME=FETCH[:TYPE]...]	uretprobe:...
 */
#include <inttypes.h>

#include "plan/plan.h"
#include "plan/probe.h"
#include "system/elf.h"
#include "tracefs/event_filter.h"
#include "tracefs/files.h"

static const struct probe_kind {
	const char *prefix;
	bool user;
	bool on_return;
} kinds[] = {
	{ "kprobe:" },
	{ "kretprobe:", .on_return = true },
	{ "uprobe:", .user = true },
	{ "uretprobe:", .user = true, .on_return = true },
};

/* FILE:FUNCTION or FILE:0xOFFSET, as the kernel takes it. */
static const char *user_place(const char *place)
{
	const char *colon = strrchr(place, ':');
	char *path;

	if (!colon)
		misuse("a uprobe needs FILE:FUNCTION, not '%s'", place);
	path = realpath(until_exit(strndup(place, colon - place)), NULL);
	if (!path)
		die("%.*s: %m", (int)(colon - place), place);
	if (strpbrk(until_exit(path), BLANKS "#"))
		die("the kernel cannot probe a path with a blank or a '#': %s", path);
	if (skip_prefix(colon, ":0x"))
		return textf("%s%s", path, colon);
	return textf("%s:0x%" PRIx64, path, function_offset(path, colon + 1));
}

static struct field argument_field(const char *argument)
{
	const char *type = strrchr(argument, ':') ? strrchr(argument, ':') + 1 : "";
	struct field field = { .name = until_exit(strndup(argument, strcspn(argument, "="))) };
	uint64_t bits;

	if (!strchr(argument, '=') || !is_name(field.name))
		misuse("a probe's argument is NAME=FETCH[:TYPE], not '%s'", argument);
	if (strchr(type, '[')) {
		field.kind = FIELD_ARRAY;
	} else if (strstr(type, "str") || strcasestr(argument, "=$comm")) {
		field.kind = FIELD_STRING;
	} else {
		field.size = *type && parse_unsigned(type + 1, 64, &bits) ? bits / 8 : sizeof(long);
		field.is_signed = *type == 's' && strcmp(type, "symbol");
	}
	return field;
}

static struct event *plan_probe(struct plan *plan, const struct probe_kind *kind, const char *spec)
{
	struct words words = words_split(spec, BLANKS);
	struct event *event = event_new(plan->name, plan_unique(plan, "probe"));

	if (!words.nr)
		misuse("'%s' needs a function", kind->prefix);
	if (kind->user)
		words.at[0] = user_place(words.at[0]);
	if (kind->on_return && words.nr == 1)
		words_add(&words, "ret=$retval:s64");
	for (size_t i = 1; i < words.nr; i++)
		event_add_field(event, argument_field(words.at[i]));
	plan_define(plan, event, kind->on_return ? 'r' : 'p', words_join(&words, " "));
	return event;
}

/*
 * Programs write to the top instance's trace_marker, which other instances do not
 * see. They do see a synthetic event. With no timestamp in it, this trigger leaves
 * the top instance's clock and buffer alone.
 */
static struct event *plan_marker(struct plan *plan, const struct event *marker, const char *filter)
{
	struct event *event = plan_new_synthetic(plan, plan_unique(plan, "marker"));
	struct planned_hist relay = {
		marker, "common_cpu", .filter = filter, .size = rows_per_cpu(),
	};
	struct words parameters = {};

	/* That instance's variables are everyone's, so this one has the run's name. */
	words_add(&relay.clauses, textf("%s=common_pid", event->name));
	words_add(&parameters, textf("$%s", event->name));
	planned_emit(&relay, marker, event, &parameters);
	event_add_field(event, (struct field){ "pid", FIELD_NUMBER, 4, true });
	plan_synthetic(plan, event);
	plan_trigger(plan, "", marker, planned_command(&relay));
	return event;
}

/**
 * event_or_probe() - the event that the command line names, which @plan may have to make
 * @plan: of the run
 * @spec: "EVENT [if FILTER]"
 * @filter: gets FILTER joined to it, unless the event has it built in
 *
 * Return: the event.
 */
struct event *event_or_probe(struct plan *plan, const char *spec, const char **filter)
{
	const char *condition = strstr(spec, " if ");
	struct event *event = NULL;

	if (condition) {
		spec = until_exit(strndup(spec, condition - spec));
		condition = filter_typed(skip_prefix(condition, " if "));
	}
	for (size_t i = 0; i < countof(kinds); i++)
		if (skip_prefix(spec, kinds[i].prefix))
			event = plan_probe(plan, &kinds[i], skip_prefix(spec, kinds[i].prefix));
	event = event ?: event_find(spec);
	filter_check(condition, event);
	if (!strcmp(event_title(event), MARKER_EVENT))
		return plan_marker(plan, event, condition);
	*filter = filter_and(*filter, condition);
	return event;
}
