// SPDX-License-Identifier: GPL-2.0
/*
 * Reads the list of an event's fields. Its entries are the one private structure of the kernel
 * that the module looks at, so it checks their layout before it agrees to load.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/uaccess.h>

#include "fields.h"

/* This is how struct ftrace_event_field begins, which is in no header that modules can see. */
struct kernel_field {
	struct list_head link;
	const char *name, *type;
	int filter_type, offset, size;
	unsigned int is_signed:1;
};

unsigned int hist_count_fields(struct trace_event_call *call)
{
	struct list_head *link;
	unsigned int count = 0;

	list_for_each(link, trace_get_fields(call))
		count++;
	return count;
}

static struct hist_record_field describe(const struct kernel_field *field)
{
	return (struct hist_record_field){
		field->name, field->type, field->offset, field->size, field->is_signed,
	};
}

void hist_copy_fields(struct trace_event_call *call, struct hist_record_field *fields)
{
	const struct kernel_field *field;
	unsigned int i = 0;

	list_for_each_entry_reverse(field, trace_get_fields(call), link)
		fields[i++] = describe(field);
}

/* @end is where the previous field ends, and gets where this one does. */
static bool lies_as_declared(const struct hist_record_field *field,
			     const struct trace_event_fields *declared, unsigned int *end)
{
	unsigned int offset = ALIGN(*end, declared->align);

	*end = offset + declared->size;
	return field->offset == offset && field->size == declared->size &&
	       field->is_signed == !!declared->is_signed;
}

/**
 * hist_fields_are_declared - compare the fields of a running event with a declaration
 * @fields: from hist_copy_fields()
 * @count: their number
 * @declared: what TP_STRUCT__entry() gave when the module was built
 *
 * Return: whether a record that is built from @declared has exactly @fields.
 */
bool hist_fields_are_declared(const struct hist_record_field *fields, unsigned int count,
			      const struct trace_event_fields *declared)
{
	unsigned int end = sizeof(struct trace_entry);

	for (; count && declared->type; count--, fields++, declared++) {
		if (strcmp(fields->name, declared->name) ||
		    !lies_as_declared(fields, declared, &end))
			return false;
	}
	return !count && !declared->type;
}

/* Follows no pointer of an entry before it is known to be right. */
static bool list_is_as_declared(struct trace_event_call *call)
{
	const struct trace_event_fields *declared = call->class->fields_array;
	struct list_head *head = trace_get_fields(call), *link = head->prev;
	unsigned int end = sizeof(struct trace_entry);

	for (; declared->type; declared++) {
		struct hist_record_field field;
		struct kernel_field entry;
		char first;

		if (link == head || copy_from_kernel_nofault(&entry, link, sizeof(entry)))
			return false;
		field = describe(&entry);
		/* The kernel replaces a type in which the length of an array is a name. */
		if (field.name != declared->name || !lies_as_declared(&field, declared, &end) ||
		    get_kernel_nofault(first, field.type) || first != *declared->type)
			return false;
		link = entry.link.prev;
	}
	return link == head;
}

/**
 * hist_check_field_layout - make sure that this kernel lists fields as the module expects
 *
 * The events that it tries have signed and unsigned numbers, arrays and a dynamic string.
 *
 * Return: 0; or a negative errno, and the kernel's log has the cause.
 */
int hist_check_field_layout(void)
{
	static const char *const names[] = { "sched_switch", "sched_process_exec" };

	for (unsigned int i = 0; i < ARRAY_SIZE(names); i++) {
		struct trace_event_file *file = trace_get_event_file(NULL, "sched", names[i]);
		bool same;

		if (IS_ERR(file)) {
			pr_err("cannot load: the event sched:%s is not available (%pe)\n", names[i],
			       file);
			return -ENODEV;
		}
		same = list_is_as_declared(file->event_call);
		trace_put_event_file(file);
		if (!same) {
			pr_err("cannot load: this kernel's struct ftrace_event_field has an unknown layout\n");
			return -EPROTO;
		}
	}
	return 0;
}
