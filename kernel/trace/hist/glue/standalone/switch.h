/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A switch is an enable_hist or a disable_hist trigger. It starts or pauses all histograms of
 * another event. The caller holds the lock of commands.
 */
#ifndef _HIST_SWITCH_H
#define _HIST_SWITCH_H

#include "site.h"

#define HIST_ENABLE_WORD	"enable_hist"
#define HIST_DISABLE_WORD	"disable_hist"

struct seq_file;

int hist_switch_command(struct hist_site *site, bool remove, struct hist_error *error);
bool hist_switches_show(struct seq_file *m, const struct hist_site *site);
void hist_switches_remove_all(struct hist_site *site);

#endif /* _HIST_SWITCH_H */
