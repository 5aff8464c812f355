/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A tap is the module's side of a site: it holds one of the kernel's events in one instance,
 * and brings each occurrence to the site's listeners. How it hears the event is its way.
 */
#ifndef _HIST_TAP_H
#define _HIST_TAP_H

#include <linux/trace_events.h>

#include "../../core/gate.h"
#include "../common/follow.h"
#include "../standalone/listener.h"
#include "compat/tracepoints.h"

struct hist_tap;

/**
 * struct hist_way - one way to hear events. All of this runs under the lock of commands.
 * @suits: whether this way can give the listeners of a tap all the fields that they name
 * @start: begins to deliver the event. Returns 0 or a negative errno.
 * @stop: ends that. Events may still be running when it returns.
 */
struct hist_way {
	bool (*suits)(const struct hist_tap *tap);
	int (*start)(struct hist_tap *tap, struct hist_error *error);
	void (*stop)(struct hist_tap *tap);
};

extern const struct hist_way hist_by_probe, hist_by_syscall_probe, hist_by_counters;

/**
 * struct hist_tap - an event of the kernel, in one instance
 * @site: the site that it feeds
 * @file: the tracing core's event. While we hold it, neither it nor its instance can go away.
 * @header: how its records begin, but for the task and the context
 * @iterator: its tracepoint's iterator, while it is heard by a probe
 * @way: how it is heard, or NULL while it has no listener
 * @node: for hist_by_syscall_probe, its place among the taps of its system call
 * @counters: belongs to hist_by_counters
 * @fields: those of @site
 */
struct hist_tap {
	struct hist_site *site;
	struct trace_event_file *file;
	struct hist_record_header header;
	const void *iterator;
	const struct hist_way *way;
	struct hlist_node node;
	struct hist_counters *counters;
	struct hist_record_field fields[];
};

static inline struct trace_event_call *hist_tap_call(const struct hist_tap *tap)
{
	return tap->file->event_call;
}

static __always_inline bool hist_file_filters_tasks(const struct trace_event_file *file)
{
	return unlikely(READ_ONCE(file->flags) & EVENT_FILE_FL_PID_FILTER);
}

/* Returns whether set_event_pid or set_event_notrace_pid hides the running task's events. */
static __always_inline bool hist_file_ignores_task(struct trace_event_file *file)
{
	return hist_file_filters_tasks(file) && trace_event_ignore_this_pid(file);
}

static __always_inline bool hist_tap_ignores_task(const struct hist_tap *tap)
{
	return hist_file_ignores_task(tap->file);
}

static __always_inline bool hist_tap_may_ignore(const struct hist_tap *tap)
{
	return READ_ONCE(tap->site->selects) && !hist_file_filters_tasks(tap->file);
}

/* Returns whether the event needs no record, and has been accounted for. Preemption is off. */
static __always_inline bool hist_tap_ignores(const struct hist_tap *tap,
					     struct hist_glimpse glimpse)
{
	const struct hist_listener *listener;

	list_for_each_entry_rcu(listener, &tap->site->listeners, node, true) {
		if (!READ_ONCE(listener->paused) &&
		    !(listener->trigger && hist_gate_is_shut(listener->trigger, &glimpse)))
			return false;
	}
	hist_gates_turn_away(&glimpse);
	return true;
}

/* This is for an event that has no tap. Preemption is off. */
static inline bool hist_instance_ignores_task(const struct hist_instance *instance)
{
	return hist_file_ignores_task(instance->home);
}

int hist_taps_init(void);
void hist_taps_exit(void);

struct trace_array *hist_trace_array(const struct hist_instance *instance);
struct trace_event_file *hist_hold_event(const struct hist_instance *instance, const char *system,
					 const char *name);

void hist_describe_context(struct hist_record_header *record);
void hist_tap_no_room(const struct hist_tap *tap);
void hist_tap_commit_to_all(const struct hist_tap *tap, struct hist_record_header *record,
			    unsigned long caller);
void hist_tap_run(const struct hist_tap *tap, struct hist_event *event);
void hist_tap_miss(const struct hist_tap *tap);

/**
 * struct hist_reservation - the scratch space in which a probe builds its record
 * @record: the record
 * @has_sole: whether the event has only one program to run
 * @sole: that program
 * @frame: its part of the space
 */
struct hist_reservation {
	void *record;
	bool has_sole;
	const struct hist_program *sole;
	struct hist_scratch_frame *frame;
};

/**
 * hist_tap_reserve - get scratch space in which a probe builds its record
 * @tap: the event
 * @size: the size of the record
 * @space: gets the space
 *
 * Unless this fails, the probe must fill in all but the header and call hist_tap_commit().
 *
 * Context: a probe of a tracepoint.
 * Return: false if the event has been counted as lost.
 */
static __always_inline bool hist_tap_reserve(const struct hist_tap *tap, unsigned int size,
					     struct hist_reservation *space)
{
	size_t bytes = ALIGN(size, sizeof(u64));

	hist_probe_enter();
	space->record = hist_scratch_top();
	space->frame = space->record + bytes;
	space->has_sole = hist_site_sole(tap->site, &space->sole) &&
			  !hist_file_filters_tasks(tap->file) &&
			  hist_scratch_take(space->frame->regs, space->sole->regs_bytes);
	if (space->has_sole || hist_scratch_take(space->record, bytes))
		return true;
	hist_tap_no_room(tap);
	return false;
}

/* The event's stack begins in the function that holds the tracepoint. */
static __always_inline void hist_tap_begin(const struct hist_tap *tap, struct hist_event *event,
					   struct hist_record_header *record, unsigned long caller)
{
	memcpy(record, &tap->header, offsetof(struct hist_record_header, common_pid));
	record->common_pid = current->pid;
	hist_event_begin(event, record, caller, 0);
	if (unlikely(hist_is_in_iterator(caller, tap->iterator)))
		WRITE_ONCE(event->skip, 1);
}

/**
 * hist_tap_commit - run the listeners for a record from hist_tap_reserve()
 * @tap: the event
 * @space: has the record, and is given back
 * @caller: the return address of the probe
 */
static __always_inline void hist_tap_commit(const struct hist_tap *tap,
					    const struct hist_reservation *space,
					    unsigned long caller)
{
	if (!space->has_sole) {
		hist_tap_commit_to_all(tap, space->record, caller);
		return;
	}
	hist_tap_begin(tap, &space->frame->event, space->record, caller);
	space->sole->run(space->sole, &space->frame->event, space->frame->regs);
	hist_scratch_return(space->record);
	hist_probe_leave();
}

#endif /* _HIST_TAP_H */
