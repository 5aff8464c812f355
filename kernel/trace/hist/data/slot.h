/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A slot of the pairing store, and the protocol by which contexts share it. Only store.c,
 * nest.c and pairing.[ch] use this.
 *
 * One word, the state, governs a slot. A writer takes the slot with a cmpxchg that sets
 * SLOT_BUSY and increments SLOT_TURN. It fills the slot, and then stores the new state.
 * Every other change of the state is a cmpxchg.
 *
 * A reader takes no lock. It reads the state, copies the variables, and marks the start as
 * read with a cmpxchg. That fails if a writer has been there in between, so success proves
 * that all of the copy comes from one start.
 */
#ifndef _HIST_SLOT_H
#define _HIST_SLOT_H

#include <linux/bits.h>

#include "store.h"

/* Each of these bits stands for a variable that has not been consumed. */
#define SLOT_VARS	GENMASK(15, 0)
/* The slot holds a valid key. */
#define SLOT_LIVE	BIT(16)
/* A writer is filling the slot. */
#define SLOT_BUSY	BIT(17)
/* Some trigger reads this store, and no end has read this start yet. */
#define SLOT_UNREAD	BIT(18)
/* The slot holds no start, but the depth of a stack of them in SLOT_VARS; see nest.h. */
#define SLOT_HEAD	BIT(19)
/* The start is pinned while these bits equal the store's pin, which is never 0. */
#define SLOT_PIN	GENMASK(31, 20)
#define SLOT_PIN_ONE	BIT(20)
/* These bits count the writes to the slot. */
#define SLOT_TURN	GENMASK_ULL(63, 32)

/* A key is always found within this many probes, counted from its home slot. */
#define SLOT_WINDOW	64

/**
 * struct hist_slot - the place of one start
 * @state: the SLOT_* bits
 * @born: the store's count of inserts when the start was written, which tells its age
 * @stamp: the stamp of the event that wrote it
 * @words: the key, followed by the payload
 */
struct hist_slot {
	atomic64_t state;
	u32 born, stamp;
	u64 words[];
};

static __always_inline struct hist_slot *hist_slot_at(const struct hist_store *store, u32 at)
{
	return store->slots + (at & store->mask) * store->slot_bytes;
}

/* Returns whether all that has been read from @slot belongs to @state. */
static __always_inline bool hist_slot_unchanged(const struct hist_slot *slot, s64 state)
{
	/* Pairs with the cmpxchg that sets SLOT_BUSY. */
	smp_rmb();
	return atomic64_read(&slot->state) == state;
}

#endif /* _HIST_SLOT_H */
