// SPDX-License-Identifier: GPL-2.0
/*
 * Builds a record from FIELD=NUMBER and FIELD="TEXT", and runs the site's listeners for it.
 * Fields that are not named are zero or empty. Nothing outside the module sees the event.
 */
#include <linux/slab.h>

#include "../standalone/listener.h"
#include "inject.h"
#include "tap.h"

#define BLANKS " \t\r\n"

/* The @size bytes of a record so far. There is room behind them for all of the text. */
struct draft {
	void *record;
	unsigned int size;
};

static unsigned int fixed_size(const struct hist_site *site)
{
	unsigned int size = sizeof(struct hist_record_header);

	for (unsigned int i = 0; i < site->nr_fields; i++)
		size = max(size, site->fields[i].offset + site->fields[i].size);
	return size;
}

static bool is_pointer_to_text(const char *type)
{
	return !strcmp(type, "char *") || !strcmp(type, "const char *");
}

static void start_record(struct hist_record_header *header, const struct hist_site *site)
{
	header->common_type = site->id;
	header->common_pid = current->pid;
	for (unsigned int i = 0; i < site->nr_fields; i++) {
		const struct hist_record_field *field = &site->fields[i];

		if (is_pointer_to_text(field->type))
			*(const char **)((void *)header + field->offset) = "";
		/* A string is read from up to eight bytes before its end, even an empty one. */
		else if (str_has_prefix(field->type, "__data_loc "))
			*(u32 *)((void *)header + field->offset) = fixed_size(site);
	}
}

static int set_text(struct draft *draft, const struct hist_field *field, const char *text)
{
	unsigned int size = strlen(text) + 1, offset = draft->size;
	void *slot = draft->record + field->offset;

	if (is_pointer_to_text(field->type.name)) {
		/* A key keeps the address, which must outlast @text and be the same each time. */
		*(const char **)slot = "(injected)";
	} else if (field->type.class != HIST_STRING || size > HIST_MAX_STRING) {
		return -EINVAL;
	} else if (field->origin == HIST_FROM_RECORD) {
		strscpy(slot, text, field->type.size);
	} else {
		memcpy(draft->record + offset, text, size);
		draft->size += size;
		if (field->origin == HIST_FROM_RELATIVE)
			offset -= field->offset + sizeof(u32);
		*(u32 *)slot = size << 16 | offset;
	}
	return 0;
}

/* No number may become an address, or the place of an array. */
static int set_number(struct draft *draft, const struct hist_field *field, const char *text)
{
	unsigned int size = field->type.size;
	u64 number;
	int err;

	if (field->type.class != HIST_NUMBER || is_pointer_to_text(field->type.name) ||
	    strstr(field->type.name, "_loc "))
		return -EINVAL;
	err = field->type.is_signed ? kstrtoll(text, 0, (s64 *)&number) :
				      kstrtoull(text, 0, &number);
	if (!err)
		memcpy(draft->record + field->offset,
		       (void *)&number + (IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) ? 8 - size : 0), size);
	return err;
}

/* Cuts the text that begins after the quote at @rest. A backslash protects a quote, and stays. */
static char *cut_quoted(char **rest)
{
	char *text = *rest + 1, *end = text;

	for (; *end != **rest; end++) {
		if (*end == '\\' && end[1])
			end++;
		if (!*end)
			return NULL;
	}
	*end = '\0';
	*rest = end + 1;
	return text;
}

static int assign(struct draft *draft, struct hist_site *site, char **rest)
{
	const char *name = strim(strsep(rest, "=")), *text;
	struct hist_field field;
	int err;

	if (!*rest)
		return -EINVAL;
	err = hist_site_field(site, name, &field);
	if (err)
		return err == -ENOENT ? err : -EINVAL;
	*rest = skip_spaces(*rest);
	if (**rest != '"' && **rest != '\'')
		return set_number(draft, &field, strsep(rest, BLANKS));
	text = cut_quoted(rest);
	return text ? set_text(draft, &field, text) : -EINVAL;
}

int hist_inject(const struct hist_where *place, char *text, size_t size)
{
	struct hist_site *site = place->site;
	struct draft draft = { .size = fixed_size(site) };
	struct hist_record_header *header __free(kfree) = NULL;
	struct hist_event event = { .anchor = _RET_IP_, .skip = 1 };

	if (size >= PAGE_SIZE || draft.size + size > U16_MAX)
		return -EINVAL;
	header = kzalloc(draft.size + size + sizeof(u64), GFP_KERNEL);
	if (!header)
		return -ENOMEM;
	start_record(header, site);
	draft.record = header;
	while (text && *skip_spaces(text)) {
		int err = assign(&draft, site, &text);

		if (err)
			return err;
	}
	event.record = header;
	guard(preempt)();
	if (!list_empty(&site->listeners) && !hist_instance_ignores_task(site->instance))
		hist_site_run(site, &event);
	return 0;
}
