/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The built-in glue connects the engine to the tracing core of a patched kernel. It is the
 * only part of the engine that sees the core's private header. This file has what its own
 * files share.
 */
#ifndef _HIST_GLUE_H
#define _HIST_GLUE_H

#include "../../../trace.h"
#include "../../core/env.h"
#include "../../core/hist.h"
#include "../../hook.h"

/*
 * These are bits in the flags of struct event_trigger_data. The first marks a histogram
 * that can run on a record in scratch space, without the ring buffer.
 */
#define HIST_TRIGGER_DIRECT BIT(30)
/* The histogram is still being added, so enable_hist must not start it yet. */
#define HIST_TRIGGER_UNREADY BIT(29)
/* The histogram may need the stack of the event. */
#define HIST_TRIGGER_UNWINDS BIT(28)

/* To the engine, the core's event file is a site, and its trace array is an instance. */
static inline struct hist_site *hist_site_of(struct trace_event_file *file)
{
	return (struct hist_site *)file;
}

static inline struct trace_event_file *hist_file_of(struct hist_site *site)
{
	return (struct trace_event_file *)site;
}

static inline struct hist_instance *hist_instance_of(struct trace_array *array)
{
	return (struct hist_instance *)array;
}

static inline struct trace_array *hist_array_of(struct hist_instance *instance)
{
	return (struct trace_array *)instance;
}

static inline bool hist_is_trigger(const struct event_trigger_data *data)
{
	return data->cmd_ops->trigger_type == ETT_EVENT_HIST;
}

/* attach.c */
void hist_attach_init(struct event_command *command);

/* entry.c */
void hist_trigger_fire(struct event_trigger_data *data, struct trace_buffer *buffer, void *record,
		       struct ring_buffer_event *unused);

/* enable.c */
void hist_switches_remove(struct trace_event_file *file);

/* Each of these has a file of its own, such as census_file.c. */
extern const struct file_operations hist_census_fops, hist_offsets_fops, hist_target_fops;

/* stacks_file.c */
void hist_stacks_forget(struct hist_instance *instance);

#endif /* _HIST_GLUE_H */
