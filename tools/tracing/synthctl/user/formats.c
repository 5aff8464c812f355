// SPDX-License-Identifier: GPL-2.0
/* Finds an event's format file, and has libtraceevent parse it. */
#include <event-parse.h>

#include "record/recording.h"
#include "tracefs/files.h"
#include "user/formats.h"

#define PRINT_LABEL "\nprint fmt: "

static char *read_format(const char *system, const char *name)
{
	autofree char *path = must_format("events/%s/%s/format", system, name);
	struct reader *recording = recording_reader();

	return reader_format(recording, system, name) ?: recording ? NULL : tfs_read(path);
}

static void add_field(struct format *format, const struct tep_format_field *field)
{
	format->fields = must_grow(format->fields, format->nr_fields, sizeof(*format->fields));
	format->fields[format->nr_fields++] = (struct hist_record_field){
		.name = field->name,
		.type = field->type,
		.offset = field->offset,
		.size = field->size,
		.is_signed = field->flags & TEP_FIELD_IS_SIGNED,
		.is_stack = (field->flags & TEP_FIELD_IS_DYNAMIC) && strstr(field->type, "long[]"),
	};
}

struct format *format_load(const char *system, const char *name)
{
	struct format *format = must_zalloc(1, sizeof(*format));
	struct tep_event *event = NULL;
	char *text = read_format(system, name);

	format->text = text;
	format->parser = must(tep_alloc());
	if (text)
		tep_parse_format(format->parser, &event, text, strlen(text), system);
	if (!text || !event) {
		format_free(format);
		return NULL;
	}
	format->id = event->id;
	for (const struct tep_format_field *f = event->format.fields; f; f = f->next)
		add_field(format, f);
	trim_end(text);
	text = strstr(text, PRINT_LABEL);
	format->print_format = text ? skip_prefix(text, PRINT_LABEL) : NULL;
	return format;
}

void format_free(struct format *format)
{
	if (!format)
		return;
	tep_free(format->parser);
	free(format->fields);
	free(format->text);
	free(format);
}
