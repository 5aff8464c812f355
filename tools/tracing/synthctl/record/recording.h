/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The trace.dat of --input. A program has at most one. A function that fails leaves the
 * cause, with the file's name, in last_error().
 */
#ifndef RECORD_RECORDING_H
#define RECORD_RECORDING_H

#include "record/reader.h"
#include "util/words.h"

int recording_open(const char *path);
/* NULL if no recording is open. Its time begins just before the first record. */
struct reader *recording_reader(void);

/*
 * Delivers the records up to @time. Returns 1 if more follow, 0 at the end, or -1. At the
 * end the reader's time is that of the last record.
 */
int recording_play(uint64_t time);
/* The time of the first record that has not been delivered. */
uint64_t recording_next(void);
/* Whether its times are those of CLOCK_MONOTONIC, as the fields of timers are. */
bool recording_is_monotonic(void);

/* Gives @listener all records of its event now, in a pass of its own over the file. */
void recording_scan(struct listener *listener);

/* The name that the recording's list of tasks has for @pid, or NULL. */
const char *recording_comm(int pid);
/* Its symbols as /proc/kallsyms would list them, to be freed. */
char *recording_kallsyms(void);
/* Adds the events whose formats it has, as SYSTEM:NAME. */
void recording_events(struct words *events);
/* Whether some of the records so far are of an event whose format it does not have. */
bool recording_has_strays(void);

/**
 * struct wants - what the listeners have asked of the recording; each event is SYSTEM:NAME
 * @events: all that they have asked for
 * @with_stacks: those of them whose stacks they want
 * @needed: those without which there is no answer, and which it lacks
 * @helpful: the others that it lacks
 * @silent: the needed ones of which it has the format, but has given no record
 * @lacks_stacks: it has given records that should have had stacks, and not one stack
 */
struct wants {
	struct words events;
	struct words with_stacks;
	struct words needed;
	struct words helpful;
	struct words silent;
	bool lacks_stacks;
};

struct wants recording_wants(void);

#endif /* RECORD_RECORDING_H */
