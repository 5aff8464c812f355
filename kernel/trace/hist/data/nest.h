/* SPDX-License-Identifier: GPL-2.0 */
/*
 * With :nest, the starts of one key form a stack, so that recursive calls pair correctly.
 *
 * In such a store, each key has one more word in front, its level. Each start of a stack has
 * an ordinary slot under its own level. One more slot, the head, counts the depth in its
 * state. A start increments the depth and then fills its level. An end empties the top level
 * and then decrements the depth. So a pair in an interrupt fits between any two steps.
 *
 * The depth counts the starts that are missing too, so their ends are unmatched and do not
 * take the start below. If a head is evicted, its stack begins again at level 0, and the
 * older starts are out of reach. The same happens past the greatest depth that a head can
 * count. Those starts are later counted as overwritten or evicted. Nothing is pinned.
 *
 * An event that is lost before its key is known may have been a start or an end of any stack,
 * and a synthetic event that is not emitted is not even known to its triggers. So all stacks
 * then begin again: a head's key includes a generation, which such a loss increments.
 */
#ifndef _HIST_NEST_H
#define _HIST_NEST_H

#include "store.h"

void hist_nest_void_all(void);

/* In these functions, @words has room for the level, followed by a packed key of @length. */
struct hist_put_losses hist_nest_push(struct hist_store *store, u64 *words, unsigned int length,
				      const u64 *payload);
bool hist_nest_push_nothing(struct hist_store *store, u64 *words, unsigned int length);
bool hist_nest_pop(struct hist_store *store, u64 *words, unsigned int length, u64 *payload);

#endif /* _HIST_NEST_H */
