// SPDX-License-Identifier: GPL-2.0
/* Keeps a stack of starts for each key. nest.h describes how. All of it runs in any context. */
#include <linux/bits.h>

#include "nest.h"
#include "pairing.h"

#define MAX_DEPTH SLOT_VARS

static atomic_t generation;

/**
 * hist_nest_void_all - put the starts of all stacks out of reach, as an event has been lost
 */
void hist_nest_void_all(void)
{
	atomic_inc(&generation);
}

static u64 head_level(void)
{
	return BIT_ULL(63) | (u32)atomic_read(&generation);
}

static struct hist_key at_level(u64 *words, unsigned int length, u64 level)
{
	words[0] = level;
	return (struct hist_key){ words, 1 + length, hist_hash(words, 1 + length) };
}

/* Returns the new depth, or 0 if the stack has no head. */
static u32 deepen(struct hist_store *store, struct hist_key head)
{
	struct hist_slot *slot;
	s64 state;

	while ((slot = hist_slot_find(store, head, NULL, &state))) {
		u32 depth = (u32)(state & SLOT_VARS) % MAX_DEPTH + 1;

		if (!atomic64_try_cmpxchg(&slot->state, &state, (state & ~(s64)SLOT_VARS) | depth))
			continue;
		/* A head must not be evicted before its youngest start. */
		WRITE_ONCE(slot->born, atomic_read(&store->inserts) + 1);
		return depth;
	}
	return 0;
}

static u32 depth_of(const struct hist_store *store, struct hist_key head)
{
	const struct hist_slot *slot;
	s64 state;

	while ((slot = hist_slot_find(store, head, NULL, &state))) {
		if (hist_slot_unchanged(slot, state))
			return state & SLOT_VARS;
	}
	return 0;
}

static void make_shallower(struct hist_store *store, struct hist_key head)
{
	struct hist_slot *slot;
	s64 state;

	while ((slot = hist_slot_find(store, head, NULL, &state))) {
		s64 next = (state & SLOT_VARS) == 1 ? state & SLOT_TURN : state - 1;

		if (atomic64_try_cmpxchg(&slot->state, &state, next))
			return;
	}
}

/**
 * hist_nest_push - put a start on top of those with its key
 * @store: where
 * @words: a word for the level, and the key
 * @length: of the key
 * @payload: the start's variables
 *
 * Return: the starts that were lost on the way.
 */
struct hist_put_losses hist_nest_push(struct hist_store *store, u64 *words, unsigned int length,
				      const u64 *payload)
{
	struct hist_key head = at_level(words, length, head_level());
	struct hist_put_losses lost, for_head = {};
	u32 depth;

	if (!hist_store_has_readers(store))
		return for_head;
	depth = deepen(store, head);
	if (!depth)
		for_head = hist_store_insert(store, head, payload, 0, SLOT_LIVE | SLOT_HEAD | 1);
	lost = hist_store_put(store, at_level(words, length, depth ? depth - 1 : 0), payload, 0,
			      false);
	lost.evicted += for_head.evicted;
	return lost;
}

/**
 * hist_nest_push_nothing - note a start that is not kept, so that its end takes no other
 * @store: where
 * @words: a word for the level, and the key
 * @length: of the key
 *
 * Return: whether that has overwritten a start which was out of reach.
 */
bool hist_nest_push_nothing(struct hist_store *store, u64 *words, unsigned int length)
{
	u32 depth = deepen(store, at_level(words, length, head_level()));

	return depth && hist_store_drop(store, at_level(words, length, depth - 1));
}

/**
 * hist_nest_pop - take the topmost start with a key
 * @store: from where
 * @words: a word for the level, and the key
 * @length: of the key
 * @payload: gets the start's variables
 *
 * Return: whether that start was there. The stack is one less deep in either case.
 */
bool hist_nest_pop(struct hist_store *store, u64 *words, unsigned int length, u64 *payload)
{
	u64 level = head_level();
	struct hist_key head = at_level(words, length, level);
	struct hist_claim claim = { .needs = store->vars, .spend = true };
	u32 depth = depth_of(store, head);
	bool found;

	if (!depth)
		return false;
	found = hist_store_take(store, at_level(words, length, depth - 1), payload, &claim);
	words[0] = level;
	make_shallower(store, head);
	return found;
}
