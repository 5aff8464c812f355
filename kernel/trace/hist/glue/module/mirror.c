// SPDX-License-Identifier: GPL-2.0
/* Records our synthetic events in the trace buffer of their instance. */
#include <linux/slab.h>
#include <linux/trace.h>

#include "../standalone/home.h"
#include "../standalone/log.h"
#include "../standalone/synth.h"
#include "compat/synthetic.h"
#include "fields.h"
#include "mirror.h"
#include "tap.h"

/* A mirror that we have made. It outlives the recording, or the trace could not be printed. */
struct mirror {
	struct list_head node;
	char name[];
};

static LIST_HEAD(mirrors);

/* If users have put something of their own on the event, it stays and is theirs. */
static void remove_mirror(struct mirror *mirror)
{
	synth_event_delete(mirror->name);
	list_del(&mirror->node);
	kfree(mirror);
}

static bool is_defined(const char *name)
{
	const struct synth_event *event;

	list_for_each_entry(event, &hist_synth_events, node) {
		if (!strcmp(event->def->name, name))
			return true;
	}
	return false;
}

void hist_mirrors_tidy(void)
{
	struct mirror *mirror, *next;

	list_for_each_entry_safe(mirror, next, &mirrors, node) {
		if (!is_defined(mirror->name))
			remove_mirror(mirror);
	}
}

/* Where stock cannot record a stack, the field is there but always 0. */
static bool is_left_out(const struct synth_def_field *field)
{
	return !HIST_STOCK_RECORDS_STACKS && field->kind == SYNTH_STACK;
}

/* Stock would print a negative s8 or s16 as a large number. */
static bool is_widened(const struct synth_def_field *field)
{
	return field->kind == SYNTH_NUMBER && field->size < sizeof(s32) &&
	       !strcmp(field->format, "%d");
}

/* Returns the type that @field has in the mirror, if that is not its own; or NULL. */
static const char *other_type(const struct synth_def_field *field)
{
	if (is_left_out(field))
		return "u64";
	return is_widened(field) ? "s32" : NULL;
}

static int create_mirror(const struct synth_def *def)
{
	size_t size = strlen(def->name) + 1;
	struct mirror *mirror __free(kfree) = kmalloc(struct_size(mirror, name, size), GFP_KERNEL);
	struct synth_field_desc *fields __free(kfree) =
		kcalloc(def->nr_fields, sizeof(*fields), GFP_KERNEL);
	int err;

	if (!mirror || !fields)
		return -ENOMEM;
	for (unsigned int i = 0; i < def->nr_fields; i++) {
		const struct synth_def_field *field = &def->fields[i];

		fields[i].type = other_type(field) ?: synth_written_type(field);
		fields[i].name = field->name;
	}
	/* If the event belonged to a module, its removal would empty the trace buffers. */
	err = synth_event_create(def->name, fields, def->nr_fields, NULL);
	if (err)
		return err;
	memcpy(mirror->name, def->name, size);
	list_add(&no_free_ptr(mirror)->node, &mirrors);
	return 0;
}

/* Returns 0 if our records are valid records of @call, and -EEXIST if not. */
static int compare(const struct synth_def *def, struct trace_event_call *call)
{
	struct hist_record_field *theirs __free(kfree) =
		kcalloc(def->nr_fields, sizeof(*theirs), GFP_KERNEL);

	if (!theirs)
		return -ENOMEM;
	if (hist_count_fields(call) != def->nr_fields)
		return -EEXIST;
	hist_copy_fields(call, theirs);
	for (unsigned int i = 0; i < def->nr_fields; i++) {
		const struct synth_def_field *ours = &def->fields[i];

		if (strcmp(ours->name, theirs[i].name) || ours->offset != theirs[i].offset ||
		    strcmp(other_type(ours) ?: ours->type, theirs[i].type))
			return -EEXIST;
	}
	return 0;
}

static struct trace_event_file *hold_mirror(const struct hist_site *site)
{
	struct trace_event_file *file = hist_hold_event(site->instance, SYNTH_SYSTEM, site->name);
	int err;

	if (file == ERR_PTR(-ENOENT)) {
		err = create_mirror(site->synth);
		if (err)
			return ERR_PTR(err);
		file = hist_hold_event(site->instance, SYNTH_SYSTEM, site->name);
	}
	if (IS_ERR(file))
		return file;
	err = compare(site->synth, file->event_call) ?:
	      trace_array_set_clr_event(file->tr, SYNTH_SYSTEM, site->name, true);
	if (!err)
		return file;
	trace_put_event_file(file);
	return ERR_PTR(err);
}

int hist_home_start_recording(struct hist_site *site)
{
	struct trace_event_file *file = hold_mirror(site);

	if (file == ERR_PTR(-EEXIST))
		hist_log(site->instance, "enable",
			 "tracefs has a synthetic event of this name with other fields",
			 site->name, 0);
	if (IS_ERR(file))
		return PTR_ERR(file);
	site->home = file;
	return 0;
}

void hist_home_stop_recording(struct hist_site *site)
{
	struct trace_event_file *file = site->home;

	trace_array_set_clr_event(file->tr, SYNTH_SYSTEM, site->name, false);
	trace_put_event_file(file);
}

static unsigned int record_size(const struct synth_def *def, const void *record)
{
	unsigned int size = def->fixed_size;

	for (unsigned int i = 0; def->has_dynamic && i < def->nr_fields; i++) {
		u32 locator = *(const u32 *)(record + def->fields[i].offset);

		if (synth_is_dynamic(&def->fields[i]))
			size = max(size, (locator & U16_MAX) + (locator >> 16));
	}
	return size;
}

static void convert(void *slot, const struct synth_def_field *field)
{
	if (is_left_out(field))
		*(u64 *)slot = 0;
	else if (is_widened(field))
		*(s32 *)slot = field->size == sizeof(s8) ? *(s8 *)slot : *(s16 *)slot;
}

void hist_home_record(struct hist_site *site, const struct hist_event *event)
{
	const struct synth_def *def = site->synth;
	unsigned int size = record_size(def, event->record);
	struct trace_event_file *file = site->home;
	struct trace_event_buffer reservation;
	void *copy;

	/* Users can also switch the mirror off in tracefs. */
	if (!(READ_ONCE(file->flags) & EVENT_FILE_FL_ENABLED) || trace_trigger_soft_disabled(file))
		return;
	copy = trace_event_buffer_reserve(&reservation, file, size);
	if (!copy)
		return;
	memcpy(copy + SYNTH_HEADER_SIZE, event->record + SYNTH_HEADER_SIZE,
	       size - SYNTH_HEADER_SIZE);
	for (unsigned int i = 0; i < def->nr_fields; i++)
		convert(copy + def->fields[i].offset, &def->fields[i]);
	trace_event_buffer_commit(&reservation);
}
