/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The pairing store keeps variables from one event until another event reads them.
 *
 * An event whose trigger sets variables is called a start, and so is the entry that it
 * leaves here. An event whose trigger reads them, under the same key, is an end. A start is
 * spent once no end has any more use for it, and its slot can then serve another key. So the
 * store has a fixed size, yet serves any number of keys over time. Until another key needs
 * it, the slot keeps its key, whose next start so need not search for a place. No operation
 * waits for another, so the store works in an NMI.
 *
 * Each start is accounted for in exactly one of four ways: it was read, a later start with
 * its key overwrote it, it was evicted to make room, or it is still waiting. Under first(),
 * a start that finds an unread one becomes part of that.
 * hist_store_put() tells its caller of each start that it overwrote or evicted. It also
 * tells when it displaced one, that is, removed a start which had been read but could have
 * been read again.
 *
 * A start whose key has a row in the table is pinned, and is evicted only as a last resort.
 * The store has twice as many slots as the table has rows, so such starts can fill at most
 * half of it.
 */
#ifndef _HIST_STORE_H
#define _HIST_STORE_H

#include <linux/atomic.h>
#include <linux/bits.h>
#include <linux/cache.h>

#include "layout.h"

/* Starts must record the stamp of their event, because a reader compares it across stores. */
#define HIST_STORE_STAMPED	BIT(0)
/* The store takes no starts for now, and counts each new one as evicted. */
#define HIST_STORE_CLOSED	BIT(1)
/* The starts of one key form a stack, so they must go through nest.c. */
#define HIST_STORE_NESTED	BIT(2)

/**
 * struct hist_store - the starts of one histogram, found by their key
 * @slots: the slots, which slot.h describes
 * @reach: for each slot, the most probes that a key with this home slot has needed. A search
 *	stops after that many. A key's home slot is the one that its hash selects.
 * @mask: the number of slots, less one
 * @slot_bytes: the size of a slot
 * @key_words: the room for the key in a slot
 * @payload_words: the room for the payload, which is the values of the start's variables
 * @fixed_words: how many of those come before a long string that ends the payload
 * @vars: a mask with a bit for each variable
 * @new_state: the SLOT_* bits with which a new start begins
 * @pinned_state: those of one that is pinned
 * @needed_mask: a start is spent when its state has none of these bits
 * @pin: the value of SLOT_PIN that marks a start as pinned. It changes when the table is
 *	replaced, which unpins all starts at once.
 * @replaceable: the state of a start that hist_store_put_quickly() may replace. No start has
 *	it while any of @slow_path is set.
 * @slow_path: HIST_STORE_* flags
 * @several_pairings: whether this is the store of a field histogram whose starts go with
 *	those of several other stores. To spend one of those then does not spend ours.
 * @nested: whether a level precedes each key in a slot, as nest.h describes
 * @doubts: while this is not 0, no end gets a start. A glue that has missed an event raises it,
 *	and clears it after hist_store_forget().
 * @renewal: what a start does to an unread one
 * @inserts: counts the insertions of keys. It is the clock by which the oldest start is found.
 */
struct hist_store {
	void *slots;
	u32 *reach;
	size_t mask, slot_bytes, key_words, payload_words, fixed_words;
	u32 vars, new_state, pinned_state, needed_mask, pin, replaceable;
	u8 slow_path;
	bool several_pairings, nested;
	atomic_t doubts;
	struct hist_renewal renewal;
	atomic_t inserts ____cacheline_aligned;
};

/* The starts that one hist_store_put() lost. The new start itself may be among them. */
struct hist_put_losses {
	u32 overwritten;
	u8 evicted, displaced;
};

/**
 * struct hist_claim - what an end asks of a start
 * @needs: a mask of the variables that must not have been consumed yet
 * @consumes: a mask of the variables that this end consumes, so that no later end gets them
 * @follows: whether to accept only a start that has @stamp. A field histogram is read in
 *	this way, so that its field comes from the same event as the variables read before
 *	it.
 * @stamp: in, the stamp to match if @follows is set; out, the stamp of the start
 * @spend: in, treat the start as spent even if variables remain; out, whether it is now spent
 */
struct hist_claim {
	u16 needs, consumes;
	bool follows;
	u32 stamp;
	bool spend;
};

/**
 * struct hist_quick_claim - a claim without a stamp, as masks for the state of a slot
 * @needs: the bits that must be set
 * @leaves: the bits that stay
 */
struct hist_quick_claim {
	s64 needs, leaves;
};

u64 hist_store_bytes(const struct hist_layout *layout);
struct hist_store *hist_store_create(const struct hist_layout *layout, u32 nr_vars);
void hist_store_destroy(struct hist_store *store);

void hist_store_set_readers(struct hist_store *store, bool any, u16 consumed, bool stamped);
void hist_store_close(struct hist_store *store, bool closed);
void hist_store_unpin(struct hist_store *store);
u64 hist_store_forget(struct hist_store *store);
u64 hist_store_waiting(const struct hist_store *store);
u32 hist_store_collect(const struct hist_store *store, u64 *starts, u32 room);

struct hist_put_losses hist_store_put(struct hist_store *store, struct hist_key key,
				      const u64 *payload, u32 stamp, bool has_row);
bool hist_store_take(struct hist_store *store, struct hist_key key, u64 *payload,
		     struct hist_claim *claim);
bool hist_store_drop(struct hist_store *store, struct hist_key key);

#endif /* _HIST_STORE_H */
