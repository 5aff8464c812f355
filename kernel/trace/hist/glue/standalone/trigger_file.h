/* SPDX-License-Identifier: GPL-2.0 */
/* The operations of an event's file trigger; see &struct hist_file. */
#ifndef _HIST_TRIGGER_FILE_H
#define _HIST_TRIGGER_FILE_H

#include "files.h"

void hist_triggers_show(struct seq_file *m, const struct hist_where *place);
int hist_triggers_write(const struct hist_where *place, char *text, size_t size);
int hist_triggers_truncate(const struct hist_where *place);

#endif /* _HIST_TRIGGER_FILE_H */
