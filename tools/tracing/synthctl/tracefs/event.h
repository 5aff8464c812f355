/* SPDX-License-Identifier: GPL-2.0 */
/* Trace events and their fields. A name that does not exist ends the program. */
#ifndef TRACEFS_EVENT_H
#define TRACEFS_EVENT_H

#include "util/words.h"

struct tep_handle;

enum field_kind {
	FIELD_NUMBER,
	FIELD_STRING,
	FIELD_STACK,
	FIELD_ARRAY,	/* only a filter can use it */
};

/**
 * struct field - a field of an event
 * @name: as triggers know it
 * @kind: what it holds
 * @size: in bytes; 0 for a string of no fixed size
 * @is_signed: of a number
 * @type: as the event's format spells it; may be NULL
 */
struct field {
	const char *name;
	enum field_kind kind;
	unsigned int size;
	bool is_signed;
	const char *type;
};

/* It need not exist yet: a plan may be going to define it. */
struct event {
	const char *system;
	const char *name;
	struct field *fields;
	size_t nr_fields;
};

struct words event_list(void);
struct event *event_new(const char *system, const char *name);
struct event *event_find(const char *spec);
struct tep_event *event_load(struct tep_handle *tep, const char *system, const char *name);
const char *event_title(const struct event *event);
const char *event_file(const struct event *event, const char *file);
void event_add_field(struct event *event, struct field field);
const struct field *event_own_field(const struct event *event, const char *name);
const struct field *event_field(const struct event *event, const char *name);
void event_field_names(const struct event *event, struct words *names);
void event_no_field(const char *owner, const char *name, const struct words *known)
	__attribute__((noreturn));
const char *field_declaration(const struct field *field);

#endif /* TRACEFS_EVENT_H */
