// SPDX-License-Identifier: GPL-2.0
/*
 * Events that are made for one run: the relay of trace_marker, and the probes
 *
 *	kprobe:FUNCTION [NAME=FETCH[:TYPE]...]		kretprobe:...
 *	uprobe:FILE:FUNCTION [NAME=FETCH[:TYPE]...]	uretprobe:...
 *	usdt:FILE:[PROVIDER:]NAME [NAME=FETCH[:TYPE]...]
 *
 * A probe with several places is one event, for which the kernel wants the same fields at each.
 */
#include <ctype.h>
#include <sys/param.h>
#include <sys/utsname.h>

#include "engine/engine.h"
#include "plan/column_source.h"
#include "plan/condition.h"
#include "plan/probe.h"
#include "plan/sizes.h"
#include "tracefs/event_filter.h"
#include "tracefs/files.h"

/* The argument with the stack pointer. */
#define FRAME "_frame"

/* So many calls can wait for a return probe in the kernel: of one function, and of all. */
#define RETURN_SLOTS		4096
#define ALL_RETURN_SLOTS	131072

static const struct probe_kind {
	const char *prefix;
	struct places *(*find)(const char *operand, const struct words *pids);
	bool on_return;
} kinds[] = {
	{ "kprobe:", kernel_places },
	{ "kretprobe:", kernel_places, true },
	{ "uprobe:", user_places },
	{ "uretprobe:", user_places, true },
	{ "usdt:", usdt_places },
};

static struct field argument_field(const char *argument)
{
	const char *type = strrchr(argument, ':') ? strrchr(argument, ':') + 1 : "";
	struct field field = { .name = until_exit(strndup(argument, strcspn(argument, "="))) };
	/* A bit field, bWIDTH@OFFSET/BITS, has the size of what contains it. */
	const char *size = strrchr(type, '/') ?: type;
	uint64_t bits;

	if (!strchr(argument, '=') || !is_name(field.name))
		misuse("a probe's argument is NAME=FETCH[:TYPE], not '%s'", argument);
	if (strchr(type, '[')) {
		field.kind = FIELD_ARRAY;
	} else if (strstr(type, "str") || strcasestr(argument, "=$comm")) {
		field.kind = FIELD_STRING;
	} else {
		field.size = *size && parse_unsigned(size + 1, 64, &bits) ? bits / 8 : sizeof(long);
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

	if (!word_size)
		return NULL;
	uname(&system);
	if (strstr(system.machine, "86"))
		return textf(FRAME "+%u", on_return ? 0 : word_size);
	return strcmp(system.machine, "aarch64") ? NULL : FRAME;
}

/* The FETCH:TYPE of @place's own argument @name, or NULL. */
static const char *own_argument(const struct place *place, const char *name)
{
	return words_after(&place->arguments, textf("%s=", name));
}

/* Is @argument, of the first place, at each place and of one type? */
static bool is_everywhere(const struct places *places, const char *argument)
{
	for (size_t i = 1; i < places->nr; i++) {
		const char *there = own_argument(&places->at[i], argument_field(argument).name);

		if (!there || strcmp(strrchr(there, ':'), strrchr(argument, ':')))
			return false;
	}
	return true;
}

/* A uprobe has no $argN of its own, so there that stands for the argument of a static probe. */
static const char *with_own_arguments(const struct place *place, const char *argument)
{
	const char *at = strstr(argument, "$arg"), *name, *own;

	if (!at)
		return argument;
	name = textf("%.*s", (int)strspn(at + 1, "arg0123456789"), at + 1);
	own = own_argument(place, name);
	if (!own)
		die("%s has no $%s that can be fetched", place->name, name);
	/* If the user gives no type, it has its own. */
	if (!strcmp(strchr(argument, '=') + 2, name))
		return textf("%.*s%s", (int)(at - argument), argument, own);
	return textf("%.*s%.*s%s", (int)(at - argument), argument, (int)(strrchr(own, ':') - own),
		     own, at + 1 + strlen(name));
}

static bool fetches_function(const char *argument)
{
	return !strcmp(strchr(argument, '=') ?: "", "=" FETCH_FUNCTION);
}

/* All the arguments of place number @index: those that each has of its own, and the @typed. */
static struct words arguments_at(const struct places *places, size_t index,
				 const struct words *typed)
{
	const struct place *place = &places->at[index];
	const struct words *first = &places->at[0].arguments;
	struct words all = {};

	for (size_t i = 0; i < first->nr; i++) {
		const char *name = argument_field(first->at[i]).name;

		if (is_everywhere(places, first->at[i]) && !words_after(typed, textf("%s=", name)))
			words_add(&all, textf("%s=%s", name, own_argument(place, name)));
	}
	for (size_t i = 0; i < typed->nr; i++) {
		const char *argument = typed->at[i], *name = argument_field(argument).name;

		if (fetches_function(argument))
			argument = textf("%s=\\%zu:u32", name, index);
		else if (places->in_program)
			argument = with_own_arguments(place, argument);
		words_add(&all, argument);
	}
	return all;
}

static const struct label *function_labels(const struct places *places)
{
	struct label *labels = until_exit(calloc(places->nr + 1, sizeof(*labels)));

	for (size_t i = 0; i < places->nr; i++)
		labels[i] = (struct label){ i, places->at[i].name };
	return labels;
}

static void add_fields(struct event *event, const struct places *places, const struct words *typed)
{
	struct words all = arguments_at(places, 0, typed);

	for (size_t i = 0; i < all.nr; i++) {
		struct field field = argument_field(all.at[i]);

		if (words_have(typed, textf("%s=" FETCH_FUNCTION, field.name)))
			field.labels = function_labels(places);
		event_add_field(event, field);
	}
}

/* This is how dynamic_events knows the kind of a probe. */
static const char *probe_type(const struct places *places, bool on_return)
{
	if (!on_return)
		return "p";
	return places->in_program ? "r" :
	       textf("r%zu", MIN(RETURN_SLOTS, ALL_RETURN_SLOTS / places->nr));
}

/**
 * probe_plan() - make an event that fires at some places
 * @plan: gets the steps
 * @places: those places
 * @on_return: it fires when their functions return
 * @arguments: its fields, as words of the form NAME=FETCH[:TYPE]. If there are none, a return
 *	has the field "ret".
 *
 * Return: the event.
 */
struct event *probe_plan(struct plan *plan, const struct places *places, bool on_return,
			 const char *arguments)
{
	/* kprobe_profile leaves out the system, so the name itself must be the run's own. */
	struct event *event = event_new(plan->name,
					plan_unique(plan, textf("%s_probe", plan->name)));
	struct words typed = words_split(arguments, BLANKS);
	bool has_result = on_return && !typed.nr && !own_argument(places->at, "ret");

	/* Go moves its stacks, and ends if it finds the probe's return address on one. */
	if (on_return && places->go_file)
		die("%s is a Go program, which a return probe would kill; pair two uprobes",
		    places->go_file);
	event->function = places->at[0].at;
	event->on_return = on_return;
	event->in_program = places->in_program;
	event->frame = frame_at(on_return, places->word_size);
	if (has_result)
		words_add(&typed, "ret=$retval:s64");
	add_fields(event, places, &typed);
	if (has_result)
		event->fields[event->nr_fields - 1].type = RETURN_TYPE;
	if (event->frame)
		words_add(&typed, FRAME "=$stack");
	for (size_t i = 0; i < places->nr; i++) {
		struct words all = arguments_at(places, i, &typed);
		struct step *step;

		plan_define(plan, event, probe_type(places, on_return),
			    textf("%s %s", places->at[i].at, words_join(&all, " ")));
		step = &plan->steps[plan->nr_steps - 1];
		step->purpose = textf("probe %s", places->at[i].name);
		/* The others join the first one's event, and go with it. */
		if (i)
			step->undo = NULL;
	}
	return event;
}

static const struct probe_kind *kind_of(const char *spec)
{
	for (size_t i = 0; i < countof(kinds); i++)
		if (skip_prefix(spec, kinds[i].prefix))
			return &kinds[i];
	return NULL;
}

/* Whether @spec names a probe, and not an event that exists. */
bool names_probe(const char *spec)
{
	return kind_of(spec);
}

/* The operand ends at the first blank that is not among the parameters of a C++ function. */
static struct event *plan_typed_probe(struct plan *plan, const struct probe_kind *kind,
				      const char *spec)
{
	const char *operand = skip_blanks(skip_prefix(spec, kind->prefix)), *end = operand;

	for (int depth = 0; *end && (depth > 0 || !isspace((unsigned char)*end)); end++)
		depth += (*end == '(') - (*end == ')');
	if (end == operand)
		misuse("'%s' needs a function", kind->prefix);
	operand = textf("%.*s", (int)(end - operand), operand);
	return probe_plan(plan, kind->find(operand, &plan->pids), kind->on_return, end);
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
	struct event *event;

	if (engine->require)
		engine->require(&(struct words){ &spec, 1 });
	if (condition) {
		spec = until_exit(strndup(spec, condition - spec));
		condition = filter_typed(skip_prefix(condition, " if "));
	}
	event = kind_of(spec) ? plan_typed_probe(plan, kind_of(spec), spec) : event_find(spec);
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
