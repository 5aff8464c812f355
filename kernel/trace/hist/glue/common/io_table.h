/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What is remembered of block I/O in flight while io_issue or io_done is enabled. Neither a
 * bio nor a request has room for it, so it is in a hash table, by the object's address.
 *
 * The code that has an object in hand may use its entries without a lock, because only the
 * object's end removes them. All functions but the first two need the RCU read lock, or
 * preemption off.
 */
#ifndef _HIST_IO_TABLE_H
#define _HIST_IO_TABLE_H

#include <linux/blkdev.h>
#include <linux/hash.h>

#include "task_info.h"

#define HIST_IO_BUCKET_BITS 12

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
 * @since: when the I/O began to wait, by hist_global_clock()
 * @submitted: false for a clone that has not been submitted itself
 */
struct hist_io_owner {
	struct hist_task_info task;
	u64 since;
	bool submitted;
};

/**
 * enum hist_io_kind - what an entry says of its object
 * @HIST_IO_OWNER: whose bio or passthrough request it is
 * @HIST_IO_ISSUED: that the request has had its io_issue, and not yet its io_done
 * @HIST_IO_VOLUME: that it stands for an I/O of a volume, which is not done yet. A bio can
 *	have such an entry for each volume that it has passed through.
 * @HIST_IO_KINDS: a power of two, to which every object is aligned
 */
enum hist_io_kind { HIST_IO_OWNER, HIST_IO_ISSUED, HIST_IO_VOLUME, HIST_IO_KINDS = 4 };

/* An owner's entry that may have been removed since. No entry is freed while the table exists. */
struct hist_io_ref {
	struct hist_io_entry *entry;
	unsigned int removals;
};

/**
 * struct hist_io_entry - one fact about an object
 * @key: the address of the object plus the &enum hist_io_kind, or 0 if the entry is free
 * @next: the next entry of its bucket
 * @removals: how often it has been removed as an owner's
 * @is_chained: it is not the first of its bucket
 * @owner: for %HIST_IO_OWNER. It holds its cgroup.
 * @whole: the bio that this one was split off, if the home keeps track of that
 * @parts: likewise, one for this bio and one for each of its splits that has not ended
 * @queued: likewise, whether block_bio_queue has fired for it
 * @is_plain: likewise, that it was queued on a disk, and has no splits
 * @io: for %HIST_IO_VOLUME, the I/O
 */
struct hist_io_entry {
	unsigned long key;
	struct hist_io_entry *next;
	unsigned int removals;
	bool is_chained;
	union {
		struct {
			struct hist_io_owner owner;
			struct hist_io_ref whole;
			atomic_t parts;
			bool queued, is_plain;
		};
		struct hist_io io;
	};
};

/* A bucket's own entry is claimed with cmpxchg(). The lock covers those chained behind it. */
struct hist_io_bucket {
	struct hist_io_entry first;
	arch_spinlock_t lock; /* Nothing is called with it held. */
};

extern struct hist_io_bucket *hist_io_buckets;
/* Whether the table has ever had an entry of the kind HIST_IO_VOLUME */
extern bool hist_io_volumes_seen;

int hist_io_table_create(void);
void hist_io_table_destroy(void);

struct hist_io_entry *hist_io_add_to_chain(unsigned long key);
void hist_io_remove_from_chain(struct hist_io_entry *entry);
struct hist_io_entry *hist_io_search_chain(unsigned long key, dev_t volume);
bool hist_io_copy_owner(struct hist_io_ref ref, struct hist_io_owner *owner);

static __always_inline struct hist_io_bucket *hist_io_bucket_of(unsigned long key)
{
	return &hist_io_buckets[hash_long(key, HIST_IO_BUCKET_BITS)];
}

static __always_inline bool hist_io_matches(const struct hist_io_entry *entry, unsigned long key,
					    dev_t volume)
{
	return READ_ONCE(entry->key) == key && (!volume || entry->io.dev == volume);
}

static __always_inline struct hist_io_entry *hist_io_search(unsigned long key, dev_t volume)
{
	struct hist_io_entry *first = &hist_io_bucket_of(key)->first;

	if (hist_io_matches(first, key, volume))
		return first;
	return unlikely(READ_ONCE(first->next)) ? hist_io_search_chain(key, volume) : NULL;
}

/* These two return the entry, or NULL. The first finds that of any volume. */
static __always_inline struct hist_io_entry *hist_io_find(const void *object,
							  enum hist_io_kind kind)
{
	return hist_io_search((unsigned long)object + kind, 0);
}

static inline struct hist_io_entry *hist_io_find_volume(const void *object, dev_t volume)
{
	return hist_io_search((unsigned long)object + HIST_IO_VOLUME, volume);
}

static __always_inline bool hist_io_has_volume(const void *object)
{
	return READ_ONCE(hist_io_volumes_seen) && hist_io_find(object, HIST_IO_VOLUME);
}

/* Rules most objects that have no such entry out, and makes no call. */
static __always_inline bool hist_io_may_have(const void *object, enum hist_io_kind kind)
{
	unsigned long key = (unsigned long)object + kind;
	const struct hist_io_entry *first = &hist_io_bucket_of(key)->first;

	return hist_io_matches(first, key, 0) || READ_ONCE(first->next);
}

/* Returns a new entry, which the caller must fill in; or NULL if there is no memory. */
static __always_inline struct hist_io_entry *hist_io_add(const void *object, enum hist_io_kind kind)
{
	unsigned long key = (unsigned long)object + kind;
	struct hist_io_entry *first = &hist_io_bucket_of(key)->first;

	/* Whatever hands the object on to another CPU orders this, as it does the entry. */
	if (kind == HIST_IO_VOLUME && !READ_ONCE(hist_io_volumes_seen))
		WRITE_ONCE(hist_io_volumes_seen, true);
	return likely(!cmpxchg(&first->key, 0, key)) ? first : hist_io_add_to_chain(key);
}

/* Takes an entry of this kind out of the table. It may be used again at once. */
static __always_inline void hist_io_remove(struct hist_io_entry *entry, enum hist_io_kind kind)
{
	if (kind == HIST_IO_OWNER) {
		WRITE_ONCE(entry->removals, entry->removals + 1);
		hist_task_info_release(&entry->owner.task);
	}
	if (unlikely(entry->is_chained)) {
		hist_io_remove_from_chain(entry);
		return;
	}
	/* Pairs with cmpxchg() in hist_io_add(), and with smp_rmb() in hist_io_copy_owner(). */
	smp_store_release(&entry->key, 0);
}

static inline struct hist_io_ref hist_io_ref_to(struct hist_io_entry *entry)
{
	return (struct hist_io_ref){ entry, entry ? entry->removals : 0 };
}

static inline bool hist_io_ref_holds(struct hist_io_ref ref)
{
	return ref.entry && READ_ONCE(ref.entry->removals) == ref.removals;
}

#endif /* _HIST_IO_TABLE_H */
