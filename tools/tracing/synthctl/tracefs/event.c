// SPDX-License-Identifier: GPL-2.0
/* Finding events, and reading their formats. */
#include <errno.h>
#include <event-parse.h>
#include <unistd.h>

#include "engine/engine.h"
#include "tracefs/event.h"

#define TASK_COMM_LEN 16

#define PATIENCE_MS	3000
#define RETRY_MS	20

static const struct {
	struct field field;
	bool extension;
} common_fields[] = {
	{ { "common_pid", FIELD_NUMBER, 4, true, "int" } },
	{ { "common_cpu", FIELD_NUMBER, 4 } },
	{ { "common_flags", FIELD_NUMBER, 1 } },
	{ { "common_preempt_count", FIELD_NUMBER, 1 } },
	{ { "common_type", FIELD_NUMBER, 2 } },
	{ { "common_timestamp", FIELD_NUMBER, 8 } },
	{ { "common_stacktrace", FIELD_STACK } },
	{ { "common_comm", FIELD_STRING, TASK_COMM_LEN }, true },
	{ { "common_tgid", FIELD_NUMBER, 4, true }, true },
	{ { "common_cgroup", FIELD_NUMBER, 8 }, true },
	{ { "common_user_stack", FIELD_STACK }, true },
	{ { KERNEL_STACK_ID, FIELD_STACK, 8 }, true },
	{ { USER_STACK_ID, FIELD_STACK, 8 }, true },
};

struct event *event_new(const char *system, const char *name)
{
	struct event *event = until_exit(calloc(1, sizeof(*event)));

	event->system = system;
	event->name = name;
	return event;
}

/* Parses one format into @tep, since loading all of them takes seconds. NULL if there is none. */
struct tep_event *event_load(struct tep_handle *tep, const char *system, const char *name)
{
	char *format = engine_read(textf("events/%s/%s/format", system, name));
	struct tep_event *parsed = NULL;

	if (format)
		tep_parse_format(tep, &parsed, format, strlen(format), system);
	free(format);
	return parsed;
}

static struct field describe(const struct tep_format_field *from)
{
	struct field field = {
		.name = textf("%s", from->name),
		.type = textf("%s", from->type),
		.size = from->flags & TEP_FIELD_IS_DYNAMIC ? 0 : from->size,
	};

	if (!(from->flags & TEP_FIELD_IS_ARRAY))
		field.is_signed = from->flags & TEP_FIELD_IS_SIGNED;
	else if (strstr(from->type, "char"))
		field.kind = FIELD_STRING;
	else if (strstr(from->type, "long[]"))
		field.kind = FIELD_STACK;
	else
		field.kind = FIELD_ARRAY;
	return field;
}

/* @spec is SYSTEM:NAME. Returns NULL if there is no such event. */
struct event *event_read(const char *spec)
{
	struct words parts = words_split(spec, ":/");
	struct tep_handle *tep = must(tep_alloc());
	struct tep_event *parsed = NULL;
	struct event *event = NULL;

	if (parts.nr == 2)
		parsed = event_load(tep, parts.at[0], parts.at[1]);
	if (parsed) {
		event = event_new(parts.at[0], parts.at[1]);
		for (struct tep_format_field *f = parsed->format.fields; f; f = f->next)
			event_add_field(event, describe(f));
	}
	tep_free(tep);
	return event;
}

/* @spec is SYSTEM:NAME, SYSTEM/NAME, or a NAME that only one system has. */
struct event *event_find(const char *spec)
{
	struct words parts = words_split(spec, ":/"), all, matches = {};
	const char *typed = words_join(&parts, ":");
	struct event *event = event_read(typed);

	if (event)
		return event;
	all = engine_events();
	for (size_t i = 0; i < all.nr; i++)
		if (!strcmp(strchr(all.at[i], ':') + 1, typed))
			words_add(&matches, all.at[i]);
	if (matches.nr > 1)
		die("'%s' could be any of %s", spec, words_join(&matches, ", "));
	event = matches.nr ? event_read(matches.at[0]) : NULL;
	if (!event)
		die("this kernel has no event '%s'%s", spec, words_nearest(&all, typed));
	return event;
}

/*
 * Writes the @command that removes an event to @file. Linux 7 frees a removed trigger in
 * the background, and until then the event that it switched is busy.
 */
int event_undefine(const char *file, const char *command)
{
	for (int ms = 0; engine_append("", file, command); ms += RETRY_MS) {
		if (errno != EBUSY || ms >= PATIENCE_MS)
			return -1;
		usleep(RETRY_MS * 1000);
	}
	return 0;
}

const char *event_title(const struct event *event)
{
	return textf("%s:%s", event->system, event->name);
}

/* The path of one of the event's files within an instance. */
const char *event_file(const struct event *event, const char *file)
{
	return textf("events/%s/%s/%s", event->system, event->name, file);
}

/* Pointers to the event's fields do not outlast this. */
void event_add_field(struct event *event, struct field field)
{
	event->fields = must_grow(event->fields, event->nr_fields, sizeof(field));
	event->fields[event->nr_fields++] = field;
}

const struct field *event_own_field(const struct event *event, const char *name)
{
	for (size_t i = 0; i < event->nr_fields; i++)
		if (!strcmp(event->fields[i].name, name))
			return &event->fields[i];
	return NULL;
}

/* Also finds the fields that every event has. NULL if there is none. */
const struct field *event_field(const struct event *event, const char *name)
{
	for (size_t i = 0; i < countof(common_fields); i++)
		if (!strcmp(common_fields[i].field.name, name) &&
		    (!common_fields[i].extension || engine->name))
			return &common_fields[i].field;
	return event_own_field(event, name);
}

void event_field_names(const struct event *event, struct words *names)
{
	for (size_t i = 0; i < event->nr_fields; i++)
		if (!words_have(names, event->fields[i].name))
			words_add(names, event->fields[i].name);
	for (size_t i = 0; i < countof(common_fields); i++)
		if (event_field(event, common_fields[i].field.name) &&
		    !field_is_stack_id(&common_fields[i].field) &&
		    !words_have(names, common_fields[i].field.name))
			words_add(names, common_fields[i].field.name);
}

/* Ends the program, with the nearest of the @known names or else with all of them. */
void event_no_field(const char *owner, const char *name, const struct words *known)
{
	const char *nearest = words_nearest(known, name);

	for (size_t i = 0; i < countof(common_fields); i++)
		if (!strcmp(common_fields[i].field.name, name))
			die("stock's hist triggers have no %s; --engine module has", name);
	die("%s has no field '%s'%s", owner, name,
	    *nearest ? nearest : textf("; it has %s", words_join(known, ", ")));
}

/* The field of a synthetic event that takes this field's values. */
const char *field_declaration(const struct field *field)
{
	if (field->kind == FIELD_STACK && !field_is_stack_id(field))
		return textf("unsigned long %s[]", field->name);
	if (field->kind == FIELD_STRING && !field->size)
		return textf("char %s[]", field->name);
	if (field->kind == FIELD_STRING)
		return textf("char %s[%u]", field->name, field->size);
	return textf("%c%u %s", field->is_signed ? 's' : 'u', 8 * field->size, field->name);
}
