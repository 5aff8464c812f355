// SPDX-License-Identifier: GPL-2.0
/* A synthetic record as text: its trace line, and the recipe in its format file. */
#include <linux/trace_seq.h>
#include <linux/tracepoint.h>
#include <linux/unaligned.h>
#include <trace/events/mmflags.h>

#include "event.h"

/*
 * A record need not match its definition: it may come from the inject file, or
 * from a removed event that had the same id. Nothing past its end is read.
 */
struct bytes {
	const void *start;
	unsigned int size;
};

static struct bytes bytes_within(struct bytes all, unsigned int offset, unsigned int size)
{
	offset = min(offset, all.size);
	return (struct bytes){ all.start + offset, min(size, all.size - offset) };
}

static struct bytes field_bytes(struct bytes record, const struct synth_def_field *field)
{
	unsigned int size = field->kind == SYNTH_STRING ? SYNTH_STRING_SLOT_SIZE : field->size;
	struct bytes slot = bytes_within(record, field->offset, size);
	const struct trace_dynamic_info *where = slot.start;

	if (!synth_is_dynamic(field))
		return slot;
	if (slot.size < sizeof(*where))
		return bytes_within(record, 0, 0);
	return bytes_within(record, where->offset, where->len);
}

static u64 number_in(struct bytes value)
{
	switch (value.size) {
	case 1:
		return *(const u8 *)value.start;
	case 2:
		return *(const u16 *)value.start;
	case 4:
		return *(const u32 *)value.start;
	case 8:
		return *(const u64 *)value.start;
	default:
		return 0;
	}
}

/* For compatibility the gap comes before the names of the flags, not after. */
static void print_gfp(struct trace_iterator *iter, u64 flags, const char *gap)
{
	static const struct trace_print_flags names[] = { __def_gfpflag_names, {} };

	/* The names come with a NUL, which must stay out of the line. */
	trace_seq_init(&iter->tmp_seq);
	trace_seq_printf(&iter->seq, "%llx%s (%s)", flags, gap,
			 trace_print_flags_seq(&iter->tmp_seq, "|", flags, names));
}

static void print_number(struct trace_iterator *iter, const struct synth_def_field *field,
			 u64 value, const char *gap)
{
	if (field->is_signed)
		trace_seq_printf(&iter->seq, "%lld%s", sign_extend64(value, 8 * field->size - 1),
				 gap);
	else if (strcmp(field->type, "gfp_t"))
		trace_seq_printf(&iter->seq, "%llu%s", value, gap);
	else
		print_gfp(iter, value, gap);
}

/* The first word of a stack is the number of frames. */
static void print_stack(struct trace_seq *seq, struct bytes stack)
{
	const unsigned long *words = stack.start;

	trace_seq_puts(seq, "STACK:\n");
	for (unsigned int i = 1; i < stack.size / sizeof(*words); i++)
		trace_seq_printf(seq, "=> %pS\n", (void *)get_unaligned(&words[i]));
}

static void print_field(struct trace_iterator *iter, const struct synth_def_field *field,
			const char *gap)
{
	/* tp_printk gives no size, but a record that was only just written. */
	struct bytes record = { iter->ent, iter->ent_size ?: U16_MAX };
	struct bytes value = field_bytes(record, field);

	if (iter->tr && iter->tr->trace_flags & TRACE_ITER_VERBOSE)
		trace_seq_printf(&iter->seq, "%s ", field->format);
	trace_seq_printf(&iter->seq, "%s=", field->name);

	if (field->kind == SYNTH_NUMBER)
		print_number(iter, field, number_in(value), gap);
	else if (field->kind == SYNTH_STACK)
		print_stack(&iter->seq, value);
	else
		trace_seq_printf(&iter->seq, "%.*s%s", value.size, (const char *)value.start, gap);
}

static enum print_line_t synth_print_line(struct trace_iterator *iter, int flags,
					  struct trace_event *type)
{
	const struct synth_def *def = container_of(type, struct synth_event, call.event)->def;

	trace_seq_printf(&iter->seq, "%s: ", def->name);
	for (unsigned int i = 0; i < def->nr_fields; i++)
		print_field(iter, &def->fields[i], i + 1 < def->nr_fields ? " " : "");
	trace_seq_putc(&iter->seq, '\n');
	return trace_handle_return(&iter->seq);
}

struct trace_event_functions synth_print_functions = {
	.trace = synth_print_line,
};
