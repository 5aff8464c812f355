// SPDX-License-Identifier: GPL-2.0
/* What the files trigger, hist, hist_json, hist_drain and hist_waiting do */
#include <assert.h>

#include "hist/read/copy.h"
#include "world.h"

/* Carries out "hist:..." or "!hist:...". Gives 0 or a negative errno. */
int world_write(struct hist_site *site, const char *line, struct hist_error *error)
{
	bool remove = *line == '!';

	*error = (struct hist_error){ line + remove };
	return hist_command(site, remove, error);
}

/* The kernel prints each piece of a drain into a buffer that it has sized beforehand. */
static void check_width(struct seq_file *m, long *before, size_t widest)
{
	assert(ftell(m->stream) - *before < widest);
	*before = ftell(m->stream);
}

static char *read_as(struct hist_site *site, const struct hist_format *format,
		     enum hist_reading what)
{
	struct hist_trigger *trigger = hist_first_on(site);
	struct hist_copy *copy;
	long printed = 0;
	LIST_HEAD(copies);
	struct seq_file m;
	size_t size;
	char *text;

	if (hist_read_site(site, &copies, what))
		return NULL;
	m.stream = open_memstream(&text, &size);
	list_for_each_entry(copy, &copies, node) {
		size_t widest = format == &hist_json ? hist_json_widest(trigger) : SIZE_MAX;

		format->prepare(copy);
		seq_puts(&m, copy->node.prev == &copies ? "" : format->between);
		format->head(&m, copy);
		check_width(&m, &printed, widest);
		for (u32 i = 0; i < copy->entries; i++) {
			format->row(&m, copy, i);
			check_width(&m, &printed, widest);
		}
		format->foot(&m, copy);
		check_width(&m, &printed, widest);
		trigger = hist_next_on(trigger);
	}
	fclose(m.stream);
	hist_free_copies(&copies);
	return text;
}

/* These two give text for free(), or NULL if the engine had no memory. */
char *world_read(struct hist_site *site, bool json, bool drain)
{
	return read_as(site, json ? &hist_json : &hist_text,
		       drain ? HIST_DRAIN_ROWS : HIST_READ_ROWS);
}

char *world_waiting(struct hist_site *site)
{
	return read_as(site, &hist_waiting, HIST_READ_STARTS);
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
