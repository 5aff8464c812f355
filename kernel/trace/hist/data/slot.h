/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A slot of the pairing store. store.c and pairing.[ch] know it.
 *
 * One word governs a slot, and changes only by cmpxchg, or by the writer that
 * has set SLOT_BUSY. Whoever sets that bit also counts up the upper half. So a
 * reader copies without a lock, and knows that its copy is of one start if the
 * word is still the same when it marks the start as read.
 */
#ifndef _HIST_SLOT_H
#define _HIST_SLOT_H

#include <linux/bits.h>

#include "store.h"

/* The variables that have not been consumed */
#define SLOT_VARS	GENMASK(15, 0)
/* The key is valid. */
#define SLOT_LIVE	BIT(16)
/* A writer is at work. */
#define SLOT_BUSY	BIT(17)
/* A reader exists, and has not come yet. */
#define SLOT_UNREAD	BIT(18)
/* Equals the store's pin while the key has a row. Never 0 there. */
#define SLOT_PIN	GENMASK(31, 19)
#define SLOT_PIN_ONE	BIT(19)
#define SLOT_TURN	GENMASK_ULL(63, 32)

/* A key lies within this many probes of its home. */
#define SLOT_WINDOW	64

/**
 * struct hist_slot - one start
 * @state: SLOT_* bits
 * @born: the store's count of inserts when it came
 * @stamp: of its event
 * @words: the key, and then the payload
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

#endif /* _HIST_SLOT_H */
