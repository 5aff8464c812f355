// SPDX-License-Identifier: GPL-2.0
/*
 * The table of block I/O in flight. Most entries are the first of their bucket, and cost
 * neither a lock nor an allocation. The table has no limit, because throttled writeback can
 * hold back any number of bios.
 *
 * The other entries come from a pool that a worker fills ahead of need. Memory is often short
 * just when I/O is slow, and a probe must not allocate at all on PREEMPT_RT or at a breakpoint.
 */
#include <linux/irq_work.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>
#include <linux/workqueue.h>

#include "bare_lock.h"
#include "io_table.h"
#include "opaque.h"

#define BUCKETS	BIT(HIST_IO_BUCKET_BITS)
/* The pool is filled up to this many entries whenever it has less than half of them. */
#define RESERVE	2048

struct hist_io_bucket *hist_io_buckets;
bool hist_io_volumes_seen;

static arch_spinlock_t pool_lock = __ARCH_SPIN_LOCK_UNLOCKED;
static struct hist_io_entry *pool;
static unsigned int pool_size;

static void give_to_pool(struct hist_io_entry *entry)
{
	guard(hist_bare)(&pool_lock);
	entry->next = pool;
	pool = entry;
	WRITE_ONCE(pool_size, pool_size + 1);
}

static void fill_pool(struct work_struct *work)
{
	while (READ_ONCE(pool_size) < RESERVE) {
		struct hist_io_entry *entry = kzalloc(sizeof(*entry), GFP_NOIO | __GFP_NOWARN);

		if (!entry)
			return;
		give_to_pool(entry);
		cond_resched();
	}
}

static DECLARE_WORK(pool_work, fill_pool);

static void queue_filling(struct irq_work *work)
{
	queue_work(system_highpri_wq, &pool_work);
}

/* The handler of a breakpoint may take none of the workqueue's locks. */
static struct irq_work pool_is_low = IRQ_WORK_INIT_HARD(queue_filling);

static struct hist_io_entry *take_from_pool(void)
{
	struct hist_io_entry *entry;

	scoped_guard(hist_bare, &pool_lock) {
		entry = pool;
		if (entry) {
			pool = entry->next;
			WRITE_ONCE(pool_size, pool_size - 1);
		}
	}
	if (READ_ONCE(pool_size) < RESERVE / 2)
		irq_work_queue(&pool_is_low);
	if (!entry && !in_nmi() && (!IS_ENABLED(CONFIG_PREEMPT_RT) || preemptible()))
		entry = kzalloc(sizeof(*entry), GFP_ATOMIC | __GFP_NOWARN);
	return entry;
}

/**
 * hist_io_add_to_chain - go on with hist_io_add() if the bucket's first entry is taken
 * @key: the key
 *
 * Return: the entry, or NULL.
 */
struct hist_io_entry *hist_io_add_to_chain(unsigned long key)
{
	struct hist_io_bucket *bucket = hist_io_bucket_of(key);
	struct hist_io_entry *entry = take_from_pool();

	if (!entry)
		return NULL;
	guard(hist_bare)(&bucket->lock);
	entry->key = key;
	entry->is_chained = true;
	entry->next = bucket->first.next;
	WRITE_ONCE(bucket->first.next, entry);
	return entry;
}

/**
 * hist_io_search_chain - go on with hist_io_search() behind a bucket's first entry
 * @key: the key
 * @volume: the volume that the entry must be for, or 0
 *
 * Return: the entry, or NULL.
 */
struct hist_io_entry *hist_io_search_chain(unsigned long key, dev_t volume)
{
	struct hist_io_bucket *bucket = hist_io_bucket_of(key);
	struct hist_io_entry *entry;

	guard(hist_bare)(&bucket->lock);
	for (entry = bucket->first.next; entry; entry = entry->next) {
		if (hist_io_matches(entry, key, volume))
			break;
	}
	return entry;
}

/**
 * hist_io_remove_from_chain - go on with hist_io_remove() for an entry that is chained
 * @entry: the entry
 */
void hist_io_remove_from_chain(struct hist_io_entry *entry)
{
	struct hist_io_bucket *bucket = hist_io_bucket_of(entry->key);
	struct hist_io_entry *before = &bucket->first;

	scoped_guard(hist_bare, &bucket->lock) {
		while (before->next != entry)
			before = before->next;
		WRITE_ONCE(before->next, entry->next);
	}
	/* Like the release in hist_io_remove(), this comes after the count of removals. */
	smp_wmb();
	give_to_pool(entry);
}

/**
 * hist_io_copy_owner - copy the owner of an object that may end at any time
 * @ref: its entry
 * @owner: the result, which does not hold its cgroup
 *
 * Return: false if it has ended, or had no entry. Then @owner is of no use.
 */
bool hist_io_copy_owner(struct hist_io_ref ref, struct hist_io_owner *owner)
{
	if (!ref.entry)
		return false;
	/* The entry's next user may be overwriting it. */
	*owner = data_race(ref.entry->owner);
	/* Pairs with hist_io_remove(): a torn copy fails the next test. */
	smp_rmb();
	return hist_io_ref_holds(ref);
}

/**
 * hist_io_table_create - make the empty table
 *
 * Return: 0 or -ENOMEM.
 */
int hist_io_table_create(void)
{
	hist_io_buckets = vzalloc(array_size(BUCKETS, sizeof(*hist_io_buckets)));
	if (!hist_io_buckets)
		return -ENOMEM;
	for (unsigned int i = 0; i < BUCKETS; i++)
		hist_io_buckets[i].lock = (arch_spinlock_t)__ARCH_SPIN_LOCK_UNLOCKED;
	hist_io_volumes_seen = false;
	fill_pool(NULL);
	hist_opaque_prepare();
	return 0;
}

/**
 * hist_io_table_destroy - free the table, which nobody uses any more
 */
void hist_io_table_destroy(void)
{
	irq_work_sync(&pool_is_low);
	cancel_work_sync(&pool_work);
	for (unsigned int i = 0; i < BUCKETS; i++) {
		struct hist_io_entry *first = &hist_io_buckets[i].first;

		while (first->next)
			hist_io_remove(first->next, first->next->key % HIST_IO_KINDS);
		if (first->key)
			hist_io_remove(first, first->key % HIST_IO_KINDS);
		cond_resched();
	}
	vfree(hist_io_buckets);
	for (struct hist_io_entry *entry; (entry = pool); pool_size--) {
		pool = entry->next;
		kfree(entry);
		cond_resched();
	}
}
