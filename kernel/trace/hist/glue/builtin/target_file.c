// SPDX-License-Identifier: GPL-2.0
/* The file hist_target in tracefs. */
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "../common/target.h"
#include "glue.h"

static int refuse(struct file *file, int err, const struct target_refusal *refusal)
{
	if (refusal->why)
		tracing_log_err(file_inode(file)->i_private, "hist_target", refusal->line,
				(const char **)refusal->why, 0, 0);
	return err;
}

static ssize_t write_rules(struct file *file, const char __user *buffer, size_t size,
			   loff_t *offset)
{
	struct seq_file *m = file->private_data;
	struct target_refusal refusal = {};
	int err = hist_target_check_size(size, &refusal);

	if (err)
		return refuse(file, err, &refusal);

	char *text __free(kvfree) = kvzalloc(size + 1, GFP_KERNEL_ACCOUNT);

	if (!text)
		return -ENOMEM;
	if (copy_from_user(text, buffer, size))
		return -EFAULT;
	err = hist_target_write(m->private, text, size, &refusal);
	return err ? refuse(file, err, &refusal) : size;
}

static int show_rules(struct seq_file *m, void *unused)
{
	hist_target_show(m, hist_instance_of(file_inode(m->file)->i_private));
	return 0;
}

static int open_rules(struct inode *inode, struct file *file)
{
	struct trace_array *instance = inode->i_private;
	struct hist_target *target;
	int err = tracing_check_open_get_tr(instance);

	if (err)
		return err;
	target = hist_target_get(hist_instance_of(instance));
	err = PTR_ERR_OR_ZERO(target);
	if (err)
		goto put_instance;
	err = single_open(file, show_rules, target);
	if (err)
		goto put_target;
	if ((file->f_mode & FMODE_WRITE) && (file->f_flags & O_TRUNC))
		hist_target_clear(hist_instance_of(instance));
	return 0;

put_target:
	hist_target_put(target);
put_instance:
	trace_array_put(instance);
	return err;
}

static int release_rules(struct inode *inode, struct file *file)
{
	struct seq_file *m = file->private_data;

	hist_target_put(m->private);
	trace_array_put(inode->i_private);
	return single_release(inode, file);
}

const struct file_operations hist_target_fops = {
	.open = open_rules,
	.read = seq_read,
	.write = write_rules,
	.llseek = seq_lseek,
	.release = release_rules,
};
