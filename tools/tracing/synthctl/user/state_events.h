/* SPDX-License-Identifier: GPL-2.0 */
/* The events from which the states of threads follow. */
#ifndef USER_STATE_EVENTS_H
#define USER_STATE_EVENTS_H

#include "record/reader.h"
#include "user/tasks.h"

/* Asks for the samples that the user stacks of the stretches need. */
void state_events_want_samples(void);

/* Needs blockers_start(). Returns 0, or -1 with the cause in last_error(). */
int state_events_start(void);
void state_events_stop(void);
void state_events_note_gap(const struct gap *gap);

/* The trails of the CPUs begin at @time. */
void state_events_begin(u64 time);

/* These bring a trail up to @now: that of @task, or that of a CPU which @pid has. */
void state_events_catch_up(struct task *task, u64 now);
const struct trail *state_events_cpu_trail(unsigned int cpu, s32 pid, u64 now);

#endif /* USER_STATE_EVENTS_H */
