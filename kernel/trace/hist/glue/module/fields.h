/* SPDX-License-Identifier: GPL-2.0 */
/* The fields of the kernel's events. The caller holds the event, so its fields cannot change. */
#ifndef _HIST_MODULE_FIELDS_H
#define _HIST_MODULE_FIELDS_H

#include <linux/trace_events.h>

#include "../standalone/site.h"

int hist_check_field_layout(void);

/* These leave out the fields that all events have, and keep the order of the format file. */
unsigned int hist_count_fields(struct trace_event_call *call);
void hist_copy_fields(struct trace_event_call *call, struct hist_record_field *fields);

bool hist_fields_are_declared(const struct hist_record_field *fields, unsigned int count,
			      const struct trace_event_fields *declared);

#endif /* _HIST_MODULE_FIELDS_H */
