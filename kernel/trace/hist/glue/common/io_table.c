// SPDX-License-Identifier: GPL-2.0
/*
 * The table of block I/O in flight. It has no limit, because throttled writeback can hold
 * back any number of bios. An entry lives for one I/O, so each bucket has a lock: an
 * rhashtable would have to free every entry through RCU.
 */
#include <linux/hash.h>
#include <linux/hist_io.h>
#include <linux/mempool.h>
#include <linux/slab.h>

#include "io_table.h"
#include "opaque.h"

#define BUCKET_BITS	14
/* Memory is often short just when I/O is slow, so this many entries are set aside. */
#define RESERVE		1024

struct bucket {
	raw_spinlock_t lock; /* Covers the list. Nothing is called with it held. */
	struct hlist_head entries;
};

DEFINE_STATIC_KEY_FALSE(hist_io_enabled);
EXPORT_SYMBOL_GPL(hist_io_enabled);

/* These three change under the lock with which tracepoints are registered. */
static struct bucket *buckets;
static mempool_t *pool;
static unsigned int users;

static struct bucket *bucket_of(const void *object)
{
	return &buckets[hash_ptr(object, BUCKET_BITS)];
}

static struct hist_io_entry *search(struct bucket *bucket, const void *object, dev_t volume)
{
	struct hist_io_entry *entry;

	hlist_for_each_entry(entry, &bucket->entries, node) {
		if (entry->object == object && (entry->volume == volume || volume == HIST_IO_ANY))
			return entry;
	}
	return NULL;
}

/**
 * hist_io_alloc - allocate an entry without sleeping
 * @object: the first half of its key
 * @volume: the second half
 *
 * Return: the entry, of which only the key is set; or NULL.
 */
struct hist_io_entry *hist_io_alloc(const void *object, dev_t volume)
{
	struct hist_io_entry *entry = mempool_alloc(pool, GFP_ATOMIC);

	if (entry) {
		entry->object = object;
		entry->volume = volume;
	}
	return entry;
}

/**
 * hist_io_free - free an entry that is not in the table
 * @entry: the entry
 */
void hist_io_free(struct hist_io_entry *entry)
{
	if (entry->volume == HIST_IO_OWNER)
		hist_task_info_release(&entry->owner.task);
	mempool_free(entry, pool);
}

/**
 * hist_io_insert - add an entry to the table
 * @entry: the entry, whose key is not in the table yet
 */
void hist_io_insert(struct hist_io_entry *entry)
{
	struct bucket *bucket = bucket_of(entry->object);

	guard(raw_spinlock_irqsave)(&bucket->lock);
	hlist_add_head(&entry->node, &bucket->entries);
}

/**
 * hist_io_find - look up an entry
 * @object: an object that cannot end while the caller uses the result
 * @volume: the second half of the key
 *
 * Return: the entry, or NULL.
 */
struct hist_io_entry *hist_io_find(const void *object, dev_t volume)
{
	struct bucket *bucket = bucket_of(object);

	if (hlist_empty(&bucket->entries))
		return NULL;
	guard(raw_spinlock_irqsave)(&bucket->lock);
	return search(bucket, object, volume);
}

/**
 * hist_io_remove - take an entry out of the table
 * @object: the first half of its key
 * @volume: the second half, or HIST_IO_ANY
 *
 * Return: the entry, or NULL.
 */
struct hist_io_entry *hist_io_remove(const void *object, dev_t volume)
{
	struct bucket *bucket = bucket_of(object);
	struct hist_io_entry *entry;

	if (hlist_empty(&bucket->entries))
		return NULL;
	guard(raw_spinlock_irqsave)(&bucket->lock);
	entry = search(bucket, object, volume);
	if (entry)
		hlist_del(&entry->node);
	return entry;
}

/**
 * hist_io_copy_owner - copy the owner of an object that may end at any time
 * @object: the object
 * @owner: the result, which does not hold its cgroup
 *
 * Return: false if the owner is not known, and then @owner is unchanged.
 */
bool hist_io_copy_owner(const void *object, struct hist_io_owner *owner)
{
	struct bucket *bucket = bucket_of(object);
	const struct hist_io_entry *entry;

	guard(raw_spinlock_irqsave)(&bucket->lock);
	entry = search(bucket, object, HIST_IO_OWNER);
	if (entry)
		*owner = entry->owner;
	return entry;
}

/**
 * hist_io_get - note that one of the two events is being enabled
 *
 * Return: 0 or -ENOMEM.
 */
int hist_io_get(void)
{
	if (!users) {
		buckets = kvcalloc(BIT(BUCKET_BITS), sizeof(*buckets), GFP_KERNEL);
		pool = mempool_create_kmalloc_pool(RESERVE, sizeof(struct hist_io_entry));
		if (!buckets || !pool) {
			mempool_destroy(pool);
			kvfree(buckets);
			return -ENOMEM;
		}
		for (unsigned int i = 0; i < BIT(BUCKET_BITS); i++)
			raw_spin_lock_init(&buckets[i].lock);
		hist_opaque_prepare();
		static_branch_enable(&hist_io_enabled);
	}
	users++;
	return 0;
}

/**
 * hist_io_put - note that one of the two events has been disabled
 */
void hist_io_put(void)
{
	struct hist_io_entry *entry;
	struct hlist_node *next;

	if (--users)
		return;
	static_branch_disable(&hist_io_enabled);
	synchronize_rcu();
	for (unsigned int i = 0; i < BIT(BUCKET_BITS); i++) {
		hlist_for_each_entry_safe(entry, next, &buckets[i].entries, node)
			hist_io_free(entry);
		cond_resched();
	}
	mempool_destroy(pool);
	kvfree(buckets);
}
