/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The inside of a reader. A "lane" is the records of one CPU in one buffer, which are in
 * order already. A "source" fills the lanes a batch at a time, and merge.c empties them.
 */
#ifndef RECORD_SOURCE_H
#define RECORD_SOURCE_H

#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

#include "record/reader.h"

/* common_type has 16 bits. */
#define NR_EVENT_IDS	65536

/* The bits of common_flags that say that an event happened in some kind of interrupt. */
#define IN_HARDIRQ	0x08
#define IN_SOFTIRQ	0x10
#define IN_NMI		0x40

/**
 * struct batch - some records of one lane, in one allocation with their data
 * @next: the one after it
 * @at: its first record that has not been delivered
 * @end: the end of its records, of which it has at least one
 * @follows_gap: records were lost before it, and nobody has been told yet
 * @lost: how many
 */
struct batch {
	struct batch *next;
	struct record *at;
	struct record *end;
	bool follows_gap;
	uint64_t lost;
};

/**
 * struct lane - the records of one CPU in one buffer
 * @first: the batches that have been read and not yet delivered; NULL if there are none
 * @last: the last of them
 * @time: of the last record that was delivered
 * @cpu: whose they are
 * @is_apart: they are for the listeners that are apart
 */
struct lane {
	struct batch *first;
	struct batch *last;
	uint64_t time;
	unsigned int cpu;
	bool is_apart;
};

enum supply {
	SUPPLY_BATCH,	/* The lane has got a batch. */
	SUPPLY_DRY,	/* There is nothing more before the end of this round. */
	SUPPLY_HELD,	/* There is more, but it cannot be read yet. */
};

/**
 * struct source - where a reader's records come from
 * @is_live: the running kernel
 * @fill: reads the next batch of a lane, and adds it with lane_add()
 * @format: as reader_format(), for the source's own events
 * @follow: optional; the listeners of @changed's event and buffer are no longer what they
 *	were. Returns 0, or -1 with errno and last_error() set.
 * @probe: optional; defines the kprobe event @name, and returns its system or NULL
 * @lack: optional; takes note of a listener whose event the source does not have
 * @sync: optional; does reader_sync()
 * @close: frees the source, and with it the reader
 */
struct source {
	bool is_live;
	enum supply (*fill)(struct reader *reader, struct lane *lane);
	char *(*format)(struct reader *reader, const char *system, const char *name);
	int (*follow)(struct reader *reader, const struct listener *changed);
	const char *(*probe)(struct reader *reader, const char *name, const char *definition);
	void (*lack)(struct reader *reader, const struct listener *listener);
	void (*sync)(struct reader *reader);
	void (*close)(struct reader *reader);
};

/**
 * struct audience - the listeners of one buffer
 * @of: for each event's id, the list of its listeners
 * @wants_stack: for each id, whether one of them wants a stack
 * @nr_ids: no id from this one on has ever had a listener, but for the reader's own events
 */
struct audience {
	struct listener *of[NR_EVENT_IDS];
	bool wants_stack[NR_EVENT_IDS];
	unsigned int nr_ids;
};

/**
 * struct reader - the first member of each source's own structure
 * @source: what kind it is
 * @lock: guards all below but @time, and the state of every listener
 * @time: see reader_time()
 * @nr_cpus: see reader_cpus()
 * @lanes: all of them
 * @nr_lanes: how many
 * @heap: room for a pointer to each lane
 * @stack_id: the id of the event ftrace:kernel_stack, or 0
 * @client: see reader_set_client()
 * @watchers: the listeners that want only the gaps
 * @io: what makes the events of block I/O, while they have a listener
 * @audiences: that of the main buffer, and that of the listeners that are apart
 */
struct reader {
	const struct source *source;
	pthread_mutex_t lock;
	atomic_uint_least64_t time;
	unsigned int nr_cpus;
	struct lane *lanes;
	size_t nr_lanes;
	struct lane **heap;
	unsigned int stack_id;
	struct reader_client client;
	struct listener *watchers;
	struct io *io;
	struct audience audiences[2];
};

/* In reader.c. @reader must be zeroed. */
void reader_init(struct reader *reader, const struct source *source, size_t nr_lanes);
void reader_free_lanes(struct reader *reader);

/* In merge.c. */
void lane_add(struct lane *lane, struct batch *batch);
void reader_merge(struct reader *reader, uint64_t until);

static inline const struct record_common *common_of(const struct record *record)
{
	return record->data;
}

static inline void audience_tell(const struct audience *audience, const struct record *record)
{
	for (const struct listener *l = audience->of[common_of(record)->type]; l; l = l->next)
		l->hear(l->data, record);
}

#endif /* RECORD_SOURCE_H */
