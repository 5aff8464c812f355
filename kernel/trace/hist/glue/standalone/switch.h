/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A switch is a trigger that starts or pauses something of another event: enable_hist and
 * disable_hist all its histograms, and enable_event and disable_event the recording of a
 * synthetic event. The caller holds the lock of commands.
 */
#ifndef _HIST_SWITCH_H
#define _HIST_SWITCH_H

#include "site.h"

struct seq_file;

int hist_switch_command(struct hist_site *site, bool remove, struct hist_error *error);
bool hist_switches_show(struct seq_file *m, const struct hist_site *site);
void hist_switches_remove_all(struct hist_site *site);

#endif /* _HIST_SWITCH_H */
