/* SPDX-License-Identifier: GPL-2.0 */
/* Brings the reader's records to the engine's sites, and counts those that never came. */
#ifndef USER_SITES_H
#define USER_SITES_H

#include <hist/glue/user/user.h>

#include "record/reader.h"

/* The record for which the triggers are running. Only they may look at it. */
extern const struct record *running;

static __always_inline void site_run(struct hist_site *site, const struct record *record)
{
	struct hist_event event = { .record = record->data };

	running = record;
	hist_user_time = record->time;
	hist_user_cpu = record->cpu;
	hist_site_run(site, &event);
}

/* What all sites need, as a set of enum need. */
unsigned int sites_needs(void);

/* Asks for the samples that their user stacks need. */
void sites_want_samples(void);

/* Has their events recorded. Returns 0, or -1 with the cause in last_error(). */
int sites_start(void);
/* Lets through the records from @time on, when both halves of every pair are recorded. */
void sites_open(u64 time);
void sites_stop(void);

/* Counts the records of @gap as missed, and forms no pair across it or before @until. */
void sites_note_gap(const struct gap *gap, u64 until);
void sites_note_unpaired(unsigned int id, u64 count);

#endif /* USER_SITES_H */
