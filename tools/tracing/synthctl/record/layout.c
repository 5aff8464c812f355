// SPDX-License-Identifier: GPL-2.0
/* Finding fields in format files, and reading them from records. */
#include <event-parse.h>
#include <sys/param.h>

#include "record/layout.h"
#include "util/util.h"

/* The field at @offset has the length of its data, and where that is from @base on. */
struct dynamic {
	uint32_t offset;
	uint32_t base;
};

struct outline {
	uint64_t size;
	size_t nr;
	struct dynamic dynamic[];
};

unsigned int layout_id(const char *format)
{
	const char *line = format ? strstr(format, "\nID: ") : NULL;
	unsigned long id = line ? strtoul(skip_prefix(line, "\nID: "), NULL, 10) : 0;

	return id <= UINT16_MAX ? id : 0;
}

static struct tep_event *parse(struct tep_handle *tep, const char *format)
{
	struct tep_event *event = NULL;

	if (format)
		tep_parse_format(tep, &event, format, strlen(format), "any");
	return event;
}

void layout_find(const char *format, const char *const *names, struct place *places, size_t nr)
{
	struct tep_handle *tep = must(tep_alloc());
	struct tep_event *event = parse(tep, format);

	for (size_t i = 0; i < nr; i++) {
		struct tep_format_field *field = event ? tep_find_field(event, names[i]) : NULL;

		places[i] = field ? (struct place){ field->offset, field->size } : (struct place){};
	}
	tep_free(tep);
}

static struct outline *outline_field(struct outline *outline, const struct tep_format_field *field)
{
	uint64_t end = (uint64_t)(uint32_t)field->offset + (uint32_t)field->size;

	/* The format of a stack has room for eight frames, whatever its depth. */
	if (strcmp(field->name, "caller"))
		outline->size = MAX(outline->size, end);
	if (!(field->flags & TEP_FIELD_IS_DYNAMIC))
		return outline;
	outline->size = MAX(outline->size, (uint32_t)field->offset + sizeof(uint32_t));
	outline = must(realloc(outline, sizeof(*outline) +
			       (outline->nr + 1) * sizeof(*outline->dynamic)));
	outline->dynamic[outline->nr++] = (struct dynamic){
		field->offset,
		field->flags & TEP_FIELD_IS_RELATIVE ? field->offset + sizeof(uint32_t) : 0,
	};
	return outline;
}

struct outline *outline_add(struct outline *outline, const char *format)
{
	struct tep_handle *tep = must(tep_alloc());
	const struct tep_event *event = parse(tep, format);

	outline = outline ?: must_zalloc(1, sizeof(*outline));
	outline->size = MAX(outline->size, event ? sizeof(struct record_common) : UINT64_MAX);
	for (struct tep_format_field *f = event ? event->format.fields : NULL; f; f = f->next)
		outline = outline_field(outline, f);
	tep_free(tep);
	return outline;
}

bool outline_fits(const struct outline *outline, const struct record *record)
{
	if (record->size < outline->size)
		return false;
	for (size_t i = 0; i < outline->nr; i++) {
		uint32_t where;

		memcpy(&where, record->data + outline->dynamic[i].offset, sizeof(where));
		if (outline->dynamic[i].base + (where & UINT16_MAX) + (where >> 16) > record->size)
			return false;
	}
	return true;
}

uint64_t place_number(struct place place, const struct record *record)
{
	const void *at = record->data + place.offset;
	uint64_t u64;
	uint32_t u32;
	uint16_t u16;

	switch (place.size) {
	case sizeof(u64):
		memcpy(&u64, at, sizeof(u64));
		return u64;
	case sizeof(u32):
		memcpy(&u32, at, sizeof(u32));
		return u32;
	case sizeof(u16):
		memcpy(&u16, at, sizeof(u16));
		return u16;
	case sizeof(uint8_t):
		return *(const uint8_t *)at;
	default:
		return 0;
	}
}

void place_text(struct place place, const struct record *record, char *text, size_t size)
{
	const char *at = record->data + place.offset;
	size_t length = strnlen(at, MIN(place.size, size - 1));

	memcpy(text, at, length);
	memset(text + length, 0, size - length);
}
