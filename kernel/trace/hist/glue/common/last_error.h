/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Remembers why the last command for an event was refused, so that the event's hist
 * file can end with the reason. The caller holds the lock of commands.
 */
#ifndef _HIST_LAST_ERROR_H
#define _HIST_LAST_ERROR_H

struct trace_event_file;

void hist_last_error_set(struct trace_event_file *file, const char *why, const char *command);
void hist_last_error_forget(struct trace_event_file *file);
const char *hist_last_error(struct trace_event_file *file);

#endif /* _HIST_LAST_ERROR_H */
