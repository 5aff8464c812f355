/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Remembers why the last command for an event was refused, so that the event's hist
 * file can end with the reason. The caller holds the lock of commands.
 */
#ifndef _HIST_LAST_ERROR_H
#define _HIST_LAST_ERROR_H

struct hist_site;

void hist_last_error_set(struct hist_site *site, const char *why, const char *command);
void hist_last_error_forget(struct hist_site *site);

#endif /* _HIST_LAST_ERROR_H */
