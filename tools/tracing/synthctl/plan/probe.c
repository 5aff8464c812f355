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

/* The engine's own probes of functions, and the field in which they name a call. */
#define CALLS_FILE	"hist_calls"
#define CALL		"_call"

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

static size_t return_slots(const struct places *places)
{
	return MIN(RETURN_SLOTS, ALL_RETURN_SLOTS / places->nr);
}

/* This is how dynamic_events knows the kind of a probe. */
static const char *probe_type(const struct places *places, bool on_return)
{
	if (!on_return)
		return "p";
	return places->in_program ? "r" : textf("r%zu", return_slots(places));
}

/* Gives @event its fields, and returns the words that fetch them. */
static struct words describe(struct event *event, const struct places *places, bool on_return,
			     const char *arguments)
{
	struct words typed = words_split(arguments, BLANKS);
	bool has_result = on_return && !typed.nr && !own_argument(places->at, "ret");

	event->function = places->at[0].at;
	event->on_return = on_return;
	event->in_program = places->in_program;
	if (has_result)
		words_add(&typed, "ret=$retval:s64");
	add_fields(event, places, &typed);
	if (has_result)
		event->fields[event->nr_fields - 1].type = RETURN_TYPE;
	return typed;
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
	struct words typed = describe(event, places, on_return, arguments);

	/* Go moves its stacks, and ends if it finds the probe's return address on one. */
	if (on_return && places->go_file)
		die("%s is a Go program, which a return probe would kill; pair two uprobes",
		    places->go_file);
	event->frame = frame_at(on_return, places->word_size);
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

/* A kprobe event has to find a place that we could not, as it also refuses an ambiguous one. */
static bool engine_can_probe(const struct places *places)
{
	autofree char *calls = places->in_program ? NULL : engine_read(CALLS_FILE);

	for (size_t i = 0; i < places->nr; i++)
		if (!places->at[i].id)
			return false;
	return calls;
}

/* The call's id is the last field, and is not offered as a column. */
static struct words plan_call_event(struct plan *plan, struct event *event,
				    const struct places *places, bool on_return,
				    const char *arguments)
{
	struct words typed = describe(event, places, on_return, arguments);

	words_add(&typed, CALL "=$call");
	event_add_field(event, argument_field(CALL "=$call"));
	plan_synthetic(plan, event);
	event->nr_fields--;
	event->call = CALL;
	return typed;
}

/* EVENT(VALUE,...) for place number @index. */
static const char *emission_at(const struct places *places, size_t index, const struct event *event,
			       const struct words *typed)
{
	struct words values = arguments_at(places, index, typed);

	for (size_t i = 0; i < values.nr; i++)
		values.at[i] = strchr(values.at[i], '=') + 1;
	return textf("%s(%s)", event->name, words_join(&values, ","));
}

/**
 * probe_plan_calls() - make the two events that fire at the entries and the returns of functions
 * @plan: gets the steps
 * @places: the functions
 * @arguments: as for probe_plan(), of the entry and of the return
 * @events: gets the two events
 *
 * The engine's own probes cost much less than kprobe events, so those are the second choice.
 */
void probe_plan_calls(struct plan *plan, const struct places *places,
		      const char *const arguments[2], struct event *events[2])
{
	struct words typed[2];

	if (!engine_can_probe(places)) {
		events[0] = probe_plan(plan, places, false, arguments[0]);
		events[1] = probe_plan(plan, places, true, arguments[1]);
		return;
	}
	for (size_t i = 0; i < 2; i++) {
		events[i] = plan_new_synthetic(plan, i ? "return" : "entry");
		typed[i] = plan_call_event(plan, events[i], places, i, arguments[i]);
	}
	for (size_t i = 0; i < places->nr; i++)
		plan_add(plan, (struct step){
			.folder = plan->folder,
			.file = CALLS_FILE,
			.text = textf("%s %s %s slots=%zu", places->at[i].at,
				      emission_at(places, i, events[0], &typed[0]),
				      emission_at(places, i, events[1], &typed[1]),
				      return_slots(places)),
			.undo = i ? NULL : "clear",
			.purpose = textf("probe %s", places->at[i].name),
		});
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
	autofree char *path = must_format("%s" CALLS_FILE, plan->folder);
	autofree char *profile = engine_read("kprobe_profile"), *calls = engine_read(path);
	char *rest = profile;
	uint64_t missed = 0;

	for (char *at = calls; at && (at = strstr(at, "# missed "));)
		missed += strtoull(skip_prefix(at, "# missed "), &at, 10);
	/* Each line is NAME HITS MISSES. */
	for (char *line; (line = strsep(&rest, "\n"));) {
		line = skip_blanks(line);
		if (is_watched(plan, strsep(&line, " ")) && line)
			missed += strtoull(strrchr(line, ' ') ?: "", NULL, 10);
	}
	return missed;
}
