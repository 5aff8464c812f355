// SPDX-License-Identifier: GPL-2.0
/* Tells the engine and the user what the fields of a site's record are. */
#include <linux/log2.h>
#include <linux/seq_file.h>
#include <linux/string.h>

#include "fields.h"

#define IN_HEADER(member) offsetof(struct hist_record_header, member)

static const struct hist_record_field header_fields[] = {
	{ "common_type", "unsigned short", IN_HEADER(common_type), sizeof(u16) },
	{ "common_flags", "unsigned char", IN_HEADER(common_flags), sizeof(u8) },
	{ "common_preempt_count", "unsigned char", IN_HEADER(common_preempt_count), sizeof(u8) },
	{ "common_pid", "int", IN_HEADER(common_pid), sizeof(int), true },
};

static const struct hist_record_field *search(const struct hist_record_field *fields, size_t count,
					      const char *name)
{
	for (size_t i = 0; i < count; i++) {
		if (!strcmp(fields[i].name, name))
			return &fields[i];
	}
	return NULL;
}

const struct hist_record_field *hist_record_field(const struct hist_site *site, const char *name)
{
	return search(site->fields, site->nr_fields, name) ?:
	       search(header_fields, ARRAY_SIZE(header_fields), name);
}

static enum hist_origin origin_of(const char *type)
{
	if (strstr(type, "__data_loc"))
		return HIST_FROM_LOCATOR;
	return strstr(type, "__rel_loc") ? HIST_FROM_RELATIVE : HIST_FROM_RECORD;
}

/**
 * hist_site_field - look up a field in an event's record
 * @site: the event
 * @name: the field
 * @field: the result, whose strings are the site's
 *
 * As in the tracing core, any array whose type has the word "char" in it is a string.
 *
 * Return: 0; -ENOENT; or -EOPNOTSUPP if it is neither a number, a string nor a stack.
 */
int hist_site_field(struct hist_site *site, const char *name, struct hist_field *field)
{
	const struct hist_record_field *known = hist_record_field(site, name);

	if (!known)
		return -ENOENT;
	*field = (struct hist_field){
		.name = known->name,
		.type = { known->type, HIST_NUMBER, known->size, known->is_signed },
		.offset = known->offset,
	};
	if (known->is_stack)
		field->type.class = HIST_STACK;
	else if (strchr(known->type, '[') && strstr(known->type, "char"))
		field->type.class = HIST_STRING;
	else
		return known->size <= sizeof(u64) && is_power_of_2(known->size) ? 0 : -EOPNOTSUPP;
	field->origin = origin_of(known->type);
	if (field->origin != HIST_FROM_RECORD)
		field->type.size = HIST_MAX_STRING;
	return 0;
}

/*
 * The brackets of an array in the record follow its name, as they do in C. Compatibility: those
 * of a synthetic event are empty.
 */
static void show_field(struct seq_file *m, const struct hist_site *site,
		       const struct hist_record_field *field)
{
	const char *type = field->type;
	int length = origin_of(type) == HIST_FROM_RECORD ? strcspn(type, "[") : strlen(type);
	const char *brackets = site->synth && type[length] ? "[]" : type + length;

	seq_printf(m, "\tfield:%.*s %s%s;\toffset:%u;\tsize:%u;\tsigned:%d;\n", length, type,
		   field->name, brackets, field->offset, field->size, field->is_signed);
}

void hist_format_show(struct seq_file *m, const struct hist_where *place)
{
	const struct hist_site *site = place->site;

	seq_printf(m, "name: %s\nID: %u\nformat:\n", site->name, site->id);
	for (size_t i = 0; i < ARRAY_SIZE(header_fields); i++)
		show_field(m, site, hist_record_field(site, header_fields[i].name));
	seq_putc(m, '\n');
	for (unsigned int i = 0; i < site->nr_fields; i++) {
		if (!search(header_fields, ARRAY_SIZE(header_fields), site->fields[i].name))
			show_field(m, site, &site->fields[i]);
	}
	seq_printf(m, "\nprint fmt: %s\n", site->print_format ?: "\"\"");
}

void hist_id_show(struct seq_file *m, const struct hist_where *place)
{
	seq_printf(m, "%u\n", place->site->id);
}
