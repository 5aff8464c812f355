// SPDX-License-Identifier: GPL-2.0
/* The files hist, hist_json, hist_drain and hist_waiting of tracefs. */
#include <linux/namei.h>
#include <linux/poll.h>

#include "../common/reader.h"
#include "glue.h"

void hist_commands_lock(void)
{
	mutex_lock(&event_mutex);
}

void hist_commands_unlock(void)
{
	mutex_unlock(&event_mutex);
}

struct hist_site *hist_file_site(struct file *file)
{
	return hist_site_of(event_file_file(file)) ?: ERR_PTR(-ENODEV);
}

void hist_file_wait(struct file *file, struct poll_table_struct *table)
{
	hist_poll_wait(file, table);
}

void hist_wake_readers(void)
{
	hist_poll_wakeup();
}

static int open_reader(struct inode *inode, struct file *file, const struct hist_format *format,
		       enum hist_reading reading)
{
	int err = tracing_open_file_tr(inode, file);

	if (err)
		return err;
	file->private_data = NULL;
	err = hist_reader_open(file, format, reading);
	if (err)
		tracing_release_file_tr(inode, file);
	return err;
}

static int release_reader(struct inode *inode, struct file *file)
{
	hist_reader_release(inode, file);
	return tracing_release_file_tr(inode, file);
}

static int open_text(struct inode *inode, struct file *file)
{
	return open_reader(inode, file, &hist_text, HIST_READ_ROWS);
}

static int open_json(struct inode *inode, struct file *file)
{
	return open_reader(inode, file, &hist_json, HIST_READ_ROWS);
}

static int open_waiting(struct inode *inode, struct file *file)
{
	return open_reader(inode, file, &hist_waiting, HIST_READ_STARTS);
}

/* A drain does what "clear" does, so it needs the right to write the trigger file. */
static int may_write_triggers(struct file *file)
{
	struct dentry *trigger;
	int err;

	trigger = lookup_positive_unlocked("trigger", file_dentry(file)->d_parent,
					   strlen("trigger"));
	if (IS_ERR(trigger))
		return PTR_ERR(trigger);
	err = inode_permission(file_mnt_idmap(file), d_inode(trigger), MAY_WRITE);
	dput(trigger);
	return err;
}

/* A program that copies or searches every file opens this one read-only, and must not drain. */
static int open_drain(struct inode *inode, struct file *file)
{
	if (!(file->f_mode & FMODE_WRITE))
		return open_json(inode, file);
	return may_write_triggers(file) ?: open_reader(inode, file, &hist_json, HIST_DRAIN_ROWS);
}

#define READER_OPERATIONS(open_function, poll_function) {	\
	.open = open_function,					\
	.read = hist_reader_read,				\
	.llseek = no_seek_end_llseek,				\
	.poll = poll_function,					\
	.release = release_reader,				\
}

const struct file_operations event_hist_fops = READER_OPERATIONS(open_text, hist_reader_poll);
const struct file_operations event_hist_json_fops = READER_OPERATIONS(open_json, hist_reader_poll);
const struct file_operations event_hist_drain_fops =
	READER_OPERATIONS(open_drain, hist_reader_poll);
const struct file_operations event_hist_waiting_fops = READER_OPERATIONS(open_waiting, NULL);
