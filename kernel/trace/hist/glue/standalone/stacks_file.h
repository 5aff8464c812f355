/* SPDX-License-Identifier: GPL-2.0 */
/* The operations of the file hist_stacks, for hist_home_files[]. */
#ifndef _HIST_STACKS_FILE_H
#define _HIST_STACKS_FILE_H

#include "files.h"

void hist_stacks_file_show(struct seq_file *m, const struct hist_where *place);
int hist_stacks_file_write(const struct hist_where *place, char *text, size_t size);
int hist_stacks_file_truncate(const struct hist_where *place);

#endif /* _HIST_STACKS_FILE_H */
