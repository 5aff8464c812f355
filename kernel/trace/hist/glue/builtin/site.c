// SPDX-License-Identifier: GPL-2.0
/* Events, their fields and their instances, as env.h asks for them. */
#include <linux/log2.h>

#include "glue.h"

static void describe_array(struct hist_field *field, enum hist_class class,
			   enum hist_origin origin)
{
	field->type.class = class;
	field->origin = origin;
	if (origin != HIST_FROM_RECORD)
		field->type.size = HIST_MAX_STRING;
}

/**
 * hist_site_field - look up a field in an event's record
 * @site: the event
 * @name: the field
 * @field: the result, whose strings are the event's
 *
 * Return: 0; -ENOENT; or -EOPNOTSUPP if it is neither a number, a string nor a stack.
 */
int hist_site_field(struct hist_site *site, const char *name, struct hist_field *field)
{
	struct trace_event_call *call = hist_file_of(site)->event_call;
	struct ftrace_event_field *known = trace_find_event_field(call, (char *)name);

	/* The core's stand-ins for "comm", "cpu" and "stacktrace" are not in the record. */
	if (!known || (!known->size && !known->offset))
		return -ENOENT;
	*field = (struct hist_field){
		.name = known->name,
		.type = { known->type, HIST_NUMBER, known->size, known->is_signed },
		.offset = known->offset,
	};
	switch (known->filter_type) {
	case FILTER_STATIC_STRING:
		describe_array(field, HIST_STRING, HIST_FROM_RECORD);
		return 0;
	case FILTER_DYN_STRING:
		describe_array(field, HIST_STRING, HIST_FROM_LOCATOR);
		return 0;
	case FILTER_RDYN_STRING:
		describe_array(field, HIST_STRING, HIST_FROM_RELATIVE);
		return 0;
	case FILTER_STACKTRACE:
		describe_array(field, HIST_STACK, HIST_FROM_LOCATOR);
		return 0;
	case FILTER_TRACE_FN:
		return -EOPNOTSUPP;
	default:
		return known->size <= sizeof(u64) && is_power_of_2(known->size) ? 0 : -EOPNOTSUPP;
	}
}

/**
 * hist_may_inject - check a record from the inject file
 * @call: its event
 * @record: has the locator of each stack as the user wrote it, as a number
 * @size: of @record
 *
 * Return: whether all stacks lie within the record.
 */
bool hist_may_inject(struct trace_event_call *call, const void *record, int size)
{
	struct ftrace_event_field *field;

	list_for_each_entry(field, trace_get_fields(call), link) {
		const struct trace_dynamic_info *where = record + field->offset;

		if (field->filter_type == FILTER_STACKTRACE && where->offset + where->len > size)
			return false;
	}
	return true;
}

struct hist_site *hist_site_find(struct hist_site *near, const char *system, const char *event)
{
	return hist_site_of(__find_event_file(hist_file_of(near)->tr, system, event));
}

bool hist_site_is(struct hist_site *site, const char *system, const char *event)
{
	struct trace_event_call *call = hist_file_of(site)->event_call;

	return !strcmp(call->class->system, system) && !strcmp(trace_event_name(call), event);
}

struct hist_instance *hist_site_instance(struct hist_site *site)
{
	return hist_instance_of(hist_file_of(site)->tr);
}

void hist_instance_hold(struct hist *hist)
{
	list_add(&hist->hold, &hist_array_of(hist->instance)->hist_vars);
}

void hist_instance_release(struct hist *hist)
{
	list_del(&hist->hold);
}

void hist_sync(void)
{
	tracepoint_synchronize_unregister();
}

/* Like the kernel's entry code, this takes only the low 32 bits for the number. */
const char *hist_syscall_name(u64 number)
{
	return get_syscall_name((int)number) ?: "unknown_syscall";
}
