// SPDX-License-Identifier: GPL-2.0
/* The upkeep of a pairing store, in task context. Events use pairing.c. */
#include <linux/limits.h>
#include <linux/sched.h>

#include "../base/memory.h"
#include "pairing.h"

static u32 key_words(const struct hist_layout *layout)
{
	return layout->nested + layout->shape.words;
}

static u32 slot_bytes(const struct hist_layout *layout)
{
	return sizeof(struct hist_slot) + (key_words(layout) + layout->payload_words) * sizeof(u64);
}

/**
 * hist_store_bytes - the memory of a store
 * @layout: of its histogram
 *
 * Return: a number of bytes.
 */
u64 hist_store_bytes(const struct hist_layout *layout)
{
	return (u64)layout->slots * (slot_bytes(layout) + sizeof(u32));
}

/**
 * hist_store_create - make an empty store, which has no readers
 * @layout: of its histogram
 * @nr_vars: the number of variables in a start
 *
 * Return: the store, or NULL.
 */
struct hist_store *hist_store_create(const struct hist_layout *layout, u32 nr_vars)
{
	struct hist_store *store = kzalloc(sizeof(*store), GFP_KERNEL);
	u64 slots = layout->slots;

	if (!store)
		return NULL;
	store->mask = slots - 1;
	store->slot_bytes = slot_bytes(layout);
	store->key_words = key_words(layout);
	store->payload_words = layout->payload_words;
	store->fixed_words = layout->payload_words - layout->payload_tail;
	store->nested = layout->nested;
	store->renewal = layout->renewal;
	store->vars = BIT(nr_vars) - 1;
	store->pin = SLOT_PIN_ONE;
	hist_store_set_readers(store, false, 0, false);
	store->slots = hist_alloc(slots * store->slot_bytes);
	store->reach = hist_alloc(slots * sizeof(u32));
	if (store->slots && store->reach)
		return store;
	hist_store_destroy(store);
	return NULL;
}

/**
 * hist_store_destroy - free a store
 * @store: no event can reach it; or NULL
 */
void hist_store_destroy(struct hist_store *store)
{
	if (!store)
		return;
	hist_free(store->slots);
	hist_free(store->reach);
	kfree(store);
}

static void set_slow_path(struct hist_store *store, u8 flags)
{
	WRITE_ONCE(store->slow_path, flags);
	WRITE_ONCE(store->replaceable, flags ? U32_MAX : SLOT_LIVE);
}

/**
 * hist_store_set_readers - say what becomes of the starts
 * @store: the store, which is not closed
 * @any: some trigger reads them, so that to lose one counts
 * @consumed: the variables that a reader consumes. With none, a start is never spent.
 * @stamped: a reader compares their stamps
 */
void hist_store_set_readers(struct hist_store *store, bool any, u16 consumed, bool stamped)
{
	set_slow_path(store,
		      (stamped ? HIST_STORE_STAMPED : 0) | (store->nested ? HIST_STORE_NESTED : 0));
	WRITE_ONCE(store->new_state, SLOT_LIVE | store->vars | (any ? SLOT_UNREAD : 0));
	WRITE_ONCE(store->pinned_state, store->new_state | store->pin);
	WRITE_ONCE(store->needed_mask, consumed ? SLOT_UNREAD | consumed : SLOT_LIVE);
}

/**
 * hist_store_close - refuse new starts, or take them again
 * @store: the store
 * @closed: which
 */
void hist_store_close(struct hist_store *store, bool closed)
{
	set_slow_path(store,
		      (store->slow_path & ~HIST_STORE_CLOSED) | (closed ? HIST_STORE_CLOSED : 0));
}

/**
 * hist_store_unpin - note that no key has a row any more
 * @store: the store
 */
void hist_store_unpin(struct hist_store *store)
{
	u32 next = store->pin + SLOT_PIN_ONE;

	WRITE_ONCE(store->pin, next ?: SLOT_PIN_ONE);
	WRITE_ONCE(store->pinned_state, store->new_state | store->pin);
}

/**
 * hist_store_forget - give up every start
 * @store: the store, which events may be using
 *
 * Return: how many were unread.
 */
u64 hist_store_forget(struct hist_store *store)
{
	u64 unread = 0;

	for (u32 at = 0; at <= store->mask; at++) {
		atomic64_t *word = &hist_slot_at(store, at)->state;
		s64 state = atomic64_read(word);

		/* A start that is being written comes after this call. */
		while ((state & (SLOT_LIVE | SLOT_BUSY)) == SLOT_LIVE) {
			if (atomic64_try_cmpxchg(word, &state, state & SLOT_TURN)) {
				unread += !!(state & SLOT_UNREAD);
				break;
			}
		}
		if (!(at % 4096))
			cond_resched();
	}
	return unread;
}

/**
 * hist_store_waiting - count the starts that no end has read yet
 * @store: the store
 *
 * Return: their number.
 */
u64 hist_store_waiting(const struct hist_store *store)
{
	u64 unread = 0;

	for (u32 at = 0; at <= store->mask; at++) {
		unread += !!(atomic64_read(&hist_slot_at(store, at)->state) & SLOT_UNREAD);
		if (!(at % 4096))
			cond_resched();
	}
	return unread;
}

/* A reader gets a start's key and payload, but not its level. */
static size_t start_words(const struct hist_store *store)
{
	return store->key_words - store->nested + store->payload_words;
}

/* Returns whether @slot holds an unread start. If so, and @to is not NULL, it is copied whole. */
static bool copy_if_unread(const struct hist_store *store, const struct hist_slot *slot, u64 *to)
{
	s64 state;

	do {
		/* Pairs with the release in hist_slot_fill(). A busy slot is not unread. */
		state = atomic64_read_acquire(&slot->state);
		if (!(state & SLOT_UNREAD) || !to)
			return state & SLOT_UNREAD;
		hist_slot_copy(to, slot->words + store->nested, start_words(store));
	} while (!hist_slot_unchanged(slot, state));
	return true;
}

/**
 * hist_store_collect - copy the starts that no end has read yet, in no order
 * @store: the store, which events may be using
 * @starts: gets as many of them as fit. Each is its packed key and its payload.
 * @room: how many fit
 *
 * Return: how many there are.
 */
u32 hist_store_collect(const struct hist_store *store, u64 *starts, u32 room)
{
	u32 found = 0;

	for (u32 at = 0; at <= store->mask; at++) {
		found += copy_if_unread(store, hist_slot_at(store, at),
					found < room ? starts + found * start_words(store) : NULL);
		if (!(at % 4096))
			cond_resched();
	}
	return found;
}
