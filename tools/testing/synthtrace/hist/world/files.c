// SPDX-License-Identifier: GPL-2.0
/* What the files trigger, hist, hist_json and hist_drain do */
#include "hist/read/copy.h"
#include "world.h"

/* Carries out "hist:..." or "!hist:...". Gives 0 or a negative errno. */
int world_write(struct trace_event_file *site, const char *line, struct hist_error *error)
{
	bool remove = *line == '!';

	*error = (struct hist_error){ line + remove };
	return hist_command(site, remove, error);
}

/* Gives text for free(), or NULL if the engine had no memory. */
char *world_read(struct trace_event_file *site, bool json, bool drain)
{
	const struct hist_format *format = json ? &hist_json : &hist_text;
	struct hist_copy *copy;
	LIST_HEAD(copies);
	struct seq_file m;
	size_t size;
	char *text;

	if (hist_read_site(site, &copies, drain))
		return NULL;
	m.stream = open_memstream(&text, &size);
	list_for_each_entry(copy, &copies, node) {
		format->prepare(copy);
		seq_puts(&m, copy->node.prev == &copies ? "" : format->between);
		format->head(&m, copy);
		for (u32 i = 0; i < copy->entries; i++)
			format->row(&m, copy, i);
		format->foot(&m, copy);
	}
	fclose(m.stream);
	hist_free_copies(&copies);
	return text;
}

/* Gives a line for each trigger of each event, for free(). */
char *world_triggers(void)
{
	struct hist_trigger *trigger;
	size_t size;
	char *text;
	struct seq_file m = { open_memstream(&text, &size) };

	list_for_each_entry(trigger, &hist_triggers, node) {
		seq_printf(&m, "%s ", trigger->site->name);
		hist_print_trigger(&m, hist_spec_of(trigger), trigger->filter,
				   hist_site_paused(trigger));
	}
	fclose(m.stream);
	return text;
}
