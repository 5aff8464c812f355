// SPDX-License-Identifier: GPL-2.0
/*
 * The file hist_states in tracefs. Its instance is held while threads are followed.
 *
 * The event task_time concerns only that instance. So its tracepoint is never called, and the
 * instance's probe is called directly.
 */
#include <linux/seq_file.h>

#include "../common/states.h"
#include "command_file.h"
#include "entry.h"

#define CREATE_TRACE_POINTS
#include <trace/events/hist_states.h>

void hist_states_fire(struct hist_site *site, const struct task_struct *task,
		      const struct hist_stretch *stretch)
{
	struct trace_event_file *file = hist_file_of(site);
	struct trace_event_raw_task_time record __uninitialized;

	record.time = stretch->time;
	record.culprit_cgroup = stretch->cgroup;
	record.syscall = stretch->syscall;
	memcpy(record.comm, task->comm, sizeof(record.comm));
	memcpy(record.culprit, stretch->culprit->comm, sizeof(record.culprit));
	memcpy(record.wait, stretch->wait, sizeof(record.wait));
	memcpy(record.state, hist_state_names[stretch->state], sizeof(record.state));
	record.pid = task->pid;
	record.culprit_pid = stretch->culprit->pid;
	record.is_open = stretch->is_open;
	record.stack = stretch->stacks[HIST_KERNEL_STACK];
	record.user_stack = stretch->stacks[HIST_USER_STACK];
	record.waker_stack = stretch->stacks[HIST_WAKER_STACK];

	if (hist_is_direct_for_all(file))
		hist_run_probed(file, &record, _RET_IP_, hist_scratch_top(), 0);
	else if (READ_ONCE(file->flags) & EVENT_FILE_FL_ENABLED)
		trace_event_raw_event_task_time(file, &record);
}

void hist_states_lose(struct hist_site *site)
{
	hist_count_lost_record(hist_file_of(site));
}

/* The event is static, so its file lasts as long as the instance. */
static struct hist_site *find_site(struct hist_instance *instance)
{
	return hist_site_of(__find_event_file(hist_array_of(instance), "synthtrace", "task_time"));
}

static int carry_out(struct hist_instance *instance, const struct hist_states_request *request)
{
	struct hist_site *site = find_site(instance);
	bool was_on;
	int err;

	if (!site)
		return -ENODEV;
	was_on = hist_states_are_on(site);
	err = hist_states_command(site, request);
	/* This cannot fail, since the open file holds the instance too. */
	if (!was_on && hist_states_are_on(site))
		trace_array_get(hist_array_of(instance));
	else if (was_on && !hist_states_are_on(site))
		trace_array_put(hist_array_of(instance));
	return err;
}

static int write_command(struct hist_instance *instance, char *text, struct hist_error *error)
{
	struct hist_states_request request;

	error->command = skip_spaces(text);
	if (hist_states_parse(text, &request))
		return hist_refuse(error, NULL, HIST_STATES_USAGE);
	return carry_out(instance, &request);
}

static void show_command(struct seq_file *m, struct hist_instance *instance)
{
	hist_states_show(m, find_site(instance));
}

static void stop(struct hist_instance *instance)
{
	carry_out(instance, &(struct hist_states_request){ HIST_STATES_STOP });
}

const struct hist_command_file hist_states_file = {
	HIST_COMMAND_FOPS, show_command, write_command, stop,
};
