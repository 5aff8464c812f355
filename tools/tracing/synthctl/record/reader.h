/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one reader of trace buffers. It merges the records of all CPUs in order of time, and
 * hands each to those who listen to its event. record/live.h opens one on the kernel's
 * buffers, and record/recording.h on a trace.dat.
 *
 * A record never comes before one that caused it, and those of one CPU keep their order. A
 * record whose writer was held up, as a virtual CPU can be, may come after unrelated later
 * ones of other CPUs.
 *
 * Listeners are called with the reader's lock held. After live_start() that is in another
 * thread, where textf(), until_exit() and last_error() must not be used.
 */
#ifndef RECORD_READER_H
#define RECORD_READER_H

#include <stdbool.h>
#include <stdint.h>

struct reader;

/**
 * struct record - one occurrence of an event; valid only while the listener runs
 * @time: in nanoseconds of the buffer's clock
 * @data: the fields as the event's format gives them, from common_type on. It is aligned to
 *	four bytes. Every field, dynamic ones too, lies within @size.
 * @stack: the kernel stack, innermost frame first and as the kernel recorded it, with some
 *	of the tracer's own frames. It is aligned to four bytes.
 * @size: of @data
 * @depth: the number of frames in @stack, which is 0 if none was recorded
 * @cpu: where it happened; less than reader_cpus()
 */
struct record {
	uint64_t time;
	const void *data;
	const void *stack;
	uint32_t size;
	uint16_t depth;
	uint16_t cpu;
};

/* The fields with which every record begins. */
struct record_common {
	uint16_t type;
	uint8_t flags;
	uint8_t preempt_count;
	int32_t pid;
};

/**
 * struct gap - a stretch of time in which a CPU's records were lost
 * @from: all its records up to this time have been delivered
 * @until: the time of its next record. Those of other CPUs go on coming meanwhile.
 * @lost: how many. One gap may be given those of the next, so only the sum is exact, and a
 *	gap with 0 is still a gap.
 * @cpu: whose
 * @is_apart: it is in the buffer of the listeners that are apart
 */
struct gap {
	uint64_t from;
	uint64_t until;
	uint64_t lost;
	unsigned int cpu;
	bool is_apart;
};

/**
 * struct listener - someone who wants the records of one event
 * @system: the event's system
 * @name: its name
 * @filter: an event filter for the records that are wanted, or NULL for all. It only saves
 *	work: others come too if another listener wants them, or the kernel refuses it.
 * @wants_stack: the records that pass @filter are to have their stack
 * @is_passive: someone else has the event recorded, so the kernel is not told anything
 * @is_apart: the records come through a second, small buffer, where a flood of other events
 *	cannot push them out. It is for rare events, and means nothing to a recording.
 * @is_optional: a recording need not have the event
 * @order: the listeners of one record are called from the lowest @order up
 * @hear: takes a record
 * @passes: optional; whether a record passes @filter. The reader must know whether to wait
 *	for a stack, so without this it has one recorded for every record of the event.
 * @gap: optional; as that of &struct reader_client, for the gaps of this listener's buffer
 * @data: for those three
 * @id: private; the event's id, or 0 if a recording lacks it
 * @next: private
 */
struct listener {
	const char *system;
	const char *name;
	const char *filter;
	bool wants_stack;
	bool is_passive;
	bool is_apart;
	bool is_optional;
	int order;
	void (*hear)(void *data, const struct record *record);
	bool (*passes)(void *data, const struct record *record);
	void (*gap)(void *data, const struct gap *gap);
	void *data;
	unsigned int id;
	struct listener *next;
};

/* What a record does not say about the task that caused it. */
struct task_facts {
	int32_t tgid;
	uint64_t cgroup;
	char comm[16];
};

/**
 * struct reader_client - what concerns no single event; each function may be NULL
 * @gap: is called before any record later than the gap's beginning
 * @unpaired: counts occurrences of the event of @id, one of those that the reader makes up,
 *	that could not be delivered
 * @describe: fills in what is known of thread @pid at the time of the current record
 * @is_within: whether @cgroup is @ancestor or lies below it
 * @data: for all of them
 */
struct reader_client {
	void (*gap)(void *data, const struct gap *gap);
	void (*unpaired)(void *data, unsigned int id, uint64_t count);
	void (*describe)(void *data, int pid, struct task_facts *facts);
	bool (*is_within)(void *data, uint64_t cgroup, uint64_t ancestor);
	void *data;
};

void reader_set_client(struct reader *reader, const struct reader_client *client);
void reader_close(struct reader *reader);

/*
 * The text of an event's format file, to be freed, or NULL if there is no such event. This
 * also knows synthtrace:io_issue and io_done, which the reader makes up from the block
 * layer's events, and for those @reader may be NULL.
 */
char *reader_format(struct reader *reader, const char *system, const char *name);

/*
 * These need the lock, and must not be called by a listener. The listener and its strings
 * stay the caller's. To change its filter or @wants_stack, do so and call reader_update().
 * They return 0, or -1 with errno and last_error() set.
 */
int reader_listen(struct reader *reader, struct listener *listener);
int reader_update(struct reader *reader, struct listener *listener);
void reader_unlisten(struct reader *reader, struct listener *listener);

/* Has only the gap() of @listener called, for the main buffer and as long as the reader lasts. */
void reader_watch_gaps(struct reader *reader, struct listener *listener);

/* Keeps the listeners from being called. The buffers fill meanwhile, so be brief. It nests. */
void reader_lock(struct reader *reader);
void reader_unlock(struct reader *reader);

/*
 * Delivers all that has happened until now. Call it without the lock. A recording stands
 * still, so there it does nothing.
 */
void reader_sync(struct reader *reader);

/* The time up to which the records have been delivered. */
uint64_t reader_time(const struct reader *reader);
unsigned int reader_cpus(const struct reader *reader);
/* Whether the records are of the running kernel, so that /proc describes their tasks. */
bool reader_is_live(const struct reader *reader);

#endif /* RECORD_READER_H */
