/* SPDX-License-Identifier: GPL-2.0 */
/* A watch is an event that the engine listens to for itself, to keep its facts up to date. */
#ifndef USER_WATCH_H
#define USER_WATCH_H

#include "record/reader.h"

#define WATCH_FIELDS 12

/* The size of a field that holds a string of any length. */
#define ANY_STRING 0

/* The watches of a record run in this order, and all before the triggers. */
enum { ORDER_SAMPLES = -5, ORDER_TASKS, ORDER_CPUS, ORDER_WAITS, ORDER_STATES };

/**
 * struct watched_field - a field that a watch reads
 * @name: its name
 * @least: how many bytes it must have, or %ANY_STRING
 * @may_lack: the event need not have it. It then stands for common_pid.
 * @offset: where the event has it; set by watch_start()
 * @size: likewise
 */
struct watched_field {
	const char *name;
	unsigned int least;
	bool may_lack;
	unsigned int offset;
	unsigned int size;
};

/**
 * struct watch - an event, and the fields that are read from it
 * @listener: its @hear gets the watch as data
 * @fields: up to the first without a name
 * @is_frequent: it is a probe that would flood the small buffer of the rare events
 * @next: the watch that was started before it
 */
struct watch {
	struct listener listener;
	struct watched_field fields[WATCH_FIELDS];
	bool is_frequent;
	struct watch *next;
};

/* The reader of all watches and sites, and the name of the run; both NULL outside it. */
extern struct reader *run_reader;
extern const char *run_name;

/* The starts take the reader's lock, and return 0 or -1 with the cause in last_error(). */
int watch_start(struct watch *watch);
int watch_start_probe(struct watch *watch, const char *function, const char *arguments);
void watch_stop(struct watch *watch);
void watches_stop(void);
int watch_scan_recording(struct watch *watch);

/* Whether the event exists, in the kernel or in the recording. */
static inline bool watch_is_on(const struct watch *watch)
{
	return watch->listener.id;
}

static inline const char *watch_bytes(const struct watch *watch, const struct record *record,
				      int field)
{
	return record->data + watch->fields[field].offset;
}

/* The field must have four bytes or eight. */
static inline s64 watch_number(const struct watch *watch, const struct record *record, int field)
{
	const void *at = watch_bytes(watch, record, field);

	return watch->fields[field].size == sizeof(s64) ? get_unaligned((const s64 *)at) :
							  get_unaligned((const s32 *)at);
}

/* The caller frees it. */
char *watch_string(const struct watch *watch, const struct record *record, int field);

static inline s32 record_pid(const struct record *record)
{
	return ((const struct record_common *)record->data)->pid;
}

#endif /* USER_WATCH_H */
