/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Tracks a value in each row, for the handlers onmax() and onchange().
 *
 * Each such handler has one word in the row, its tracker. Normally the tracker holds the
 * tracked value itself. The action save() needs more, because the value and the saved fields
 * must change together. They are kept outside the row in a saved set: the value, followed by
 * the fields. The tracker's lower half is then the number of the current set, and its upper
 * half counts the changes, so that a set which is used again is not mistaken for the old
 * one. An event fills a spare set and swaps it in. Nobody waits, and nobody sees the value
 * of one event with the fields of another.
 */
#ifndef _HIST_TRACK_H
#define _HIST_TRACK_H

#include "tally.h"

/* When a new value replaces the tracked one: the first two are onmax(), the last onchange(). */
enum hist_keep {
	HIST_GREATER,
	HIST_GREATER_SIGNED,
	HIST_DIFFERENT,
};

static __always_inline bool hist_beats(enum hist_keep rule, u64 value, u64 old)
{
	if (rule == HIST_GREATER)
		return value > old;
	return rule == HIST_GREATER_SIGNED ? (s64)value > (s64)old : value != old;
}

/* Stores @value in the tracker @word if it beats what is there, and returns whether it did. */
static __always_inline bool hist_track(atomic64_t *word, enum hist_keep rule, u64 value)
{
	s64 old = atomic64_read(word);

	while (hist_beats(rule, value, old)) {
		if (atomic64_try_cmpxchg_relaxed(word, &old, value))
			return true;
	}
	return false;
}

/* The spare sets of the CPUs follow those of the rows and that of the row of :other. */
static inline u32 hist_first_spare_set(u32 rows)
{
	return rows + 2;
}

/* Returns the saved set that the tracker @word names. At first, row n has set n. */
static __always_inline u64 *hist_saved_of(const struct hist_tally *tally, u32 row, s64 word)
{
	return tally->saved + (size_t)((u32)word ?: row) * tally->saved_stride;
}

/*
 * Returns whether @value beats the saved value. @seen gets the content of the tracker for
 * which that answer holds.
 */
static __always_inline bool hist_track_worth_saving(const struct hist_tally *tally, u32 row,
						    atomic64_t *word, enum hist_keep rule,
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

void hist_track_save(struct hist_tally *tally, u32 row, atomic64_t *word, enum hist_keep rule,
		     u64 value, const u64 *fields);
bool hist_track_read(const struct hist_tally *tally, u32 row, const atomic64_t *word, u64 *saved);

#endif /* _HIST_TRACK_H */
