// SPDX-License-Identifier: GPL-2.0
/*
 * Puts a trigger on the tracing core's list for its event, and takes it off again.
 * This file, trigger.c and enable.c are the only users of the core's trigger API,
 * which has changed within 6.12.y.
 */
#include <linux/slab.h>

#include "../../filter/filter.h"
#include "../common/scratch.h"
#include "glue.h"

static struct event_command *hist_cmd __ro_after_init;

/**
 * hist_attach_init - say which command the triggers on an event's list belong to
 * @command: the "hist" command, through which the core runs, prints and frees them
 */
__init void hist_attach_init(struct event_command *command)
{
	hist_cmd = command;
}

/*
 * The engine's own filters are faster than the core's. For compatibility, it is still the core
 * that writes the entry in error_log about a filter that is not valid.
 */
static int set_filter(struct hist_trigger *trigger, struct hist_error *error)
{
	struct hist_filter *filter = hist_filter_create(trigger->site, trigger->filter, error);
	struct trace_event_file *file = hist_file_of(trigger->site);
	struct event_filter *unused = NULL;
	int err;

	if (!IS_ERR(filter)) {
		trigger->test = filter;
		return 0;
	}
	if (PTR_ERR(filter) == -ENOMEM)
		return -ENOMEM;
	err = create_event_filter(file->tr, file->event_call, (char *)trigger->filter, true,
				  &unused);
	free_event_filter(unused);
	if (!err || err == -ENOMEM)
		return PTR_ERR(filter);
	error->logged = true;
	return hist_fail(error, PTR_ERR(filter), NULL,
			 "The filter is not valid; error_log tells why");
}

int hist_site_prepare(struct hist_trigger *trigger, struct hist_error *error)
{
	struct event_trigger_data *data = trigger_data_alloc(hist_cmd, NULL, NULL, trigger);
	int err;

	if (!data)
		return -ENOMEM;
	data->paused = true;
	data->flags = HIST_TRIGGER_UNREADY;
	trigger->glue = data;
	err = trigger->filter ? set_filter(trigger, error) : 0;
	if (err)
		hist_site_release(trigger);
	return err;
}

/* To work these out is much of the cost of a record, so a direct one has them zero. */
static bool mentions_context(const char *text)
{
	return text && (strstr(text, "common_flags") || strstr(text, "common_preempt_count"));
}

int hist_site_attach(struct hist_trigger *trigger, struct hist_error *error)
{
	struct trace_event_file *file = hist_file_of(trigger->site);
	struct event_trigger_data *data = trigger->glue;
	int err = hist_scratch_allocate();

	if (err)
		return err;
	if (!mentions_context(hist_spec_of(trigger)->text) && !mentions_context(trigger->filter))
		data->flags |= HIST_TRIGGER_DIRECT;
	if (strstr(hist_spec_of(trigger)->text, "stacktrace") ||
	    strstr(hist_spec_of(trigger)->text, "stack_id("))
		data->flags |= HIST_TRIGGER_UNWINDS;
	data->ref = 1;
	list_add_tail_rcu(&data->list, &file->triggers);
	update_cond_flag(file);
	err = trace_event_trigger_enable_disable(file, 1);
	if (err >= 0)
		return 0;
	hist_site_detach(trigger);
	return hist_fail(error, err, NULL, "The event could not be enabled");
}

void hist_site_detach(struct hist_trigger *trigger)
{
	struct trace_event_file *file = hist_file_of(trigger->site);
	struct event_trigger_data *data = trigger->glue;

	list_del_rcu(&data->list);
	trace_event_trigger_enable_disable(file, 0);
	update_cond_flag(file);
}

/* trigger_data_free() would wait twice, and even for data that no event has seen. */
void hist_site_release(struct hist_trigger *trigger)
{
	struct event_trigger_data *data = trigger->glue;

	if (data->ref)
		hist_sync();
	hist_filter_free(trigger->test);
	kfree(data);
}

void hist_site_pause(struct hist_trigger *trigger, bool paused)
{
	struct event_trigger_data *data = trigger->glue;

	WRITE_ONCE(data->paused, paused);
	WRITE_ONCE(data->flags, data->flags & ~HIST_TRIGGER_UNREADY);
}

bool hist_site_paused(const struct hist_trigger *trigger)
{
	return READ_ONCE(((struct event_trigger_data *)trigger->glue)->paused);
}

/**
 * hist_needs_no_comms - whether an event can do without the probes that save tasks' names
 * @file: the event
 *
 * The names are for printing the trace buffer. Each trigger holds the event's soft mode once, so
 * any further holder is something like enable_event, which can start recording at any moment.
 *
 * The probes also decide where a stack of the scheduler's events begins, since a tracepoint with
 * several probes has one more frame. So they stay for a histogram of stacks.
 *
 * Return: true if nothing can record the event without enabling it first.
 */
bool hist_needs_no_comms(struct trace_event_file *file)
{
	struct event_trigger_data *data;
	int triggers = 0;

	if (!hist_is_direct(file))
		return false;
	list_for_each_entry(data, &file->triggers, list) {
		if (!(data->flags & HIST_TRIGGER_DIRECT) || (data->flags & HIST_TRIGGER_UNWINDS))
			return false;
		triggers++;
	}
	return atomic_read(&file->sm_ref) <= triggers;
}

static void settle_comms(struct trace_event_file *file)
{
	if (!(file->flags & EVENT_FILE_FL_ENABLED))
		return;
	if (hist_needs_no_comms(file)) {
		if (test_and_clear_bit(EVENT_FILE_FL_RECORDED_CMD_BIT, &file->flags))
			tracing_stop_cmdline_record();
	} else if ((file->tr->trace_flags & TRACE_ITER_RECORD_CMD) &&
		   !test_and_set_bit(EVENT_FILE_FL_RECORDED_CMD_BIT, &file->flags)) {
		tracing_start_cmdline_record();
	}
}

/**
 * hist_enabling_changed - start or stop saving names for an event that has only histograms
 * @file: it has been enabled or disabled, softly or not
 */
void hist_enabling_changed(struct trace_event_file *file)
{
	if (file->flags & EVENT_FILE_FL_HIST_ONLY)
		settle_comms(file);
}

/**
 * hist_triggers_changed - settle whether an event can do without the ring buffer
 * @file: its list of triggers has changed
 */
void hist_triggers_changed(struct trace_event_file *file)
{
	bool direct = !list_empty(&file->triggers), was = file->flags & EVENT_FILE_FL_HIST_ONLY;
	struct event_trigger_data *data;

	list_for_each_entry(data, &file->triggers, list)
		direct &= !!(data->flags & HIST_TRIGGER_DIRECT);
	assign_bit(EVENT_FILE_FL_HIST_ONLY_BIT, &file->flags, direct);
	if (direct || was)
		settle_comms(file);
}
