// SPDX-License-Identifier: GPL-2.0
/*
 * The file hist_states in tracefs. Its instance is held while threads are followed.
 *
 * The event task_time concerns only that instance. So its tracepoint is never called, and the
 * instance's probe is called directly.
 */
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "../common/states.h"
#include "entry.h"
#include "glue.h"

#define CREATE_TRACE_POINTS
#include <trace/events/hist_states.h>

#define MAX_WRITE 128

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

/* The event is static, so its file lasts as long as the instance. It needs event_mutex. */
static struct hist_site *find_site(const struct file *file)
{
	struct trace_array *instance = file_inode(file)->i_private;

	return hist_site_of(__find_event_file(instance, "synthtrace", "task_time"));
}

static int carry_out(const struct file *file, const struct hist_states_request *request)
{
	struct trace_array *instance = file_inode(file)->i_private;
	struct hist_site *site;
	bool was_on;
	int err;

	guard(mutex)(&event_mutex);
	site = find_site(file);
	if (!site)
		return -ENODEV;
	was_on = hist_states_are_on(site);
	err = hist_states_command(site, request);
	/* This cannot fail, since the open file holds the instance too. */
	if (!was_on && hist_states_are_on(site))
		trace_array_get(instance);
	else if (was_on && !hist_states_are_on(site))
		trace_array_put(instance);
	return err;
}

static ssize_t write_command(struct file *file, const char __user *buffer, size_t size,
			     loff_t *offset)
{
	static const char *usage = HIST_STATES_USAGE;
	struct hist_states_request request;
	char text[MAX_WRITE] = {};

	if (size < sizeof(text) && copy_from_user(text, buffer, size))
		return -EFAULT;
	if (!hist_states_parse(text, &request))
		return carry_out(file, &request) ?: size;
	tracing_log_err(file_inode(file)->i_private, "hist_states", skip_spaces(text), &usage,
			0, 0);
	return -EINVAL;
}

static int show_command(struct seq_file *m, void *unused)
{
	guard(mutex)(&event_mutex);
	hist_states_show(m, find_site(m->file));
	return 0;
}

static int release_states(struct inode *inode, struct file *file)
{
	trace_array_put(inode->i_private);
	return single_release(inode, file);
}

static int open_states(struct inode *inode, struct file *file)
{
	int err = tracing_check_open_get_tr(inode->i_private);

	if (err)
		return err;
	err = single_open(file, show_command, NULL);
	if (err)
		trace_array_put(inode->i_private);
	else if ((file->f_mode & FMODE_WRITE) && (file->f_flags & O_TRUNC))
		carry_out(file, &(struct hist_states_request){ HIST_STATES_STOP });
	return err;
}

const struct file_operations hist_states_fops = {
	.open = open_states,
	.read = seq_read,
	.write = write_command,
	.llseek = seq_lseek,
	.release = release_states,
};
