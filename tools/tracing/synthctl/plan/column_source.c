// SPDX-License-Identifier: GPL-2.0
/* From a name on the command line to a field, and from the field's values to cells. */
#include "plan/column_source.h"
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
	struct column_source source;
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

const struct column_source *source_named(const struct scope *scope, const char *name)
{
	for (const struct column_source *source = scope->named; source && source->name; source++)
		if (!strcmp(source->name, name))
			return source;
	return NULL;
}

static bool find_generic(const struct scope *scope, const char *name, struct column_source *source)
{
	for (size_t i = 0; i < countof(generic); i++) {
		if (strcmp(generic[i].source.name, name) &&
		    (!generic[i].from_tid || strcmp(generic[i].source.field_name, name)))
			continue;
		*source = generic[i].source;
		source->name = name;
		source->side = scope->task_at_start ? AT_START : AT_END;
		if (generic[i].from_tid &&
		    (!tfs_is_extended() || (scope->task && !scope->task_at_start))) {
			source->field_name = scope->task ?: "common_pid";
			source->side = scope->task ? AT_END : source->side;
			source->naming = generic[i].from_tid;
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
	if (skip_prefix(event->name, "softirq_") && !strcmp(field->name, "vec"))
		return NAME_SOFTIRQ;
	return NAME_NONE;
}

static bool find_field(const struct scope *scope, enum side side, const char *name,
		       struct column_source *source)
{
	const struct event *event = event_at(scope, side);
	const struct field *field = event && name ? event_field(event, name) : NULL;

	if (field)
		*source = (struct column_source){
			name, name, side, naming_of_field(event, field), true,
		};
	return field;
}

static struct column_source find_name(const struct scope *scope, const char *name)
{
	struct words known = {};
	struct column_source source;

	if (source_named(scope, name))
		return *source_named(scope, name);
	if (skip_prefix(name, "common_") && find_generic(scope, name, &source))
		return source;
	if (find_field(scope, AT_START, name, &source) ||
	    find_field(scope, AT_END, name, &source) || find_generic(scope, name, &source))
		return source;
	for (const struct column_source *named = scope->named; named && named->name; named++)
		words_add(&known, named->name);
	for (size_t i = 0; i < countof(generic); i++)
		if (!words_have(&known, generic[i].source.name))
			words_add(&known, generic[i].source.name);
	if (scope->start)
		event_field_names(scope->start, &known);
	event_field_names(scope->end, &known);
	event_no_field(scope->title, name, &known);
}

static void set_modifier(struct column_source *source, const char *modifier)
{
	const char *name = until_exit(strndup(modifier, strcspn(modifier, "=")));
	struct words known = {};
	uint64_t width;

	if (source->field.kind == FIELD_STRING || source_is_looked_up(source))
		misuse("'%s' is not a number, so it takes no .%s", source->name, name);
	if (strcmp(name, "buckets") ? strcmp(name, modifier) :
	    !parse_unsigned(skip_prefix(modifier, "buckets=") ?: "", INT64_MAX, &width))
		misuse("only .buckets takes a number, as in .buckets=100");
	for (size_t i = 0; i < countof(modifiers); i++) {
		words_add(&known, modifiers[i].name);
		if (strcmp(modifiers[i].name, name))
			continue;
		source->modifier = modifier;
		source->flags = modifiers[i].flags;
		source->naming = NAME_NONE;
		return;
	}
	misuse("there is no modifier .%s; there are %s", name, words_join(&known, ", "));
}

/* @spec is [start.|end.]NAME[.MODIFIER]. Ends the program if there is no such column. */
struct column_source source_find(const struct scope *scope, const char *spec)
{
	const char *sided = scope->start ?
			    skip_prefix(spec, "start.") ?: skip_prefix(spec, "end.") : NULL;
	char *modifier = textf("%s", sided ?: spec), *name = strsep(&modifier, ".");
	struct column_source source = find_name(scope, name);

	if (sided) {
		enum side side = skip_prefix(spec, "start.") ? AT_START : AT_END;

		if (!find_field(scope, side, name, &source))
			die("%s has no field '%s'", event_title(event_at(scope, side)), name);
		source.name = textf("%s_%s", side == AT_START ? "start" : "end", name);
	}
	if (!event_field(event_at(scope, source.side), source.field_name))
		die("this kernel's %s has no field '%s'", event_title(event_at(scope, source.side)),
		    source.field_name);
	source.field = *event_field(event_at(scope, source.side), source.field_name);
	source.slot = source.field_name;
	if (source.field.kind == FIELD_ARRAY)
		die("'%s' is an array; only numbers, strings and stacks can be used", name);
	if (modifier)
		set_modifier(&source, modifier);
	return source;
}

/* Its value is not in the event, but is found from a thread's id afterwards. */
bool source_is_looked_up(const struct column_source *source)
{
	return source->naming >= NAME_TASK_COMM;
}

/* Stock can name the current task in a key, which works for one that has since ended. */
bool source_is_execname(const struct column_source *source)
{
	if (source->naming == NAME_TASK_COMM)
		return source->side == AT_END && !strcmp(source->field_name, "common_pid");
	return source->flags & COLUMN_TASK;
}

/* As it stands after keys=. */
const char *source_key(const struct column_source *source)
{
	if (source_is_execname(source) && !strcmp(source->field_name, "common_pid"))
		return "common_pid.execname";
	if (source->field.kind == FIELD_STACK)
		return skip_prefix(source->slot, "common_") ? source->slot :
							      textf("%s.stacktrace", source->slot);
	if (source->naming == NAME_SYMBOL)
		return textf("%s.sym", source->slot);
	return source->modifier ? textf("%s.%s", source->slot, source->modifier) : source->slot;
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
		if (skip_prefix(frame, prefixes[i]))
			return true;
	return false;
}

static void set_stack(const struct column_source *source, const char *text, struct cell *owner)
{
	char *frames = must_format("%s", text), *first = frames, *end = frames;

	for (int i = 0; *end && i < STOCK_GOOD_FRAMES; i++)
		end = strchrnul(end + 1, '\n');
	if (!tfs_is_extended() && !skip_prefix(source->slot, "common_"))
		*end = '\0';
	while (is_tracing_frame(first) && strchr(first, '\n'))
		first = strchr(first, '\n') + 1;
	cell_set(owner, cell_stack(first));
	free(frames);
}

static struct cell named(const struct column_source *source, struct cell number)
{
	const char *name = number.text ?: name_of(source->naming, number.num.bits);

	if (source->labelled)
		return cell_labelled(number.num, name);
	if (source->naming == NAME_TASK_TGID && num_parse(name, 10, &number.num))
		return cell_number(number.num);
	return cell_string(name);
}

/* Sets @owner to what the user should see for @from, which the kernel gave. */
void source_cell(const struct column_source *source, struct cell from, struct cell *owner)
{
	char digits[NUM_TEXT_SIZE];

	if (from.type == CELL_STACK) {
		set_stack(source, from.text, owner);
		return;
	}
	if (from.type == CELL_NUMBER && source->field.kind == FIELD_STRING)
		from = cell_string(num_text(from.num, digits));
	/* Stock prints every number without a sign. */
	if (from.type == CELL_NUMBER && source->field.is_signed && !source->modifier)
		from.num = num_int((int64_t)from.num.bits);
	cell_set(owner, from.type == CELL_NUMBER && source->naming ? named(source, from) : from);
}
