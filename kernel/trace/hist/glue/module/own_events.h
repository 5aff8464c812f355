/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The events of the system "synthtrace". The module fires them itself, and the tracing core
 * does not know them. If it did, a trigger on one would keep the module from being unloaded.
 */
#ifndef _HIST_OWN_EVENTS_H
#define _HIST_OWN_EVENTS_H

#include "../common/clock.h"
#include "../standalone/listener.h"
#include "tap.h"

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

/**
 * struct hist_own_site - the home's part of a site
 * @site: the site
 * @event: its event
 * @node: its place among the sites of @event, while it has listeners
 */
struct hist_own_site {
	struct hist_site *site;
	struct hist_own_event *event;
	struct hlist_node node;
};

extern struct hist_own_event hist_census_event, hist_io_issue_event, hist_io_done_event;
extern struct hist_own_event hist_task_time_event;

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

/* The rest needs preemption off. */
void hist_own_lose(const struct hist_own_event *event);
void hist_own_fire_to_all(struct hist_site *site, struct hist_record_header *record,
			  unsigned long anchor);

/**
 * hist_own_fire_at - run the listeners of one site
 * @own: the site
 * @record: begins with a &struct hist_record_header, which is filled in here
 * @now: what hist_global_clock() has just said, which saves a sole trigger from asking; or 0
 * @anchor: the return address at which the event's stack begins
 */
static __always_inline void hist_own_fire_at(const struct hist_own_site *own, void *record, u64 now,
					     unsigned long anchor)
{
	struct hist_record_header *header = record;
	struct hist_scratch_frame *frame = hist_scratch_top();
	const struct hist_program *program;

	*header = (struct hist_record_header){ own->site->id, .common_pid = current->pid };
	if (!hist_site_sole(own->site, &program) ||
	    !hist_scratch_take(frame, sizeof(*frame) + program->regs_bytes)) {
		hist_own_fire_to_all(own->site, header, anchor);
		return;
	}
	hist_event_begin(&frame->event, record, anchor, 0);
	if (now && READ_ONCE(program->hist->clock) == hist_global_clock) {
		frame->event.clock = hist_global_clock;
		frame->event.now = now;
	}
	program->run(program, &frame->event, frame->regs);
	hist_scratch_return(frame);
}

/* Does that for each site of @event whose instance does not ignore the current task. */
static __always_inline void hist_own_fire(const struct hist_own_event *event, void *record, u64 now,
					  unsigned long anchor)
{
	const struct hist_own_site *own;

	hlist_for_each_entry_rcu(own, &event->sites, node, true) {
		if (!hist_instance_ignores_task(own->site->instance))
			hist_own_fire_at(own, record, now, anchor);
	}
}

#endif /* _HIST_OWN_EVENTS_H */
