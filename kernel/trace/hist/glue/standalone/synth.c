// SPDX-License-Identifier: GPL-2.0
/* Defines, lists and removes synthetic events. */
#include <linux/overflow.h>
#include <linux/rculist.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "../../../synth/format.h"
#include "../../../synth/parse.h"
#include "log.h"
#include "recording.h"
#include "synth.h"

#define SYNTH_FILE	"synthetic_events"
/* The tracing core counts its ids upwards, so ours are the last ones that it would reach. */
#define LAST_ID		0xffff
#define MAX_EVENTS	4096

static_assert(sizeof(struct hist_record_header) == SYNTH_HEADER_SIZE);

LIST_HEAD(hist_synth_events);

static struct synth_event *find(struct synth_word name)
{
	struct synth_event *event;

	list_for_each_entry(event, &hist_synth_events, node) {
		if (synth_word_is(name, event->def->name))
			return event;
	}
	return NULL;
}

static struct synth_event *find_named(const char *name)
{
	return find((struct synth_word){ name, strlen(name) });
}

struct synth_def *hist_synth_get(const char *name)
{
	struct synth_event *event = find_named(name);

	if (!event)
		return NULL;
	event->holders++;
	return event->def;
}

void hist_synth_put(struct synth_def *def)
{
	def->event->holders--;
}

bool hist_synth_open_site(struct hist_site *site)
{
	struct synth_event *event = strcmp(site->system, SYNTH_SYSTEM) ? NULL :
								       find_named(site->name);

	if (!event)
		return false;
	site->synth = event->def;
	site->id = event->id;
	site->fields = event->fields;
	site->nr_fields = event->def->nr_fields;
	site->print_format = event->print_format;
	return true;
}

void hist_synth_listen(struct hist_site *site)
{
	struct list_head *heard = &site->synth->event->heard;
	struct hist_site *other;

	if (list_empty(&site->listeners)) {
		list_del_rcu(&site->synth_node);
		return;
	}
	list_for_each_entry(other, heard, synth_node) {
		if (other == site)
			return;
	}
	list_add_tail_rcu(&site->synth_node, heard);
}

/* Returns 0 if all are taken. */
static u16 free_id(void)
{
	unsigned long taken[MAX_EVENTS / BITS_PER_LONG] = {};
	const struct synth_event *event;

	list_for_each_entry(event, &hist_synth_events, node)
		__set_bit(LAST_ID - event->id, taken);
	for (unsigned int i = 0; i < MAX_EVENTS; i++) {
		if (!test_bit(i, taken))
			return LAST_ID - i;
	}
	return 0;
}

static int add_event(struct synth_def *def, u16 id)
{
	struct synth_event *event = kzalloc(struct_size(event, fields, def->nr_fields), GFP_KERNEL);

	if (!event)
		return -ENOMEM;
	event->print_format = synth_print_format(def);
	if (!event->print_format) {
		kfree(event);
		return -ENOMEM;
	}
	for (unsigned int i = 0; i < def->nr_fields; i++) {
		const struct synth_def_field *field = &def->fields[i];

		event->fields[i] = (struct hist_record_field){
			field->name, field->type, field->offset, field->size, field->is_signed,
			.is_stack = field->kind == SYNTH_STACK,
		};
	}
	INIT_LIST_HEAD(&event->heard);
	event->id = id;
	event->def = def;
	def->event = event;
	list_add_tail(&event->node, &hist_synth_events);
	return 0;
}

static int define_named(struct synth_command *cmd, u16 id)
{
	struct synth_def *def;
	int err;

	if (find(cmd->name)) {
		synth_blame(cmd, SYNTH_ERR_EXISTS, cmd->name);
		return -EEXIST;
	}
	err = synth_parse_fields(cmd, &def);
	if (err)
		return err;
	err = add_event(def, id);
	if (err)
		kfree(def);
	return err;
}

static int define(const struct hist_instance *instance, const char *text)
{
	struct synth_command cmd;
	u16 id = free_id();
	int err;

	if (!id) {
		hist_log(instance, SYNTH_FILE,
			 "There can be only " __stringify(MAX_EVENTS) " synthetic events", text, 0);
		return -ENOSPC;
	}
	err = synth_parse_name(&cmd, text, false) ?: define_named(&cmd, id);
	if (cmd.error)
		hist_log(instance, SYNTH_FILE, synth_error_text[cmd.error], text, cmd.column);
	return err;
}

/* Returns the site of @event in @instance, if it has one at the moment. */
static struct hist_site *site_in(struct hist_instance *instance, const struct synth_event *event)
{
	struct hist_site *site;

	list_for_each_entry(site, &instance->sites, node) {
		if (site->synth == event->def)
			return site;
	}
	return NULL;
}

static bool is_busy(const struct synth_event *event)
{
	struct hist_instance *instance;

	list_for_each_entry(instance, &hist_instances, node) {
		const struct hist_site *site = site_in(instance, event);

		if (site && hist_site_is_used(site))
			return true;
	}
	return event->holders;
}

/* A site that is not in use may still have a filter for its recording. */
static void remove_event(struct synth_event *event)
{
	struct hist_instance *instance;

	list_for_each_entry(instance, &hist_instances, node) {
		struct hist_site *site = site_in(instance, event);

		if (!site)
			continue;
		hist_recording_remove(site);
		hist_site_free(site);
	}
	hist_log_forget_event(SYNTH_SYSTEM, event->def->name);
	list_del(&event->node);
	kfree(event->print_format);
	kfree(event->def);
	kfree(event);
}

static int undefine(struct synth_word name)
{
	struct synth_event *event = find(name);

	if (!event)
		return -ENOENT;
	if (is_busy(event))
		return -EBUSY;
	remove_event(event);
	return 0;
}

int hist_synth_write(const struct hist_where *place, char *text, size_t size)
{
	int err = 0;

	while (text && !err) {
		char *line = strsep(&text, "\n");

		if (strlen(line) > HIST_MAX_COMMAND)
			return -EINVAL;
		line = skip_spaces(strsep(&line, "#"));
		if (*line == '!')
			err = undefine(synth_first_word(line + 1));
		else if (*line)
			err = define(place->instance, line);
	}
	return err;
}

int hist_synth_truncate(const struct hist_where *place)
{
	struct synth_event *event, *next;

	list_for_each_entry(event, &hist_synth_events, node) {
		if (is_busy(event))
			return -EBUSY;
	}
	list_for_each_entry_safe(event, next, &hist_synth_events, node)
		remove_event(event);
	return 0;
}

void hist_synth_show(struct seq_file *m, const struct hist_where *place)
{
	const struct synth_event *event;

	list_for_each_entry(event, &hist_synth_events, node)
		synth_show_definition(m, event->def);
}
