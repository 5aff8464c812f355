/* SPDX-License-Identifier: GPL-2.0 */
/* The operations of the files at the top of each instance, for hist_home_files[]. */
#ifndef _HIST_INSTANCE_FILES_H
#define _HIST_INSTANCE_FILES_H

#include "../standalone/files.h"

void hist_target_file_show(struct seq_file *m, const struct hist_where *place);
int hist_target_file_write(const struct hist_where *place, char *text, size_t size);
int hist_target_file_truncate(const struct hist_where *place);

int hist_census_file_write(const struct hist_where *place, char *text, size_t size);

void hist_states_file_show(struct seq_file *m, const struct hist_where *place);
int hist_states_file_write(const struct hist_where *place, char *text, size_t size);
int hist_states_file_truncate(const struct hist_where *place);

void hist_calls_file_show(struct seq_file *m, const struct hist_where *place);
int hist_calls_file_write(const struct hist_where *place, char *text, size_t size);
int hist_calls_file_truncate(const struct hist_where *place);

#endif /* _HIST_INSTANCE_FILES_H */
