/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The pairing store holds the variables of each start until an end takes them.
 * Its size is fixed, it serves any number of keys over time, and no operation
 * waits for another, so it works from NMI.
 *
 * Every start ends up in exactly one of four ways: read, overwritten, evicted or
 * still waiting. The caller that brings about the second or third is told. So is one
 * that displaces a start which has been read and could have been read again.
 */
#ifndef _HIST_STORE_H
#define _HIST_STORE_H

#include <linux/atomic.h>
#include <linux/bits.h>
#include <linux/cache.h>

#include "key.h"

/* A reader compares the stamps of its starts with those of another store. */
#define HIST_STORE_STAMPED	BIT(0)
/* Each new start is evicted at once. */
#define HIST_STORE_CLOSED	BIT(1)

/**
 * struct hist_store - variables by key
 * @slots: each has a header, the key and the payload
 * @reach: for each home slot, how many probes can lead to one of its keys
 * @mask: the number of slots, less one
 * @slot_bytes: the size of a slot
 * @key_words: the room for a key
 * @payload_words: the size of one start's variables
 * @vars: a bit for each variable
 * @new_state: the state of a new start
 * @needed_mask: a start is spent when its state has none of these bits
 * @pin: marks the starts whose key has a row in the present table
 * @slow_path: reasons why a start cannot take the short way
 * @several_pairings: it keeps a field for the starts of several stores, so none of them spends it
 * @inserts: the clock by which the oldest start is found
 */
struct hist_store {
	void *slots;
	u32 *reach;
	size_t mask, slot_bytes, key_words, payload_words;
	u32 vars, new_state, needed_mask, pin;
	u8 slow_path;
	bool several_pairings;
	atomic_t inserts ____cacheline_aligned;
};

/* What one start cost: how many were lost in each way, that one included */
struct hist_put_losses {
	u32 overwritten;
	bool evicted, displaced;
};

/**
 * struct hist_claim - what an end wants of a start
 * @needs: a bit for each variable that must still be there
 * @consumes: those that no later end may have
 * @follows: the start must have @stamp
 * @stamp: gets the start's
 * @spend: the start is spent, whatever is left in it. Gets whether it is.
 */
struct hist_claim {
	u16 needs, consumes;
	bool follows;
	u32 stamp;
	bool spend;
};

u64 hist_store_bytes(u32 rows, u32 key_words, u32 payload_words);
struct hist_store *hist_store_create(u32 rows, u32 key_words, u32 payload_words, u32 nr_vars);
void hist_store_destroy(struct hist_store *store);

void hist_store_set_readers(struct hist_store *store, bool any, u16 consumed, bool stamped);
void hist_store_close(struct hist_store *store, bool closed);
void hist_store_unpin(struct hist_store *store);
u64 hist_store_forget(struct hist_store *store);
u64 hist_store_waiting(const struct hist_store *store);

struct hist_put_losses hist_store_put(struct hist_store *store, struct hist_key key,
				      const u64 *payload, u32 stamp, bool has_row);
bool hist_store_take(struct hist_store *store, struct hist_key key, u64 *payload,
		     struct hist_claim *claim);

#endif /* _HIST_STORE_H */
