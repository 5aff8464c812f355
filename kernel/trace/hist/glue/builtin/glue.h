/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of the glue share. Only they see the tracing core's types. */
#ifndef _HIST_GLUE_H
#define _HIST_GLUE_H

#include "../../../trace.h"
#include "../../core/env.h"
#include "../../core/hist.h"
#include "../../hook.h"

/* In the flags of a trigger's data: it is a histogram that needs no ring buffer. */
#define HIST_TRIGGER_DIRECT BIT(30)
/* Likewise: it is still being added, and enable_hist must not start it. */
#define HIST_TRIGGER_UNREADY BIT(29)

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

#endif /* _HIST_GLUE_H */
