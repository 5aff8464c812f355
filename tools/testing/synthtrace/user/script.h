/* SPDX-License-Identifier: GPL-2.0 */
/* A recording that a test writes as it goes. Its machine has four CPUs. */
#ifndef SCRIPT_H
#define SCRIPT_H

#include "record/reader.h"

enum event { SWITCH, WAKING, WAKEUP, MIGRATE, BIRTH, RENAME, EXEC, EXIT, ENTER, RETURN, NR_EVENTS };

/* When and where the next events happen, and which task causes them. */
void at(uint64_t time, unsigned int cpu, int pid);

/* The arguments are the event's fields, in the order of the table in script.c. */
void fire(enum event event, ...);
void lose(uint64_t until, uint64_t count);

/* Adds a task_rename that recording_scan() finds. The test must still fire it in its turn. */
void foretell_rename(int pid, const char *old, const char *new);

/* The recording no longer has @event. */
void leave_out(enum event event);
const struct listener *last_listener(enum event event);
void script_reset(void);

#endif /* SCRIPT_H */
