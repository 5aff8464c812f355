/* SPDX-License-Identifier: GPL-2.0 */
/* The events from which the states of threads follow. */
#ifndef USER_STATE_EVENTS_H
#define USER_STATE_EVENTS_H

#include "record/reader.h"

/* Needs blockers_start(). Returns 0, or -1 with the cause in last_error(). */
int state_events_start(void);
void state_events_stop(void);
void state_events_note_gap(const struct gap *gap);

#endif /* USER_STATE_EVENTS_H */
