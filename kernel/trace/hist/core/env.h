/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the engine asks of its surroundings. glue/ answers for the kernel, and the
 * unit tests for the host. A site is an event in one instance; the engine knows
 * no more of it than these functions tell.
 */
#ifndef _HIST_ENV_H
#define _HIST_ENV_H

#include "../base/event.h"
#include "../spec/spec.h"

struct hist_trigger;
struct trace_array;

/* Sites. These need the lock that all commands run under. */
int hist_site_field(struct trace_event_file *site, const char *name, struct hist_field *field);
struct trace_event_file *hist_site_find(struct trace_event_file *near, const char *system,
					const char *event);
bool hist_site_is(struct trace_event_file *site, const char *system, const char *event);
struct trace_array *hist_site_instance(struct trace_event_file *site);

/* Finds a synthetic event, or returns NULL. It cannot be removed until it is put. */
struct synth_def *hist_synth_get(const char *name);
void hist_synth_put(struct synth_def *def);

/* A trigger's hook on its site. It is prepared, attached, detached and released. */
int hist_site_prepare(struct hist_trigger *trigger, struct hist_error *error);
int hist_site_attach(struct hist_trigger *trigger, struct hist_error *error);
void hist_site_detach(struct hist_trigger *trigger);
void hist_site_release(struct hist_trigger *trigger);
void hist_site_pause(struct hist_trigger *trigger, bool paused);
bool hist_site_paused(const struct hist_trigger *trigger);

/* Returns when each event that is running has ended. */
void hist_sync(void);
void hist_wake_readers(void);

hist_clock_t hist_clock_find(const char *name, bool *in_ns);
void hist_instance_set_clock(struct trace_array *instance, const char *name);
/* An instance cannot be removed while it is held. */
void hist_instance_hold(struct hist *hist);
void hist_instance_release(struct hist *hist);

/* snapshot(). A peak is the value and then the packed key with its label. */
int hist_snapshot_start(struct hist *hist, struct hist_error *error);
void hist_snapshot_stop(struct hist *hist);
bool hist_snapshot_read(struct hist *hist, u64 *peak);

/* Gives a name for any number. */
const char *hist_syscall_name(u64 number);

/* The event's path */
extern int hist_pollers;
u32 hist_next_stamp(void);
bool hist_emit(struct hist_event *event, struct synth_def *synth, const u64 *args);
void hist_snapshot_offer(struct hist *hist, u64 value, const u64 *key);
void hist_unwind(const struct hist_event *event, unsigned long *stack);
const char *hist_task_comm(void);
u64 hist_task_tgid(void);
u64 hist_task_cgroup(void);

#endif /* _HIST_ENV_H */
