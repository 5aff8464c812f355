// SPDX-License-Identifier: GPL-2.0
/*
 * What events do to a pairing store; slot.h has the protocol. Probe number i of
 * a key lies 1 + 2 + ... + i slots past its home. A loop here repeats only when
 * another context has changed a slot, and so has got on with its own work.
 */
#include <linux/limits.h>

#include "pairing.h"

/* Whose place a new start takes, from the best choice to the worst */
enum victim {
	VACANT,
	CONSUMED,
	WAS_READ,
	UNREAD,
	HAS_ROW,
	IN_USE,
};

static bool is_spent(const struct hist_store *store, s64 state)
{
	return !(state & SLOT_VARS) || !(state & READ_ONCE(store->needed_mask));
}

static enum victim judge(const struct hist_store *store, s64 state)
{
	if (state & SLOT_BUSY)
		return IN_USE;
	if (!(state & SLOT_LIVE))
		return VACANT;
	if (state & SLOT_HEAD)
		return UNREAD;
	if (hist_slot_is_pinned(store, state))
		return state & SLOT_VARS ? HAS_ROW : CONSUMED;
	if (is_spent(store, state))
		return VACANT;
	return state & SLOT_UNREAD ? UNREAD : WAS_READ;
}

/* Gives the probe of the best victim, the oldest of its kind; or SLOT_WINDOW. */
static u32 choose(const struct hist_store *store, u32 home, u32 now, s64 *chosen)
{
	u64 best = (u64)IN_USE << 32;
	u32 probe = SLOT_WINDOW;

	for (u32 i = 0, at = home; i < SLOT_WINDOW; at += ++i) {
		const struct hist_slot *slot = hist_slot_at(store, at);
		s64 state = atomic64_read(&slot->state);
		enum victim kind = judge(store, state);
		/* Another CPU's start may be a little younger than @now. */
		u32 youth = READ_ONCE(slot->born) - now - U16_MAX;
		u64 rank = (u64)kind << 32 | youth;

		if (rank >= best)
			continue;
		best = rank;
		probe = i;
		*chosen = state;
		if (kind == VACANT)
			break;
	}
	return probe;
}

static void extend_reach(struct hist_store *store, u32 home, u32 probes)
{
	u32 *reach = &store->reach[home & store->mask];
	u32 old = READ_ONCE(*reach);

	while (old < probes && !try_cmpxchg(reach, &old, probes))
		;
}

/*
 * Two contexts may have inserted one key at the same time. At least one of them
 * sees both slots, and empties the one that hist_slot_find() would not give.
 */
static u32 drop_twins(struct hist_store *store, struct hist_key key)
{
	struct hist_slot *first, *twin;
	s64 kept, state;
	u32 unread = 0;

	/* Orders our slot before the search. Pairs with itself. */
	smp_mb();
	if (READ_ONCE(store->reach[key.hash & store->mask]) == 1)
		return 0;
	while ((first = hist_slot_find(store, key, NULL, &kept)) &&
	       (twin = hist_slot_find(store, key, first, &state))) {
		if (!hist_slot_unchanged(first, kept))
			continue;
		/* A writer owns the twin, so its start is the later one. */
		if (state & SLOT_BUSY) {
			twin = first;
			state = kept;
		}
		if (state & SLOT_BUSY)
			break;
		if (atomic64_try_cmpxchg(&twin->state, &state, state & SLOT_TURN))
			unread += !!(state & SLOT_UNREAD);
	}
	return unread;
}

/**
 * hist_store_insert - give a slot to a key that hist_slot_find() did not find
 * @store: where
 * @key: the key
 * @payload: its variables
 * @stamp: of its event
 * @new_state: the SLOT_* bits that it begins with
 *
 * Context: any.
 * Return: the starts that were lost on the way.
 */
struct hist_put_losses hist_store_insert(struct hist_store *store, struct hist_key key,
					 const u64 *payload, u32 stamp, u32 new_state)
{
	u32 now = atomic_inc_return_relaxed(&store->inserts);
	struct hist_slot *slot;
	s64 state = 0, taken;
	u32 probe;

	do {
		probe = choose(store, key.hash, now, &state);
		if (probe == SLOT_WINDOW)
			return (struct hist_put_losses){ .evicted = !!(new_state & SLOT_UNREAD) };
		slot = hist_slot_at(store, key.hash + probe * (probe + 1) / 2);
		taken = hist_slot_taken(state, 0);
	} while (!atomic64_try_cmpxchg(&slot->state, &state, taken));

	extend_reach(store, key.hash, probe + 1);
	WRITE_ONCE(slot->stamp, stamp);
	hist_slot_copy(slot->words, key.words, key.length);
	hist_slot_fill(store, slot, key, payload, (taken & SLOT_TURN) | new_state, false);
	return (struct hist_put_losses){
		.overwritten = drop_twins(store, key),
		.evicted = !!(state & SLOT_UNREAD),
		.displaced = !(state & (SLOT_UNREAD | SLOT_HEAD)) && !is_spent(store, state),
	};
}

/* Does to a slot that has been taken what hist_slot_fill() does, but keeps its first variables. */
static void renew(const struct hist_store *store, struct hist_slot *slot, const u64 *payload,
		  s64 published)
{
	const struct hist_renewal *renewal = &store->renewal;

	for (unsigned int i = 0; i < renewal->nr; i++)
		hist_slot_copy(slot->words + store->key_words + renewal->at[i],
			       payload + renewal->at[i], renewal->words[i]);
	/* Pairs with the acquire of whoever looks at the slot. */
	atomic64_set_release(&slot->state, published);
}

/**
 * hist_store_put - keep a start
 * @store: where
 * @key: its key
 * @payload: its variables
 * @stamp: of its event
 * @has_row: the key has a row. As on stock, its variables then stay for good.
 *
 * Context: any.
 * Return: the starts that were lost on the way.
 */
struct hist_put_losses hist_store_put(struct hist_store *store, struct hist_key key,
				      const u64 *payload, u32 stamp, bool has_row)
{
	u32 new_state = READ_ONCE(store->new_state);
	struct hist_slot *slot;
	s64 state, taken;

	if (unlikely(READ_ONCE(store->slow_path) & HIST_STORE_CLOSED))
		return (struct hist_put_losses){ .evicted = !!(new_state & SLOT_UNREAD) };
	if (has_row)
		new_state |= READ_ONCE(store->pin);
	else if (!(new_state & SLOT_UNREAD))
		return (struct hist_put_losses){};

	while ((slot = hist_slot_find(store, key, NULL, &state))) {
		/* The start that is being written counts as the later one. */
		if (unlikely(state & SLOT_BUSY)) {
			if (hist_slot_unchanged(slot, state))
				return (struct hist_put_losses){ !!(new_state & SLOT_UNREAD) };
			continue;
		}
		taken = hist_slot_taken(state, SLOT_LIVE);
		if (unlikely(!atomic64_try_cmpxchg(&slot->state, &state, taken)))
			continue;
		WRITE_ONCE(slot->stamp, stamp);
		if (store->renewal.is_partial && (state & SLOT_UNREAD)) {
			renew(store, slot, payload, (taken & SLOT_TURN) | new_state);
			return (struct hist_put_losses){};
		}
		hist_slot_fill(store, slot, key, payload, (taken & SLOT_TURN) | new_state, false);
		return (struct hist_put_losses){ !!(state & SLOT_UNREAD) };
	}
	return hist_store_insert(store, key, payload, stamp, new_state);
}

/**
 * hist_store_take - read a start's variables
 * @store: from where
 * @key: its key
 * @payload: gets all of them, and all from one start
 * @claim: what is wanted
 *
 * Context: any.
 * Return: whether there was such a start. If not, nothing is consumed.
 */
bool hist_store_take(struct hist_store *store, struct hist_key key, u64 *payload,
		     struct hist_claim *claim)
{
	struct hist_slot *slot;
	s64 state, next;

	if (unlikely(atomic_read(&store->doubts)))
		return false;
	/* A slot that is being written has no variables in its state. */
	while ((slot = hist_slot_find(store, key, NULL, &state)) && !(claim->needs & ~state)) {
		u32 stamp = READ_ONCE(slot->stamp);
		bool spent;

		if (claim->follows && claim->stamp != stamp)
			break;
		hist_slot_copy_payload(store, payload, slot->words + store->key_words, false);
		next = state & ~(s64)(SLOT_UNREAD | claim->consumes);
		spent = (claim->spend && !READ_ONCE(store->several_pairings)) ||
			!(next & READ_ONCE(store->needed_mask));
		if (spent && !hist_slot_is_pinned(store, next))
			next &= ~(s64)SLOT_VARS;
		if (atomic64_try_cmpxchg(&slot->state, &state, next)) {
			claim->stamp = stamp;
			claim->spend = spent;
			return true;
		}
	}
	return false;
}

/**
 * hist_store_drop - give up the start of one key, if there is one
 * @store: the store
 * @key: the key
 *
 * A start that is being written counts as later than this call, and stays.
 *
 * Context: any.
 * Return: whether an unread start was given up.
 */
bool hist_store_drop(struct hist_store *store, struct hist_key key)
{
	struct hist_slot *slot;
	s64 state;

	while ((slot = hist_slot_find(store, key, NULL, &state)) && !(state & SLOT_BUSY)) {
		if (atomic64_try_cmpxchg(&slot->state, &state, state & SLOT_TURN))
			return state & SLOT_UNREAD;
	}
	return false;
}
