/* SPDX-License-Identifier: GPL-2.0 */
/*
 * onmax() and onchange() each have a word in a row. It holds the tracked value,
 * unless the action is save(). Then it names a saved set: the value and the saved
 * fields, and counts the changes in its upper half. An event fills a spare set
 * and swaps it in, so nobody waits, and nobody sees half of one.
 */
#ifndef _HIST_TRACK_H
#define _HIST_TRACK_H

#include "tally.h"

enum hist_rule {
	HIST_GREATER,
	HIST_GREATER_SIGNED,
	HIST_DIFFERENT,
};

static __always_inline bool hist_beats(enum hist_rule rule, u64 value, u64 old)
{
	if (rule == HIST_GREATER)
		return value > old;
	return rule == HIST_GREATER_SIGNED ? (s64)value > (s64)old : value != old;
}

/* Gives whether @value has become the tracked one. */
static __always_inline bool hist_track(atomic64_t *word, enum hist_rule rule, u64 value)
{
	s64 old = atomic64_read(word);

	while (hist_beats(rule, value, old)) {
		if (atomic64_try_cmpxchg_relaxed(word, &old, value))
			return true;
	}
	return false;
}

/* A row starts with the saved set of its own number. */
static __always_inline u64 *hist_saved_of(const struct hist_tally *tally, u32 row, s64 word)
{
	return tally->saved + (size_t)((u32)word ?: row) * tally->saved_stride;
}

/* Gives whether @value beats the saved one, and in @seen the word that says so. */
static __always_inline bool hist_track_worth_saving(const struct hist_tally *tally, u32 row,
						    atomic64_t *word, enum hist_rule rule,
						    u64 value, s64 *seen)
{
	u64 old;

	do {
		/* Pairs with the cmpxchg in hist_track_save(). */
		*seen = atomic64_read_acquire(word);
		old = READ_ONCE(*hist_saved_of(tally, row, *seen));
		/* A set is filled again only after the word has changed. */
		smp_rmb();
	} while (unlikely(atomic64_read(word) != *seen));
	return hist_beats(rule, value, old);
}

void hist_track_save(struct hist_tally *tally, u32 row, atomic64_t *word, enum hist_rule rule,
		     u64 value, const u64 *fields);
bool hist_track_read(const struct hist_tally *tally, u32 row, const atomic64_t *word, u64 *saved);

#endif /* _HIST_TRACK_H */
