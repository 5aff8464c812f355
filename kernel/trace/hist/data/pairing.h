/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The fast paths of the pairing store, which are inlined into the event's path. They handle
 * the common case of a key that lies in its home slot. When one returns false, it
 * has not changed the store, and the caller uses the general function in pairing.c.
 */
#ifndef _HIST_PAIRING_H
#define _HIST_PAIRING_H

#include "slot.h"

struct hist_put_losses hist_store_insert(struct hist_store *store, struct hist_key key,
					 const u64 *payload, u32 stamp, u32 new_state);

/* Returns the first slot other than @except that has @key, with its @state; or NULL. */
static __always_inline struct hist_slot *hist_slot_find(const struct hist_store *store,
							struct hist_key key,
							const struct hist_slot *except, s64 *state)
{
	u32 reach = READ_ONCE(store->reach[key.hash & store->mask]);

	for (u32 i = 0, at = key.hash; i < reach; at += ++i) {
		struct hist_slot *slot = hist_slot_at(store, at);

		/* Pairs with the release in hist_slot_fill(). */
		*state = atomic64_read_acquire(&slot->state);
		if ((*state & SLOT_LIVE) && slot != except && hist_key_equals(key, slot->words))
			return slot;
	}
	return NULL;
}

static inline bool hist_store_has_readers(const struct hist_store *store)
{
	return READ_ONCE(store->new_state) & SLOT_UNREAD;
}

/* Copies at least one word to or from a slot. Readers race with writers here; see slot.h. */
static __always_inline void hist_slot_copy(u64 *to, const u64 *from, size_t words)
{
	WRITE_ONCE(*to, READ_ONCE(*from));
	while (unlikely(--words))
		WRITE_ONCE(to[words], READ_ONCE(from[words]));
}

static __always_inline void hist_slot_copy_payload(const struct hist_store *store, u64 *to,
						   const u64 *from)
{
	size_t i, fixed, words = store->payload_words;

	WRITE_ONCE(*to, READ_ONCE(*from));
	if (likely(words == 1))
		return;
	fixed = store->fixed_words;
	for (i = fixed; i > 1; i--)
		WRITE_ONCE(to[i - 1], READ_ONCE(from[i - 1]));
	for (i = fixed; i < words; i++) {
		u64 word = READ_ONCE(from[i]);

		WRITE_ONCE(to[i], word);
		if (hist_ends_string(&word))
			break;
	}
}

/* Returns whether no key with this hash has ever been in the store. */
static __always_inline bool hist_store_lacks(const struct hist_store *store, u32 hash)
{
	return !READ_ONCE(store->reach[hash & store->mask]);
}

static __always_inline bool hist_slot_is_pinned(const struct hist_store *store, s64 state)
{
	return ((u32)state & SLOT_PIN) == READ_ONCE(store->pin);
}

/* Returns the state with which a writer takes a slot: the next turn, SLOT_BUSY and @flags. */
static __always_inline s64 hist_slot_taken(s64 state, u32 flags)
{
	return (state | ~SLOT_TURN) + 1 + (SLOT_BUSY | flags);
}

/* The length of a key that is known when compiling is that of all keys in its store. */
static __always_inline u64 *hist_slot_payload(const struct hist_store *store,
					      struct hist_slot *slot, struct hist_key key)
{
	return slot->words + (__builtin_constant_p(key.length) ? key.length : store->key_words);
}

/* Writes the payload, and publishes the start by giving its slot the state @published. */
static __always_inline void hist_slot_fill(const struct hist_store *store, struct hist_slot *slot,
					   struct hist_key key, const u64 *payload, s64 published)
{
	WRITE_ONCE(slot->born, atomic_read(&store->inserts));
	hist_slot_copy_payload(store, hist_slot_payload(store, slot, key), payload);
	/* Pairs with the acquire of whoever looks at the slot. */
	atomic64_set_release(&slot->state, published);
}

/* Does what hist_store_put() does, if the slot has this key and its old start is not unread. */
static __always_inline bool hist_store_put_quickly(struct hist_store *store, struct hist_key key,
						   const u64 *payload, bool has_row)
{
	struct hist_slot *slot = hist_slot_at(store, key.hash);
	/* Pairs with the release in hist_slot_fill(). */
	s64 state = atomic64_read_acquire(&slot->state), taken;
	u32 flags = state & (SLOT_LIVE | SLOT_BUSY | SLOT_UNREAD);

	if (unlikely(flags != READ_ONCE(store->replaceable) || !hist_key_equals(key, slot->words)))
		return false;
	taken = hist_slot_taken(state, SLOT_LIVE);
	if (unlikely(!atomic64_try_cmpxchg(&slot->state, &state, taken)))
		return false;
	flags = has_row ? READ_ONCE(store->pinned_state) : READ_ONCE(store->new_state);
	hist_slot_fill(store, slot, key, payload, taken - (SLOT_BUSY | SLOT_LIVE) + flags);
	return true;
}

static inline struct hist_quick_claim hist_quicken_claim(const struct hist_claim *claim)
{
	return (struct hist_quick_claim){ claim->needs, ~(s64)(SLOT_UNREAD | claim->consumes) };
}

/*
 * Does what hist_store_take() does, for a reader that needs no stamp. It may write to
 * @payload even if it returns false.
 */
static __always_inline bool hist_store_take_quickly(struct hist_store *store, struct hist_key key,
						    u64 *payload,
						    const struct hist_quick_claim *claim)
{
	struct hist_slot *slot = hist_slot_at(store, key.hash);
	/* Pairs with the release in hist_slot_fill(). */
	s64 state = atomic64_read_acquire(&slot->state), next;

	/* Only a live slot that nobody is writing has variables. */
	if (unlikely((claim->needs & ~state) || !hist_key_equals(key, slot->words) ||
		     atomic_read(&store->doubts)))
		return false;
	hist_slot_copy_payload(store, payload, hist_slot_payload(store, slot, key));
	next = state & claim->leaves;
	if ((next & SLOT_VARS) && !((u32)next & READ_ONCE(store->needed_mask)) &&
	    !hist_slot_is_pinned(store, next))
		next &= ~(s64)SLOT_VARS;
	return atomic64_try_cmpxchg(&slot->state, &state, next);
}

#endif /* _HIST_PAIRING_H */
