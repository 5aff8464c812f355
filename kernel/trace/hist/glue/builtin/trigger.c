// SPDX-License-Identifier: GPL-2.0
/*
 * The "hist" command of the trigger file. It hands what the user writes to the engine,
 * and reports a refusal. The core calls it under event_mutex, the lock of commands.
 */
#include <linux/slab.h>

#include "../../control/control.h"
#include "../../read/copy.h"
#include "glue.h"
#include "last_error.h"

/**
 * hist_file_removed - forget an event that goes away, as with its module
 * @file: the event
 */
void hist_file_removed(struct trace_event_file *file)
{
	struct hist_trigger *trigger, *next;

	lockdep_assert_held(&event_mutex);
	list_for_each_entry_safe(trigger, next, &hist_triggers, node) {
		if (trigger->site == hist_site_of(file))
			hist_trigger_remove(trigger);
	}
	hist_free_unused();
	hist_switches_remove(file);
	hist_last_error_forget(hist_site_of(file));
}

static void report(struct trace_event_file *file, const struct hist_error *error)
{
	char place[MAX_FILTER_STR_VAL];

	hist_last_error_set(hist_site_of(file), *error->why, error->command);
	if (error->logged)
		return;
	snprintf(place, sizeof(place), HIST_PREFIX "%s:%s", file->event_call->class->system,
		 trace_event_name(file->event_call));
	tracing_log_err(file->tr, place, error->command, error->why, 0, error->column);
}

static int parse(struct event_command *command, struct trace_event_file *file, char *written,
		 char *name, char *rest)
{
	char *text __free(kfree) = kasprintf(GFP_KERNEL, HIST_PREFIX "%s", rest ?: "");
	struct hist_error error = { text };
	int err;

	lockdep_assert_held(&event_mutex);
	if (!text)
		return -ENOMEM;
	hist_last_error_forget(hist_site_of(file));
	err = hist_command(hist_site_of(file), *written == '!', &error);
	if (err && error.why)
		report(file, &error);
	return err;
}

static int print(struct seq_file *m, struct event_trigger_data *data)
{
	const struct hist_trigger *trigger = data->private_data;

	hist_print_trigger(m, hist_spec_of(trigger), trigger->filter, hist_site_paused(trigger));
	return 0;
}

/* The core has taken the trigger off its list, because the instance goes away. */
static void drop(struct event_trigger_data *data)
{
	hist_trigger_destroy(data->private_data);
	hist_free_unused();
}

static void remove_all(struct trace_event_file *file)
{
	hist_remove_all(hist_site_of(file));
}

static struct event_command hist_cmd = {
	.name		= "hist",
	.trigger_type	= ETT_EVENT_HIST,
	.flags		= EVENT_CMD_FL_NEEDS_REC,
	.parse		= parse,
	.unreg_all	= remove_all,
	.trigger	= hist_trigger_fire,
	.print		= print,
	.free		= drop,
};

__init int register_trigger_hist_cmd(void)
{
	hist_attach_init(&hist_cmd);
	return register_event_command(&hist_cmd);
}

/* A trigger does not hold the synthetic event that it is on: that is busy while it is enabled. */
void hist_put_synth_event(struct trace_event_file *file)
{
}
