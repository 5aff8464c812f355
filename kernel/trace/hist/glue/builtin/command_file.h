/* SPDX-License-Identifier: GPL-2.0 */
/* A file at the top of an instance that takes commands, and shows what they have set up. */
#ifndef _HIST_COMMAND_FILE_H
#define _HIST_COMMAND_FILE_H

#include "glue.h"

/**
 * struct hist_command_file - one such file. Its operations run under event_mutex.
 * @fops: must be %HIST_COMMAND_FOPS. They hold the instance while the file is open.
 * @show: prints all of it
 * @write: carries out one write, whose text it may change. A refusal that leaves its cause in
 *	the error goes to the instance's error_log.
 * @truncate: does what opening the file with O_TRUNC does
 */
struct hist_command_file {
	const struct file_operations fops;
	void (*show)(struct seq_file *m, struct hist_instance *instance);
	int (*write)(struct hist_instance *instance, char *text, struct hist_error *error);
	void (*truncate)(struct hist_instance *instance);
};

int hist_command_open(struct inode *inode, struct file *file);
ssize_t hist_command_write(struct file *file, const char __user *buffer, size_t size,
			   loff_t *offset);
int hist_command_release(struct inode *inode, struct file *file);

#define HIST_COMMAND_FOPS {			\
	.open = hist_command_open,		\
	.read = seq_read,			\
	.write = hist_command_write,		\
	.llseek = seq_lseek,			\
	.release = hist_command_release,	\
}

extern const struct hist_command_file hist_calls_file, hist_stacks_file, hist_states_file;

#endif /* _HIST_COMMAND_FILE_H */
