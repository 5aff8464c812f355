// SPDX-License-Identifier: GPL-2.0
/*
 * Events that are made for one run: the relay of trace_marker, and the probes
 *
 *	kprobe:FUNCTION [NAME=FETCH[:TYPE]...]		kretprobe:...
 *	uprobe:FILE:FUNCTION [NAME=FETCH[:TYPE]...]	uretprobe:...
 */
#include <inttypes.h>
#include <sys/utsname.h>

#include "engine/engine.h"
#include "plan/column_source.h"
#include "plan/condition.h"
#include "plan/plan.h"
#include "plan/probe.h"
#include "plan/sizes.h"
#include "system/elf.h"
#include "system/names.h"
#include "tracefs/event_filter.h"
#include "tracefs/files.h"

/* The argument with the stack pointer. */
#define FRAME "_frame"

/* The kernel's most. It is how many calls can be waiting for their return probe at once. */
#define RETURN_SLOTS "4096"

/* @type is how dynamic_events knows it. */
static const struct probe_kind {
	const char *prefix;
	const char *type;
	bool user;
	bool on_return;
} kinds[] = {
	{ "kprobe:", "p" },
	{ "kretprobe:", "r" RETURN_SLOTS, .on_return = true },
	{ "uprobe:", "p", .user = true },
	{ "uretprobe:", "r", .user = true, .on_return = true },
};

/* The places that FILE:FUNCTION or FILE:0xOFFSET stands for, as the kernel takes them. */
static struct elf_places user_places(const char *place, bool on_return)
{
	const char *colon = strrchr(place, ':');
	struct elf_places places;
	char *path;

	if (!colon)
		misuse("a uprobe needs FILE:FUNCTION, not '%s'", place);
	path = realpath(until_exit(strndup(place, colon - place)), NULL);
	if (!path)
		die("%.*s: %m", (int)(colon - place), place);
	if (strpbrk(until_exit(path), BLANKS "#"))
		die("the kernel cannot probe a path with a blank or a '#': %s", path);
	places = elf_find(path, colon + 1);
	/* Go moves its stacks, and ends if it finds the probe's return address on one. */
	if (on_return && places.is_go)
		die("%s is a Go program, which a return probe would kill; pair two uprobes", path);
	for (size_t i = 0; i < places.offsets.nr; i++)
		places.offsets.at[i] = textf("%s:%s", path, places.offsets.at[i]);
	return places;
}

struct namesakes {
	const char *name;
	uint64_t text;
	struct words places;
};

/* Only an address that is given by a symbol may have $argN, so use _text where that reaches. */
static void add_namesake(uint64_t address, const char *name, void *data)
{
	struct namesakes *found = data;

	if (!strcmp(name, "_text"))
		found->text = address;
	if (!address || strcmp(name, found->name))
		return;
	words_add(&found->places, found->text && address - found->text <= INT32_MAX ?
		  textf("_text+%" PRIu64, address - found->text) : textf("0x%" PRIx64, address));
}

/* The kernel refuses a name that several functions have, or takes just one of them. */
static struct elf_places kernel_places(const char *place)
{
	struct namesakes found = { place };

	names_visit(NAME_SYMBOL, add_namesake, &found);
	if (found.places.nr < 2) {
		found.places = (struct words){};
		words_add(&found.places, place);
	}
	return (struct elf_places){ found.places, sizeof(long) };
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

/*
 * On x86 a call pushes its return address, so at the entry the stack pointer is a word lower
 * than after the return. Where we do not know the rule, calls pair only by their order.
 */
static const char *frame_at(bool on_return, unsigned int word_size)
{
	struct utsname system;

	uname(&system);
	if (strstr(system.machine, "86"))
		return textf(FRAME "+%u", on_return ? 0 : word_size);
	return strcmp(system.machine, "aarch64") ? NULL : FRAME;
}

static struct event *plan_probe(struct plan *plan, const struct probe_kind *kind, const char *spec)
{
	struct words words = words_split(spec, BLANKS);
	struct elf_places places;
	struct event *event;

	if (!words.nr)
		misuse("'%s' needs a function", kind->prefix);
	/* kprobe_profile leaves out the system, so the name itself must be the run's own. */
	event = event_new(plan->name, plan_unique(plan, textf("%s_probe", plan->name)));
	places = kind->user ? user_places(words.at[0], kind->on_return) :
			      kernel_places(words.at[0]);
	event->function = places.offsets.at[0];
	event->on_return = kind->on_return;
	event->in_program = kind->user;
	if (kind->on_return && words.nr == 1)
		words_add(&words, "ret=$retval:s64");
	for (size_t i = 1; i < words.nr; i++)
		event_add_field(event, argument_field(words.at[i]));
	if (kind->on_return && !strpbrk(spec, "="))
		event->fields[0].type = RETURN_TYPE;
	event->frame = frame_at(kind->on_return, places.word_size);
	if (event->frame)
		words_add(&words, FRAME "=$stack");
	for (size_t i = 0; i < places.offsets.nr; i++) {
		words.at[0] = places.offsets.at[i];
		plan_define(plan, event, kind->type, words_join(&words, " "));
		/* The others join the first one's event, and go with it. */
		if (i)
			plan->steps[plan->nr_steps - 1].undo = NULL;
	}
	return event;
}

/*
 * Programs write to the top instance's trace_marker, which other instances do not
 * see. They do see a synthetic event. With no timestamp in it, this trigger leaves
 * the top instance's clock and buffer alone. It may be one of stock's, and so has rows.
 */
static struct event *plan_marker(struct plan *plan, const struct event *marker, const char *filter)
{
	struct event *event = plan_new_synthetic(plan, plan_unique(plan, "marker"));
	struct planned_hist relay = {
		marker, "common_cpu", .filter = filter, .size = size_per_cpu(),
	};

	/* That instance's variables are everyone's, so this one has the run's name. */
	words_add(&relay.clauses, textf("%s=common_pid", event->name));
	words_add(&relay.clauses, textf("onmatch(ftrace.print).trace(%1$s,$%1$s)", event->name));
	event_add_field(event, (struct field){ "pid", FIELD_NUMBER, 4, true });
	/* Only the running kernel's own triggers hear the marker, so the event must be its own. */
	if (engine->is_recorded)
		plan_synthetic(plan, event);
	else
		plan_define(plan, event, "s", field_declaration(event->fields));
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

	if (engine->require)
		engine->require(&(struct words){ &spec, 1 });
	if (condition) {
		spec = until_exit(strndup(spec, condition - spec));
		condition = filter_typed(skip_prefix(condition, " if "));
	}
	for (size_t i = 0; i < countof(kinds); i++)
		if (skip_prefix(spec, kinds[i].prefix))
			event = plan_probe(plan, &kinds[i], skip_prefix(spec, kinds[i].prefix));
	event = event ?: event_find(spec);
	condition = condition_apply(event, condition);
	if (!strcmp(event_title(event), MARKER_EVENT))
		return plan_marker(plan, event, condition);
	*filter = filter_and(*filter, condition);
	return event;
}

static bool is_watched(const struct plan *plan, const char *event)
{
	for (size_t i = 0; i < plan->nr_hists; i++)
		if (!strcmp(plan->hists[i].event->name, event))
			return true;
	return false;
}

/* How often the kprobes that @plan uses have been missed, as for want of a slot for a return. */
uint64_t probes_missed(const struct plan *plan)
{
	autofree char *profile = engine_read("kprobe_profile");
	char *rest = profile;
	uint64_t missed = 0;

	/* Each line is NAME HITS MISSES. */
	for (char *line; (line = strsep(&rest, "\n"));) {
		line = skip_blanks(line);
		if (is_watched(plan, strsep(&line, " ")) && line)
			missed += strtoull(strrchr(line, ' ') ?: "", NULL, 10);
	}
	return missed;
}
