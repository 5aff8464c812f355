/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Adds, removes, clears and drains histograms. The caller holds the lock of commands,
 * which is event_mutex in the patched kernel.
 */
#ifndef _HIST_CONTROL_H
#define _HIST_CONTROL_H

#include "../core/hist.h"

/* hist.c */
struct hist *hist_create(struct hist_spec *spec, struct hist_site *site, struct hist_error *error);
void hist_free_unused(void);
int hist_clear(struct hist *hist, struct hist_error *error);
struct hist_tally *hist_replace_tally(struct hist *hist, struct hist_tally *fresh);

/* trigger.c */
struct hist_trigger *hist_trigger_create(struct hist_site *site, const char *filter,
					 struct hist_error *error);
int hist_trigger_attach(struct hist_trigger *trigger, struct hist *hist, struct hist_spec *spec,
			struct hist_error *error);
void hist_trigger_remove(struct hist_trigger *trigger);
void hist_trigger_destroy(struct hist_trigger *trigger);

/* clock.c */
int hist_clock_check(struct hist *hist, struct hist_error *error);
void hist_clock_share(struct hist *newest);

/* command.c */
int hist_command(struct hist_site *site, bool remove, struct hist_error *error);
void hist_remove_all(struct hist_site *site);

/* drain.c */
int hist_drain_begin(struct hist_site *site);
void hist_drain_finish(struct hist_site *site);
void hist_drain_undo(struct hist_site *site);

/* fold.c */
void hist_fold(const struct hist_spec *spec, struct hist_tally *into,
	       const struct hist_tally *from);

/* read_site.c */
enum hist_reading {
	HIST_READ_ROWS,
	/* The histograms also start again from zero, so each event is in one drain only. */
	HIST_DRAIN_ROWS,
	HIST_READ_STARTS,
};

int hist_read_site(struct hist_site *site, struct list_head *copies, enum hist_reading what);
void hist_free_copies(struct list_head *copies);
u64 hist_read_hits(struct hist_site *site, bool present);

#endif /* _HIST_CONTROL_H */
