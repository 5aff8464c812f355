/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The functions that the engine needs from the tracer around it. The engine calls them, and
 * a glue defines them: glue/ for the kernel, and the unit tests for the host. Exactly one
 * glue is linked, so these are all direct calls.
 *
 * A site is one event in one tracing instance. The engine never looks inside a site or an
 * instance, and knows only what these functions tell it.
 *
 * Memory, atomic operations, printing and the like are not listed here. For those the engine
 * uses the kernel's ordinary headers, which the host tests replace with a shim.
 */
#ifndef _HIST_ENV_H
#define _HIST_ENV_H

#include "../base/event.h"
#include "../spec/spec.h"
#include "function.h"

struct hist_instance;
struct hist_trigger;

/*
 * These look up sites and their fields. hist_site_find() searches the instance of @near. The
 * caller holds the lock of commands, which all commands run under.
 *
 * hist_site_field() returns 0, -ENOENT, or -EOPNOTSUPP for a field that is neither a number, a
 * string nor a stack. It fills in @field then too, for filters. An array of characters has its
 * true size, even if that is 0 or above %HIST_MAX_STRING.
 */
int hist_site_field(struct hist_site *site, const char *name, struct hist_field *field);
struct hist_site *hist_site_find(struct hist_site *near, const char *system, const char *event);
bool hist_site_is(struct hist_site *site, const char *system, const char *event);
struct hist_instance *hist_site_instance(struct hist_site *site);

/* Finds a synthetic event, or returns NULL. It cannot be removed until it is put. */
struct synth_def *hist_synth_get(const char *name);
void hist_synth_put(struct synth_def *def);

/*
 * A trigger is prepared, attached to its site, detached and released, in that order. It
 * begins paused. Releasing it waits for the events that may still be running it.
 */
int hist_site_prepare(struct hist_trigger *trigger, struct hist_error *error);
int hist_site_attach(struct hist_trigger *trigger, struct hist_error *error);
void hist_site_detach(struct hist_trigger *trigger);
void hist_site_release(struct hist_trigger *trigger);
void hist_site_pause(struct hist_trigger *trigger, bool paused);
bool hist_site_paused(const struct hist_trigger *trigger);

/* Waits until every event that is running now has ended. */
void hist_sync(void);
/* Wakes the tasks that wait in poll() on a hist file. This works in any context. */
void hist_wake_readers(void);

/* Returns the function of this name, or NULL if there is none. */
const struct hist_function *hist_function_find(const char *name);

/* Returns the trace clock @name or NULL, and tells in @in_ns whether it counts nanoseconds. */
hist_clock_t hist_clock_find(const char *name, bool *in_ns);
void hist_instance_set_clock(struct hist_instance *instance, const char *name);
/* A histogram's instance cannot be removed between these two calls. */
void hist_instance_hold(struct hist *hist);
void hist_instance_release(struct hist *hist);

/*
 * These serve the action snapshot(). Its peak is the value that last caused a snapshot,
 * followed by the packed key and the label of that value's row. hist_snapshot_read() returns
 * false if there has been no snapshot yet.
 */
int hist_snapshot_start(struct hist *hist, struct hist_error *error);
void hist_snapshot_stop(struct hist *hist);
bool hist_snapshot_read(struct hist *hist, u64 *peak);

/* Returns the name of a system call, or a placeholder if the number is unknown. */
const char *hist_syscall_name(u64 number);

/*
 * These serve filters. The first two look up a function of the kernel for ".function", and
 * return 0 or false if they cannot. The third tells whether hist_string_get() can ever work.
 */
unsigned long hist_symbol_address(const char *name);
bool hist_symbol_range(unsigned long address, unsigned long *start, unsigned long *size);
bool hist_strings_readable(void);

/*
 * The rest is used on the event's path, so it must work in any context with preemption off.
 * hist_pollers counts the open files that have been polled. While it is 0, events do not
 * call hist_wake_readers().
 */
extern int hist_pollers;
u32 hist_next_stamp(void);
/*
 * Makes a synthetic event happen, or returns false if it is lost. @draft is what synth/record.h
 * calls so. The glue fills in its header, and may change the rest.
 */
bool hist_emit(struct hist_event *event, struct synth_def *synth, void *draft);
void hist_snapshot_offer(struct hist *hist, u64 value, const u64 *key);
void hist_unwind(const struct hist_event *event, unsigned long *stack, unsigned int depth);
void hist_unwind_user(unsigned long *stack);
const char *hist_task_comm(void);
u64 hist_task_tgid(void);
u64 hist_task_cgroup(void);
/* Lends a copy of the string at @address, cut to %HIST_MAX_PEEK bytes; or returns NULL. */
char *hist_string_get(unsigned long address, bool is_user);
void hist_string_put(char *string);

#endif /* _HIST_ENV_H */
