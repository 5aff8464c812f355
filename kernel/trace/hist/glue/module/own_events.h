/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The events of the system "synthtrace". The module fires them itself, and the tracing core
 * does not know them. If it did, a trigger on one would keep the module from being unloaded.
 */
#ifndef _HIST_OWN_EVENTS_H
#define _HIST_OWN_EVENTS_H

#include "../standalone/site.h"

#define HIST_OWN_SYSTEM "synthtrace"

/**
 * struct hist_own_event - one of those events
 * @name: its name
 * @fields: the fields of its record, without those of the header
 * @nr_fields: the number of @fields
 * @start: optional; is called when the first of its sites gets a listener. Returns 0 or a
 *	negative errno.
 * @stop: optional; is called when the last has lost all
 * @print_format: optional; tells tools the names of its values
 * @sites: those that have listeners. Events read this under RCU.
 */
struct hist_own_event {
	const char *name;
	const struct hist_record_field *fields;
	unsigned int nr_fields;
	int (*start)(struct hist_error *error);
	void (*stop)(void);
	const char *print_format;
	struct hlist_head sites;
};

extern struct hist_own_event hist_census_event, hist_io_issue_event, hist_io_done_event;

/* These describe the member @name of a struct @record. */
#define HIST_OWN_NUMBER(record, type, name) \
	{ #name, #type, offsetof(struct record, name), sizeof(type), is_signed_type(type) }
#define HIST_OWN_STRING(record, size, name) \
	{ #name, "char[" #size "]", offsetof(struct record, name), size }

static inline bool hist_site_is_own(const struct hist_site *site)
{
	return !strcmp(site->system, HIST_OWN_SYSTEM);
}

/* As the functions of home.h, for such a site */
int hist_own_open_site(struct hist_site *site);
void hist_own_close_site(struct hist_site *site);
int hist_own_listen(struct hist_site *site, struct hist_error *error);

/* These need preemption off. The first two fill in the header with which @record begins. */
void hist_own_fire_at(struct hist_site *site, struct hist_record_header *record);
void hist_own_fire(const struct hist_own_event *event, struct hist_record_header *record);
void hist_own_lose(const struct hist_own_event *event);

#endif /* _HIST_OWN_EVENTS_H */
