/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The operations of the files that show histograms. A read at offset 0 takes copies, and the
 * rest of the file comes from those, one row at a time.
 *
 * Such a file needs no_seek_end_llseek(), because seq_lseek() would print without the
 * reader's lock. seq_read() finds the offset by itself.
 */
#ifndef _HIST_READER_H
#define _HIST_READER_H

#include <linux/cleanup.h>
#include <linux/fs.h>

#include "../../control/control.h"
#include "../../read/copy.h"

int hist_reader_open(struct file *file, const struct hist_format *format,
		     enum hist_reading reading);
ssize_t hist_reader_read(struct file *file, char __user *buffer, size_t size, loff_t *offset);
__poll_t hist_reader_poll(struct file *file, struct poll_table_struct *table);
int hist_reader_release(struct inode *inode, struct file *file);

/* The glue that owns the files defines the rest. These two work the lock of commands. */
void hist_commands_lock(void);
void hist_commands_unlock(void);

DEFINE_LOCK_GUARD_0(hist_commands, hist_commands_lock(), hist_commands_unlock())

/* Returns the site that @file shows, which is valid while the lock is held; or an ERR_PTR(). */
struct hist_site *hist_file_site(struct file *file);
/* Adds the queue that hist_wake_readers() wakes to @table. */
void hist_file_wait(struct file *file, struct poll_table_struct *table);
/* Returns the lines that tell why the last command for @site was refused, or NULL. */
const char *hist_last_error(struct hist_site *site);

#endif /* _HIST_READER_H */
