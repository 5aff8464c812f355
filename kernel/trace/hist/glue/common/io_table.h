/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What is remembered of block I/O in flight while io_issue or io_done is enabled. Neither a
 * bio nor a request has room for it, so it is in a hash table, by the object's address.
 *
 * All functions but the first two need the RCU read lock, which HIST_IO() takes.
 */
#ifndef _HIST_IO_TABLE_H
#define _HIST_IO_TABLE_H

#include <linux/blkdev.h>

#include "task_info.h"

/* The fields that io_issue and io_done have in common, and the size in bytes. */
struct hist_io {
	u64 id;
	sector_t sector;
	dev_t dev;
	unsigned int nr_sector, bytes;
	blk_opf_t opf;
	unsigned short ioprio;
};

/**
 * struct hist_io_owner - who submitted an I/O, and when
 * @task: the submitter
 * @since: when the I/O began to wait, by ktime_get_ns()
 * @submitted: false for a clone that has not been submitted itself
 */
struct hist_io_owner {
	struct hist_task_info task;
	u64 since;
	bool submitted;
};

/**
 * struct hist_io_entry - one fact about an object
 * @node: in its bucket
 * @object: a bio, a request, or what a volume's driver has for a part of a bio
 * @volume: a volume, or HIST_IO_OWNER. It is the second half of the key.
 * @owner: for HIST_IO_OWNER. It holds its cgroup.
 * @io: for a volume, the I/O that was issued to it and is not done yet
 *
 * The code that has the object in hand may use its entries without a lock, because only
 * the object's end removes them.
 */
struct hist_io_entry {
	struct hlist_node node;
	const void *object;
	dev_t volume;
	union {
		struct hist_io_owner owner;
		struct hist_io io;
	};
};

/* No volume has the first of these two numbers. The second matches each entry of an object. */
#define HIST_IO_OWNER	((dev_t)0)
#define HIST_IO_ANY	((dev_t)-1)

int hist_io_get(void);
void hist_io_put(void);

struct hist_io_entry *hist_io_alloc(const void *object, dev_t volume);
void hist_io_free(struct hist_io_entry *entry);
void hist_io_insert(struct hist_io_entry *entry);
struct hist_io_entry *hist_io_find(const void *object, dev_t volume);
struct hist_io_entry *hist_io_remove(const void *object, dev_t volume);
bool hist_io_copy_owner(const void *object, struct hist_io_owner *owner);

#endif /* _HIST_IO_TABLE_H */
