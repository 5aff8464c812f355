/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The block I/O that is under way. The kernel's events do not say which bio or request they
 * are about, so each is known by its device, its direction and its sectors. Of several that
 * are alike in those, the oldest is taken first.
 */
#ifndef RECORD_IO_STORE_H
#define RECORD_IO_STORE_H

#include <stddef.h>
#include <sys/queue.h>

#include "record/io_events.h"

enum io_stage {
	IO_ANNOUNCED,	/* a bio that is on its way to the device, and may be throttled */
	IO_QUEUED,	/* a bio that has reached the device */
	IO_ISSUED,	/* a request that has had its io_issue */
	IO_REQUEUED,	/* such a request, which will be issued again */
	IO_ENDING,	/* a request whose flush sequence will complete it once more */
	IO_PART,	/* what a volume counts as one I/O; see part_position() */
};

enum io_op {
	IO_READ,
	IO_WRITE,	/* and discard */
	IO_FLUSH,	/* without data; its sectors are all 0 */
	IO_OTHER,
};

/* The sectors from @sector up to @end. A bio that is split or completes in parts keeps its end. */
struct io_position {
	uint32_t dev;
	enum io_op op;
	uint64_t sector;
	uint64_t end;
};

/**
 * struct io_owner - who asked for an I/O
 * @pid: the thread, or -1 if it is not known
 * @facts: about it, but with the cgroup of the I/O
 * @since: when the I/O was submitted to its present device
 */
struct io_owner {
	int32_t pid;
	struct task_facts facts;
	uint64_t since;
};

TAILQ_HEAD(io_list, io_pending);

/**
 * struct io_pending - one bio, request or part
 * @stage: how far it has got
 * @at: where it is found; only @at.sector may be changed while it is in the store
 * @id: unique, and higher for a later one
 * @owner: who asked for it
 * @shown: what the events say that it covers
 * @bytes: its size
 * @ioprio: its priority
 * @rwbs: its flags
 * @head: the NVMe namespace under multipath from which it came, or 0
 * @reported_as: the id of its io_issue, or 0 if it has had none or a part has taken that over
 * @has_parts: it is a volume's bio that is reported in parts
 * @needs_flush: the cache is flushed before it
 * @is_forced: it must reach the medium, which takes a flush after it if the disk cannot do that
 * @has_flush: a flush has been issued for it
 * @queued_at: the time of the record with which it reached the device
 * @queued_on: that record's CPU
 * @queued_by: its common fields
 * @waiters: the list of those that wait for a flush of its device, while it is in that
 * @is_unreported: it is a volume's bio in the list of those that have had no event yet
 * @whole: for a part, its bio, as long as that is in the store
 * @parts: for such a bio, its parts that have not ended
 * @by_age: its link among all
 * @waiting: its link in @waiters
 * @unreported: its link among those that have had no event
 * @sibling: its link among the parts of @whole
 */
struct io_pending {
	enum io_stage stage;
	struct io_position at;
	uint64_t id;
	struct io_owner owner;
	struct io_position shown;
	uint32_t bytes;
	uint16_t ioprio;
	char rwbs[RWBS_LEN];
	uint32_t head;
	uint64_t reported_as;
	bool has_parts;
	bool needs_flush;
	bool is_forced;
	bool has_flush;
	uint64_t queued_at;
	uint16_t queued_on;
	struct record_common queued_by;
	struct io_list *waiters;
	bool is_unreported;
	struct io_pending *whole;
	struct io_list parts;

	TAILQ_ENTRY(io_pending) by_age, waiting, unreported, sibling;
};

/**
 * struct io_store - all that is under way
 * @tree: for tsearch(), in order of stage, device, direction, end and id
 * @by_age: the same, the oldest first
 * @unreported: the bios of volumes that have had no event yet, the oldest first
 * @nr: how many there are in all
 * @last_id: the highest id so far
 */
struct io_store {
	void *tree;
	struct io_list by_age;
	struct io_list unreported;
	size_t nr;
	uint64_t last_id;
};

void io_store_init(struct io_store *store);
struct io_pending *io_store_add(struct io_store *store, enum io_stage stage, struct io_position at);
void io_store_move(struct io_store *store, struct io_pending *io, enum io_stage stage,
		   struct io_position at);
void io_store_remove(struct io_store *store, struct io_pending *io);
void io_store_set_whole(struct io_pending *part, struct io_pending *whole);
void io_store_set_waiting(struct io_pending *io, struct io_list *waiters);
void io_store_set_unreported(struct io_store *store, struct io_pending *io, bool is_unreported);

struct io_pending *io_store_next(struct io_store *store, enum io_stage stage,
				 struct io_position from);
struct io_pending *io_store_find(struct io_store *store, enum io_stage stage,
				 struct io_position at, int pid);

#endif /* RECORD_IO_STORE_H */
