/* SPDX-License-Identifier: GPL-2.0 */
/* The file error_log of each instance. The caller holds the lock of commands. */
#ifndef _HIST_LOG_H
#define _HIST_LOG_H

#include "files.h"

/* Logs that the file @where refused @command, with a caret at @column. All text is copied. */
void hist_log(const struct hist_instance *instance, const char *where, const char *why,
	      const char *command, unsigned int column);

/* These two also keep the lines with which the hist file of @site ends until its next command. */
void hist_log_refusal(const struct hist_site *site, const struct hist_error *error);
void hist_log_forget_refusal(const struct hist_site *site);
const char *hist_log_last_refusal(const struct hist_site *site);
void hist_log_forget_event(const char *system, const char *name);

void hist_log_show(struct seq_file *m, const struct hist_where *place);
int hist_log_write(const struct hist_where *place, char *text, size_t size);
int hist_log_truncate(const struct hist_where *place);
void hist_log_free(void);

#endif /* _HIST_LOG_H */
