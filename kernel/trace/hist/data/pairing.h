/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The fast paths of the pairing store, which are inlined into the event's path. They handle
 * the common case of a key that lies in its home slot or the next. When one returns false, it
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

/* Returns whether one of the first two probes has @key. It is valid only if @state is live. */
static __always_inline bool hist_slot_glance(const struct hist_store *store, struct hist_key key,
					     struct hist_slot **slot, s64 *state)
{
	*slot = hist_slot_at(store, key.hash);
	/* These two pair with the release in hist_slot_fill(). */
	*state = atomic64_read_acquire(&(*slot)->state);
	if (likely(hist_key_equals(key, (*slot)->words)))
		return true;
	/* The first try is to hold nothing in the CPU's registers for the second. */
	barrier();
	*slot = hist_slot_at(store, key.hash + 1);
	*state = atomic64_read_acquire(&(*slot)->state);
	return hist_key_equals(key, (*slot)->words);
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

static __always_inline void hist_slot_copy_word(u64 *to, const u64 *from, size_t at)
{
	WRITE_ONCE(to[at], READ_ONCE(from[at]));
}

/* Most starts have a time and at most one more number, and to copy that takes no loop. */
static inline bool hist_store_is_brief(const struct hist_store *store)
{
	return store->payload_words <= 2;
}

/* @is_brief promises that hist_store_is_brief() holds. */
static __always_inline void hist_slot_copy_payload(const struct hist_store *store, u64 *to,
						   const u64 *from, bool is_brief)
{
	size_t i, fixed, words = store->payload_words;

	hist_slot_copy_word(to, from, 0);
	if (is_brief) {
		if (words > 1)
			hist_slot_copy_word(to, from, 1);
		return;
	}
	if (likely(words == 1))
		return;
	fixed = store->fixed_words;
	for (i = fixed; i >= 4; i -= 4) {
		hist_slot_copy_word(to, from, i - 1);
		hist_slot_copy_word(to, from, i - 2);
		hist_slot_copy_word(to, from, i - 3);
		hist_slot_copy_word(to, from, i - 4);
	}
	if (i > 1) {
		hist_slot_copy_word(to, from, 1);
		hist_slot_copy_word(to, from, i - 1);
	}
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
					   struct hist_key key, const u64 *payload, s64 published,
					   bool is_brief)
{
	WRITE_ONCE(slot->born, atomic_read(&store->inserts));
	hist_slot_copy_payload(store, hist_slot_payload(store, slot, key), payload, is_brief);
	/* Pairs with the acquire of whoever looks at the slot. */
	atomic64_set_release(&slot->state, published);
}

/* Does what hist_store_put() does, if the slot has this key and its old start is not unread. */
static __always_inline bool hist_store_put_quickly(struct hist_store *store, struct hist_key key,
						   const u64 *payload, bool has_row, bool is_brief)
{
	struct hist_slot *slot;
	s64 state, taken;
	u32 flags;

	if (unlikely(!hist_slot_glance(store, key, &slot, &state)))
		return false;
	flags = state & (SLOT_LIVE | SLOT_BUSY | SLOT_UNREAD);
	if (unlikely(flags != READ_ONCE(store->replaceable)))
		return false;
	taken = hist_slot_taken(state, SLOT_LIVE);
	if (unlikely(!atomic64_try_cmpxchg(&slot->state, &state, taken)))
		return false;
	flags = has_row ? READ_ONCE(store->pinned_state) : READ_ONCE(store->new_state);
	hist_slot_fill(store, slot, key, payload, taken - (SLOT_BUSY | SLOT_LIVE) + flags,
		       is_brief);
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
						    const struct hist_quick_claim *claim,
						    bool is_brief)
{
	struct hist_slot *slot;
	s64 state, next;

	/* Only a live slot that nobody is writing has variables. */
	if (unlikely(!hist_slot_glance(store, key, &slot, &state) || (claim->needs & ~state) ||
		     atomic_read(&store->doubts)))
		return false;
	hist_slot_copy_payload(store, payload, hist_slot_payload(store, slot, key), is_brief);
	next = state & claim->leaves;
	if ((is_brief || (next & SLOT_VARS)) &&
	    likely(!((u32)next & READ_ONCE(store->needed_mask))) &&
	    (likely(!(next & SLOT_PIN)) || !hist_slot_is_pinned(store, next)))
		next &= ~(s64)SLOT_VARS;
	return atomic64_try_cmpxchg(&slot->state, &state, next);
}

#endif /* _HIST_PAIRING_H */
