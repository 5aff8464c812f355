// SPDX-License-Identifier: GPL-2.0
/* From a name on the command line to a field, and from the field's values to cells. */
#include "engine/engine.h"
#include "plan/column_source.h"
#include "plan/target.h"

/*
 * A function that returns an int leaves the upper half of the register zero, so that an
 * error, from -4095 to -1, reads as just under 2^32. This formula gives it its sign back. The
 * outer min() changes nothing, but makes it a call, which save() can work out when it needs it.
 */
#define ABOVE(number)	"max(0,min(1,%1$s-" #number "))"
#define SIGNED_ERROR	"min(%1$s,%1$s-(" ABOVE(4294963200) "-" ABOVE(4294967295) ")*4294967296)"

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

/**
 * struct generic - something that any event can say about a task
 * @source: the column, when that task is the current one
 * @formula: how to get it for the thread that a field names, or NULL
 * @type: of that formula
 */
static const struct generic {
	struct column_source source;
	const char *formula;
	struct field type;
} generic[] = {
	{ { "pid", "common_pid" } },
	{ { "cpu", "common_cpu" } },
	{ { "stack", KERNEL_STACK_ID } },
	{ { "user_stack", USER_STACK_ID } },
	{ { "comm", "common_comm" }, "comm(%s)", COMM_RESULT },
	{ { "tgid", "common_tgid" }, "tgid(%s)", SIGNED_RESULT },
	{ { "cgroup", "common_cgroup", .naming = NAME_CGROUP }, "cgroup(%s)", UNSIGNED_RESULT },
};

static bool keeps_frames;

void sources_keep_frames(void)
{
	keeps_frames = true;
}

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

/* The trigger language's names for the two stacks stand for those that are not cut short. */
static const char *generic_name(const char *name)
{
	if (!strcmp(name, "common_stacktrace"))
		return "stack";
	return strcmp(name, "common_user_stack") ? name : "user_stack";
}

static bool find_generic(const struct scope *scope, const char *name, struct column_source *source)
{
	for (size_t i = 0; i < countof(generic); i++) {
		if (strcmp(generic[i].source.name, generic_name(name)) &&
		    (!generic[i].formula || strcmp(generic[i].source.field_name, name)))
			continue;
		*source = generic[i].source;
		source->name = name;
		source->side = scope->task_at_start ? AT_START : AT_END;
		if (keeps_frames && !strcmp(source->field_name, KERNEL_STACK_ID))
			source->field_name = "common_stacktrace";
		/* The code that began something is what tells one sample from another. */
		if (scope->start && !strcmp(source->field_name, USER_STACK_ID))
			source->side = AT_START;
		if (generic[i].formula && scope->start_task) {
			source->field_name = scope->start_task;
			source->side = AT_START;
			source->formula = generic[i].formula;
			source->field = generic[i].type;
		}
		return true;
	}
	return false;
}

static bool is_result(const struct field *field)
{
	struct words names = words_split("ret retval res err error", " ");

	return field->is_signed && words_have(&names, field->name);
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
	/* A program's function has its error in errno, and its -1 does not mean EPERM. */
	if (is_result(field) && !event->in_program)
		return NAME_RETURN;
	if (event->function && field->kind == FIELD_NUMBER && !skip_prefix(field->name, "common_"))
		return NAME_ADDRESS;
	return strcmp(field->name, "common_cgroup") ? NAME_NONE : NAME_CGROUP;
}

static bool find_field(const struct scope *scope, enum side side, const char *name,
		       struct column_source *source)
{
	const struct event *event = event_at(scope, side);
	const struct field *field = event && name ? event_field(event, name) : NULL;

	if (field)
		*source = (struct column_source){
			name, name, side, naming_of_field(event, field), .labelled = true,
			.flags = !field->kind && strchr(field->type ?: "", '*') ? COLUMN_HEX : 0,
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

	if (source->field.kind == FIELD_STRING ||
	    (field_is_stack_id(&source->field) && strcmp(name, "stacktrace")))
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
		source->labels = NULL;
		return;
	}
	misuse("there is no modifier .%s; there are %s", name, words_join(&known, ", "));
}

/* The arguments of a system call or a probe are in whichever namespace their caller is. */
static bool is_pid(const struct event *event, const struct column_source *source)
{
	const char *last_word = strrchr(source->name, '_') ? strrchr(source->name, '_') + 1 :
							     source->name;

	if (source->field.kind != FIELD_NUMBER || source->field.size < sizeof(int))
		return false;
	if ((event->function || !strcmp(event->system, "syscalls")) &&
	    !skip_prefix(source->field_name, "common_"))
		return false;
	return !strcmp(last_word, "pid") || !strcmp(last_word, "tgid") ||
	       (source->field.type && !strcmp(source->field.type, "pid_t"));
}

/* Has the engine correct the values that would mislead as the event gives them. */
static void add_corrections(const struct scope *scope, struct column_source *source)
{
	const struct event *event = event_at(scope, source->side);

	if (source->naming == NAME_SYSCALL && !strcmp(event->system, "raw_syscalls")) {
		source->formula = SYSCALL_FORMULA;
		source->field = (struct field)SIGNED_RESULT;
	} else if (!strcmp(source->field.type ?: "", RETURN_TYPE)) {
		source->formula = SIGNED_ERROR;
		source->is_dear = source->side != AT_START;
	} else if (is_pid(event, source) && in_pid_namespace()) {
		source->formula = textf("vpid(%s)", source->formula ?: "%s");
		source->field = (struct field)SIGNED_RESULT;
	}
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

		if (strchr(source.field_name, '('))
			source.side = side;
		else if (!find_field(scope, side, name, &source))
			die("%s has no field '%s'", event_title(event_at(scope, side)), name);
		source.name = textf("%s_%s", side == AT_START ? "start" : "end", name);
	}
	if (!event_field(event_at(scope, source.side), source.field_name))
		die("this kernel's %s has no field '%s'", event_title(event_at(scope, source.side)),
		    source.field_name);
	if (!source.formula)
		source.field = *event_field(event_at(scope, source.side), source.field_name);
	/* A field of task_time is a number to all but synthctl. */
	if (source_named(scope, name) && source_named(scope, name)->field.kind == FIELD_STACK)
		source.field.kind = FIELD_STACK;
	if (engine->is_recorded && strstr(name, "user_stack") && source.field.kind == FIELD_STACK)
		die("a recording has no user stacks, so '%s' cannot be a key", name);
	source.labels = source.labels ?: source.field.labels;
	if (source.field.kind == FIELD_ARRAY)
		die("'%s' is an array; only numbers, strings and stacks can be used", name);
	if (modifier)
		set_modifier(&source, modifier);
	if (!(source.flags & COLUMN_TASK))
		add_corrections(scope, &source);
	source.slot = source_value(&source, source.field_name, NULL);
	return source;
}

/* The same for a field that a filter tests, which may also be an array of the event. */
struct column_source source_find_tested(const struct scope *scope, const char *name)
{
	struct column_source source = find_name(scope, name);
	const struct field *field = event_field(event_at(scope, source.side), source.field_name);

	if ((field && field->kind == FIELD_STACK) || source.field.kind == FIELD_STACK)
		die("'%s' is a stack, which a filter cannot test", name);
	if (field && field->kind == FIELD_ARRAY && !source.formula)
		return source;
	return source_find(scope, name);
}

/* The column as an expression, in a trigger that knows its field and the latency by these names. */
const char *source_value(const struct column_source *source, const char *field,
			 const char *latency)
{
	return source->formula ? textf(source->formula, field, latency ?: "") : field;
}

/* Can a filter on the event itself test it? */
bool source_is_plain(const struct column_source *source)
{
	for (size_t i = 0; i < countof(generic); i++)
		if (generic[i].formula && !strcmp(generic[i].source.field_name, source->field_name))
			return false;
	return !strcmp(source->name, source->field_name) && !source->formula;
}

/* Does it have at most about as many values as there are threads? */
bool source_is_few(const struct column_source *source)
{
	if (source->labels)
		return true;
	if (source_has_user_frames(source))
		return false;
	if (source->flags & (COLUMN_NS | COLUMN_HEX) || source->naming == NAME_ADDRESS ||
	    source->naming == NAME_RETURN)
		return false;
	return !source->labelled || source->naming || source->flags & COLUMN_LOG2 ||
	       !strcmp(source->field_name, "common_pid") ||
	       !strcmp(source->field_name, "common_cpu");
}

bool source_has_user_frames(const struct column_source *source)
{
	return field_is_stack_id(&source->field) &&
	       (strstr(source->name, "user_stack") || strstr(source->name, "waker_stack") ||
		source->is_caller);
}

/* As it stands after keys=. */
const char *source_key(const struct column_source *source)
{
	/* No other field takes this modifier. */
	if (source->flags & COLUMN_TASK && !strcmp(source->field_name, "common_pid"))
		return "common_pid.execname";
	if (field_is_stack_id(&source->field))
		return source->slot;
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

static const char *without_tracing_frames(const char *frames)
{
	while (is_tracing_frame(frames) && strchr(frames, '\n'))
		frames = strchr(frames, '\n') + 1;
	return frames;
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

static struct cell labelled(const struct label *labels, struct cell number)
{
	while (labels->name && labels->value != number.num.bits)
		labels++;
	return labels->name ? cell_string(labels->name) : number;
}

/* Sets @owner to what the user should see for @from, which the kernel gave. */
void source_cell(const struct column_source *source, struct cell from, struct cell *owner)
{
	char digits[NUM_TEXT_SIZE];

	if (from.type == CELL_NUMBER && source->labels)
		from = labelled(source->labels, from);
	if (from.type == CELL_STACK && !strstr(source->name, "user_stack"))
		from = cell_stack(without_tracing_frames(from.text));
	if (from.type == CELL_NUMBER && source->field.kind == FIELD_STRING)
		from = cell_string(num_text(from.num, digits));
	if (from.type == CELL_NUMBER && source->field.is_signed && !source->modifier)
		from.num = num_int((int64_t)from.num.bits);
	cell_set(owner, from.type == CELL_NUMBER && source->naming ? named(source, from) : from);
}
