/* SPDX-License-Identifier: GPL-2.0 */
/* A synthetic event as the tracing core sees it. Only this folder looks inside one. */
#ifndef _SYNTH_EVENT_H
#define _SYNTH_EVENT_H

#include <linux/tracepoint-defs.h>

#include "../trace_dynevent.h"
#include "parse.h"
#include "synth.h"

/**
 * struct synth_event - a registered synthetic event
 * @tracepoint: a tracepoint that no code calls. We use it only as the list of listeners.
 * @def: the event's definition, which it owns
 * @holders: how many calls of synth_get() have not been undone. event_mutex protects it.
 * @owner: the module that defined the event, or NULL. It is pinned while anyone listens.
 * @dyn: its place in the core's list of dynamic events
 * @class: its event class, which it shares with no other event
 * @call: its place in the core's list of all events
 */
struct synth_event {
	struct tracepoint tracepoint;
	struct synth_def *def;
	unsigned int holders;
	struct module *owner;
	struct dyn_event dyn;
	struct trace_event_class class;
	struct trace_event_call call;
};

static inline struct synth_event *synth_event_of(struct dyn_event *dyn)
{
	return container_of(dyn, struct synth_event, dyn);
}

/* These are in event.c. All but synth_def_of() need event_mutex. */
struct synth_def *synth_def_of(struct trace_event_call *call);
struct synth_event *synth_find(struct synth_word name);
int synth_register(struct synth_def *def, struct dyn_event_operations *ops, struct module *owner);
int synth_unregister(struct synth_event *event);

/* command.c */
int synth_define(const char *text, bool prefixed, struct module *owner);
int synth_undefine(struct synth_word name);

/* print.c */
extern struct trace_event_functions synth_print_functions;

#endif /* _SYNTH_EVENT_H */
