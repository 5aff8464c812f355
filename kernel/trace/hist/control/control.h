/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Adds, removes, clears and drains histograms. The caller holds the lock of commands,
 * which is event_mutex in the patched kernel.
 */
#ifndef _HIST_CONTROL_H
#define _HIST_CONTROL_H

#include "../core/hist.h"

/* hist.c */
struct hist *hist_create(struct hist_spec *spec, struct trace_event_file *site,
			 struct hist_error *error);
void hist_free_unused(void);
int hist_clear(struct hist *hist, struct hist_error *error);
void hist_forget_tally(struct hist *hist, struct hist_tally *tally);
struct hist_tally *hist_replace_tally(struct hist *hist, struct hist_tally *fresh);

/* trigger.c */
struct hist_trigger *hist_trigger_create(struct trace_event_file *site, const char *filter,
					 struct hist_error *error);
int hist_trigger_attach(struct hist_trigger *trigger, struct hist *hist, struct hist_error *error);
void hist_trigger_remove(struct hist_trigger *trigger);
void hist_trigger_destroy(struct hist_trigger *trigger);

/* clock.c */
int hist_clock_check(struct hist *hist, struct hist_error *error);
void hist_clock_share(struct hist *newest);

/* command.c */
int hist_command(struct trace_event_file *site, bool remove, struct hist_error *error);
void hist_remove_all(struct trace_event_file *site);

/* read_site.c */
int hist_read_site(struct trace_event_file *site, struct list_head *copies, bool drain);
void hist_free_copies(struct list_head *copies);
u64 hist_read_hits(struct trace_event_file *site, bool present);

#endif /* _HIST_CONTROL_H */
