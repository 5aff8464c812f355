/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Trace events and their fields. Looking for an event that does not exist ends the
 * program with a message.
 */
#ifndef TRACEFS_EVENT_H
#define TRACEFS_EVENT_H

#include "util/words.h"

struct tep_handle;

enum field_kind {
	FIELD_NUMBER,
	FIELD_STRING,
	FIELD_STACK,
	FIELD_ARRAY,	/* Only a filter can use an array. */
};

/* The name of one value of a field. A list of these ends with one that has no name. */
struct label {
	uint64_t value;
	const char *name;
};

/**
 * struct field - a field of an event
 * @name: the name by which triggers refer to it
 * @kind: what it holds
 * @size: its size in bytes, or 0 for a string that has no fixed size
 * @is_signed: it is a number that can be negative
 * @type: its C type as the event's format file gives it, or NULL if there is no such
 *	file
 * @labels: the names that are shown in place of its numbers, or NULL
 */
struct field {
	const char *name;
	enum field_kind kind;
	unsigned int size;
	bool is_signed;
	const char *type;
	const struct label *labels;
};

/**
 * struct event - an event, which need not exist yet: a plan may be going to define it
 * @system: its system
 * @name: its name
 * @fields: without those that all events have
 * @nr_fields: how many
 * @function: of a probe that the plan makes, what it probes; otherwise NULL
 * @on_return: that probe fires when the function returns
 * @in_program: it is a uprobe
 * @frame: an expression that is the same at the entry and the return of one call, and
 *	differs for a call within it; NULL if there is none
 * @call: an expression that alone tells a call from all others in progress, or NULL
 * @guards: the clauses only() and unless() that each of its triggers gets
 * @guarded: what those test of the task, as a filter; or NULL
 */
struct event {
	const char *system;
	const char *name;
	struct field *fields;
	size_t nr_fields;
	const char *function;
	bool on_return;
	bool in_program;
	const char *frame;
	const char *call;
	struct words guards;
	const char *guarded;
};

/* These calls stand where a field does, and give a stack by its id. */
#define KERNEL_STACK_ID	"kernel_stack_id()"
#define USER_STACK_ID	"user_stack_id()"
#define FULL_STACK_ID	"full_stack_id()"

/* Any other stack has its frames in place. */
static inline bool field_is_stack_id(const struct field *field)
{
	return field->kind == FIELD_STACK && field->size == sizeof(uint64_t);
}

struct event *event_new(const char *system, const char *name);
struct event *event_read(const char *spec);
struct event *event_find(const char *spec);
struct tep_event *event_load(struct tep_handle *tep, const char *system, const char *name);
int event_undefine(const char *file, const char *command);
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
