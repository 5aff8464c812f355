/* SPDX-License-Identifier: GPL-2.0 */
/* The operations of a synthetic event's files enable and filter; see &struct hist_file. */
#ifndef _HIST_RECORDING_H
#define _HIST_RECORDING_H

#include "files.h"

void hist_enable_show(struct seq_file *m, const struct hist_where *place);
int hist_enable_write(const struct hist_where *place, char *text, size_t size);
/* These two are for events/synthetic/enable, which stands for the enable of every such event. */
void hist_enable_all_show(struct seq_file *m, const struct hist_where *place);
int hist_enable_all_write(const struct hist_where *place, char *text, size_t size);
void hist_record_filter_show(struct seq_file *m, const struct hist_where *place);
int hist_record_filter_write(const struct hist_where *place, char *text, size_t size);

/* These serve the triggers enable_event and disable_event. */
int hist_recording_hold(struct hist_site *site);
void hist_recording_release(struct hist_site *site);
void hist_recording_switch(struct hist_site *site, bool enabled);

/* Stops recording @site, and drops its filter. No trigger may hold it. */
void hist_recording_remove(struct hist_site *site);

#endif /* _HIST_RECORDING_H */
