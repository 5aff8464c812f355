/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The trace buffer has no user stack worth the name. So perf samples the events that need one as
 * well, and each record is matched with its sample by CPU, thread and time.
 */
#ifndef USER_SAMPLES_H
#define USER_SAMPLES_H

#include <hist/glue/user/user.h>

#include "record/reader.h"
#include "user/walks.h"

/* Asks for the records of an event that pass @filter, or all for NULL. */
void samples_want(const char *system, const char *name, const char *filter);

/*
 * Call this before the kernel records any of those events, so that a sample comes before its
 * record. Returns 0, or -1 with the cause in last_error().
 */
int samples_start(void);
void samples_stop(void);

/* The walk for the record that is being delivered, to be freed; or NULL if it was lost. */
struct walk *samples_walk(const struct record *record);

#endif /* USER_SAMPLES_H */
