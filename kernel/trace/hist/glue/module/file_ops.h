/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the system calls do with an open file or folder of the module's file system. An inode
 * stores nothing: each operation looks its path up again, under the lock of commands. So an open
 * file holds neither an event nor an instance, and fails with ENODEV once that has gone.
 */
#ifndef _HIST_FILE_OPS_H
#define _HIST_FILE_OPS_H

#include "../common/reader.h"
#include "../standalone/files.h"

/* These are for a file that has a format, for any other file, and for a folder. */
extern const struct file_operations hist_reader_fops, hist_text_fops, hist_folder_fops;

int hist_dentry_place(const struct dentry *dentry, struct hist_where *place);
unsigned long hist_inode_number(const struct inode *folder, const char *name);
void hist_file_ops_exit(void);

#endif /* _HIST_FILE_OPS_H */
