// SPDX-License-Identifier: GPL-2.0
/* Describes a definition in text. This also builds on the host. */
#include <linux/kernel.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "format.h"

/* Prints the line that synthetic_events has for an event. */
void synth_show_definition(struct seq_file *m, const struct synth_def *def)
{
	seq_puts(m, def->name);
	for (unsigned int i = 0; i < def->nr_fields; i++) {
		const struct synth_def_field *field = &def->fields[i];

		seq_printf(m, "%s%s %s", i ? "; " : "\t", synth_written_type(field), field->name);
	}
	seq_putc(m, '\n');
}

/**
 * synth_print_format - write the "print fmt" of an event's format file
 * @def: the event's definition
 *
 * Return: the text, to be freed with kfree(), or NULL for lack of memory.
 */
char *synth_print_format(const struct synth_def *def)
{
	static const struct {
		const char *before, *after;
	} access[] = {
		[SYNTH_NUMBER]		= { "REC->", "" },
		[SYNTH_STRING]		= { "REC->", "" },
		[SYNTH_DYN_STRING]	= { "__get_str(", ")" },
		[SYNTH_STACK]		= { "__get_stacktrace(", ")" },
	};
	const struct synth_def_field *field, *end = def->fields + def->nr_fields;
	size_t size = sizeof("\"\"");
	char *format, *next;

	for (field = def->fields; field < end; field++)
		size += 2 * strlen(field->name) + strlen(", =%llu, __get_stacktrace()");
	format = kmalloc(size, GFP_KERNEL);
	if (!format)
		return NULL;

	next = format;
	for (field = def->fields; field < end; field++)
		next += scnprintf(next, format + size - next, "%s%s=%s%s",
				  field == def->fields ? "\"" : ", ", field->name, field->format,
				  field + 1 == end ? "\"" : "");
	for (field = def->fields; field < end; field++)
		next += scnprintf(next, format + size - next, ", %s%s%s",
				  access[field->kind].before, field->name,
				  access[field->kind].after);
	return format;
}
