// SPDX-License-Identifier: GPL-2.0
/* The operations that all command files share. */
#include <linux/seq_file.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "command_file.h"

#define MAX_WRITE SZ_1M

static const struct hist_command_file *kind_of(const struct file *file)
{
	return container_of(file->f_op, struct hist_command_file, fops);
}

static struct hist_instance *instance_of(const struct file *file)
{
	return hist_instance_of(file_inode(file)->i_private);
}

static int show(struct seq_file *m, void *unused)
{
	guard(mutex)(&event_mutex);
	kind_of(m->file)->show(m, instance_of(m->file));
	return 0;
}

int hist_command_open(struct inode *inode, struct file *file)
{
	int err = tracing_check_open_get_tr(inode->i_private);

	if (err)
		return err;
	err = single_open(file, show, NULL);
	if (err) {
		trace_array_put(inode->i_private);
	} else if ((file->f_mode & FMODE_WRITE) && (file->f_flags & O_TRUNC)) {
		guard(mutex)(&event_mutex);
		kind_of(file)->truncate(instance_of(file));
	}
	return err;
}

ssize_t hist_command_write(struct file *file, const char __user *buffer, size_t size,
			   loff_t *offset)
{
	struct hist_error error = {};
	int err;

	if (size > MAX_WRITE)
		return -E2BIG;

	char *text __free(kvfree) = kvzalloc(size + 1, GFP_KERNEL_ACCOUNT);

	if (!text)
		return -ENOMEM;
	if (copy_from_user(text, buffer, size))
		return -EFAULT;
	scoped_guard(mutex, &event_mutex)
		err = kind_of(file)->write(instance_of(file), text, &error);
	if (error.why)
		tracing_log_err(file_inode(file)->i_private, file_dentry(file)->d_name.name,
				error.command, error.why, 0, error.column);
	return err ?: size;
}

int hist_command_release(struct inode *inode, struct file *file)
{
	trace_array_put(inode->i_private);
	return single_release(inode, file);
}
