// SPDX-License-Identifier: GPL-2.0
/* The file hist_stacks in tracefs. */
#include <linux/seq_file.h>

#include "../../stacks/store.h"
#include "glue.h"

#define MAX_WRITE 128

static struct hist_instance *instance_of(const struct file *file)
{
	return hist_instance_of(file_inode(file)->i_private);
}

static ssize_t write_command(struct file *file, const char __user *buffer, size_t size,
			     loff_t *offset)
{
	static const char *usage = HIST_STACKS_USAGE;
	char text[MAX_WRITE] = {};
	int err;

	if (size < sizeof(text) && copy_from_user(text, buffer, size))
		return -EFAULT;
	scoped_guard(mutex, &event_mutex)
		err = hist_stacks_command(instance_of(file), strim(text));
	if (err == -EINVAL)
		tracing_log_err(file_inode(file)->i_private, "hist_stacks", skip_spaces(text),
				&usage, 0, 0);
	return err ?: size;
}

static int show_stacks(struct seq_file *m, void *unused)
{
	guard(mutex)(&event_mutex);
	hist_stacks_show(m, instance_of(m->file));
	return 0;
}

static int release_stacks(struct inode *inode, struct file *file)
{
	trace_array_put(inode->i_private);
	return single_release(inode, file);
}

static int open_stacks(struct inode *inode, struct file *file)
{
	int err = tracing_check_open_get_tr(inode->i_private);

	if (err)
		return err;
	err = single_open(file, show_stacks, NULL);
	if (err) {
		trace_array_put(inode->i_private);
	} else if ((file->f_mode & FMODE_WRITE) && (file->f_flags & O_TRUNC)) {
		guard(mutex)(&event_mutex);
		hist_stacks_stop(instance_of(file));
	}
	return err;
}

const struct file_operations hist_stacks_fops = {
	.open = open_stacks,
	.read = seq_read,
	.write = write_command,
	.llseek = seq_lseek,
	.release = release_stacks,
};

/* The caller holds event_mutex. */
void hist_stacks_forget(struct hist_instance *instance)
{
	hist_stacks_stop(instance);
}
