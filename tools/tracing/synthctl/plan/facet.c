// SPDX-License-Identifier: GPL-2.0
/* From a name on the command line to a field, and from the field's values to cells. */
#include "plan/facet.h"
#include "tracefs/files.h"

/* Stock loses or garbles the last of its 16 frames in a synthetic event. */
#define STOCK_GOOD_FRAMES 15

static const struct {
	const char *name;
	unsigned int flags;
} modifiers[] = {
	{ "hex", COLUMN_HEX },
	{ "log2", COLUMN_LOG2 },
	{ "loglin" },
	{ "buckets" },
	{ "sym", COLUMN_SYM },
	{ "sym-offset", COLUMN_OFFSET },
	{ "execname", COLUMN_TASK },
	{ "syscall", COLUMN_SYSCALL },
	{ "usecs", COLUMN_US },
	{ "stacktrace" },
};

/* What any event can say about the current task, and what stands in where the kernel cannot. */
static const struct {
	struct facet facet;
	enum naming from_tid;
} generic[] = {
	{ { "pid", "common_pid" } },
	{ { "cpu", "common_cpu" } },
	{ { "stack", "common_stacktrace" } },
	{ { "comm", "common_comm" }, NAME_TASK_COMM },
	{ { "tgid", "common_tgid" }, NAME_TASK_TGID },
	{ { "cgroup", "common_cgroup", .naming = NAME_CGROUP }, NAME_TASK_CGROUP },
};

static const struct event *event_at(const struct scope *scope, enum side side)
{
	return side == AT_START ? scope->start : scope->end;
}

const struct facet *facet_named(const struct scope *scope, const char *name)
{
	for (const struct facet *facet = scope->named; facet && facet->name; facet++)
		if (!strcmp(facet->name, name))
			return facet;
	return NULL;
}

static bool find_generic(const struct scope *scope, const char *name, struct facet *facet)
{
	for (size_t i = 0; i < countof(generic); i++) {
		if (strcmp(generic[i].facet.name, name) &&
		    (!generic[i].from_tid || strcmp(generic[i].facet.source, name)))
			continue;
		*facet = generic[i].facet;
		facet->name = name;
		facet->side = scope->task_at_start ? AT_START : AT_END;
		if (generic[i].from_tid &&
		    (!kernel_is_extended() || (scope->task && !scope->task_at_start))) {
			facet->source = scope->task ?: "common_pid";
			facet->side = scope->task ? AT_END : facet->side;
			facet->naming = generic[i].from_tid;
		}
		return true;
	}
	return false;
}

static enum naming naming_of_field(const struct event *event, const struct field *field)
{
	if (field->type && !strcmp(field->type, "dev_t"))
		return NAME_DEVICE;
	if (!strcmp(field->name, "__syscall_nr") ||
	    (!strcmp(event->system, "raw_syscalls") && !strcmp(field->name, "id")))
		return NAME_SYSCALL;
	if (after(event->name, "softirq_") && !strcmp(field->name, "vec"))
		return NAME_SOFTIRQ;
	return NAME_NONE;
}

static bool find_field(const struct scope *scope, enum side side, const char *name,
		       struct facet *facet)
{
	const struct event *event = event_at(scope, side);
	const struct field *field = event && name ? event_field(event, name) : NULL;

	if (field)
		*facet = (struct facet){ name, name, side, naming_of_field(event, field), true };
	return field;
}

static struct facet find_name(const struct scope *scope, const char *name)
{
	struct words known = {};
	struct facet facet;

	if (facet_named(scope, name))
		return *facet_named(scope, name);
	if (after(name, "common_") && find_generic(scope, name, &facet))
		return facet;
	if (find_field(scope, AT_START, name, &facet) || find_field(scope, AT_END, name, &facet) ||
	    find_generic(scope, name, &facet))
		return facet;
	for (const struct facet *named = scope->named; named && named->name; named++)
		words_add(&known, named->name);
	for (size_t i = 0; i < countof(generic); i++)
		if (!words_have(&known, generic[i].facet.name))
			words_add(&known, generic[i].facet.name);
	if (scope->start)
		event_field_names(scope->start, &known);
	event_field_names(scope->end, &known);
	event_no_field(scope->title, name, &known);
}

static void set_modifier(struct facet *facet, const char *modifier)
{
	const char *name = keep(strndup(modifier, strcspn(modifier, "=")));
	struct words known = {};
	uint64_t width;

	if (facet->field.kind == FIELD_STRING || facet_is_looked_up(facet))
		misuse("'%s' is not a number, so it takes no .%s", facet->name, name);
	if (strcmp(name, "buckets") ? strcmp(name, modifier) :
	    !parse_unsigned(after(modifier, "buckets=") ?: "", INT64_MAX, &width))
		misuse("only .buckets takes a number, as in .buckets=100");
	for (size_t i = 0; i < countof(modifiers); i++) {
		words_add(&known, modifiers[i].name);
		if (strcmp(modifiers[i].name, name))
			continue;
		facet->modifier = modifier;
		facet->flags = modifiers[i].flags;
		facet->naming = NAME_NONE;
		return;
	}
	misuse("there is no modifier .%s; there are %s", name, words_join(&known, ", "));
}

/* @spec is [start.|end.]NAME[.MODIFIER]. Ends the program if there is no such facet. */
struct facet facet_find(const struct scope *scope, const char *spec)
{
	const char *sided = scope->start ? after(spec, "start.") ?: after(spec, "end.") : NULL;
	char *modifier = textf("%s", sided ?: spec), *name = strsep(&modifier, ".");
	struct facet facet = find_name(scope, name);

	if (sided) {
		enum side side = after(spec, "start.") ? AT_START : AT_END;

		if (!find_field(scope, side, name, &facet))
			die("%s has no field '%s'", event_title(event_at(scope, side)), name);
		facet.name = textf("%s_%s", side == AT_START ? "start" : "end", name);
	}
	if (!event_field(event_at(scope, facet.side), facet.source))
		die("this kernel's %s has no field '%s'", event_title(event_at(scope, facet.side)),
		    facet.source);
	facet.field = *event_field(event_at(scope, facet.side), facet.source);
	facet.slot = facet.source;
	if (facet.field.kind == FIELD_ARRAY)
		die("'%s' is an array; only numbers, strings and stacks can be used", name);
	if (modifier)
		set_modifier(&facet, modifier);
	return facet;
}

/* Its value is not in the event, but is found from a thread's id afterwards. */
bool facet_is_looked_up(const struct facet *facet)
{
	return facet->naming >= NAME_TASK_COMM;
}

/* Stock can name the current task in a key, which works for one that has since ended. */
bool facet_is_execname(const struct facet *facet)
{
	if (facet->naming == NAME_TASK_COMM)
		return facet->side == AT_END && !strcmp(facet->source, "common_pid");
	return facet->flags & COLUMN_TASK;
}

/* As it stands after keys=. */
const char *facet_key(const struct facet *facet)
{
	if (facet_is_execname(facet) && !strcmp(facet->source, "common_pid"))
		return "common_pid.execname";
	if (facet->field.kind == FIELD_STACK)
		return after(facet->slot, "common_") ? facet->slot :
						       textf("%s.stacktrace", facet->slot);
	if (facet->naming == NAME_SYMBOL)
		return textf("%s.sym", facet->slot);
	return facet->modifier ? textf("%s.%s", facet->slot, facet->modifier) : facet->slot;
}

static bool is_tracing_frame(const char *frame)
{
	static const char *const prefixes[] = {
		"trace_event_",
		"__traceiter_",
		"event_triggers_call",
		"event_hist_trigger",
		"hist_",
		"action_trace",
		"synth_",
	};

	for (size_t i = 0; i < countof(prefixes); i++)
		if (after(frame, prefixes[i]))
			return true;
	return false;
}

static void set_stack(const struct facet *facet, const char *text, struct cell *owner)
{
	char *frames = must_format("%s", text), *first = frames, *end = frames;

	for (int i = 0; *end && i < STOCK_GOOD_FRAMES; i++)
		end = strchrnul(end + 1, '\n');
	if (!kernel_is_extended() && !after(facet->slot, "common_"))
		*end = '\0';
	while (is_tracing_frame(first) && strchr(first, '\n'))
		first = strchr(first, '\n') + 1;
	cell_set(owner, cell_stack(first));
	free(frames);
}

static struct cell named(const struct facet *facet, struct cell number)
{
	const char *name = number.text ?: name_of(facet->naming, number.num.bits);

	if (facet->labelled)
		return cell_labelled(number.num, name);
	if (facet->naming == NAME_TASK_TGID && num_parse(name, 10, &number.num))
		return cell_number(number.num);
	return cell_string(name);
}

/* Sets @owner to what the user should see for @from, which the kernel gave. */
void facet_cell(const struct facet *facet, struct cell from, struct cell *owner)
{
	char digits[NUM_TEXT_SIZE];

	if (from.type == CELL_STACK) {
		set_stack(facet, from.text, owner);
		return;
	}
	if (from.type == CELL_NUMBER && facet->field.kind == FIELD_STRING)
		from = cell_string(num_text(from.num, digits));
	/* Stock prints every number without a sign. */
	if (from.type == CELL_NUMBER && facet->field.is_signed && !facet->modifier)
		from.num = num_int((int64_t)from.num.bits);
	cell_set(owner, from.type == CELL_NUMBER && facet->naming ? named(facet, from) : from);
}
