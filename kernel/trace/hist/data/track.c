// SPDX-License-Identifier: GPL-2.0
/* Writes and reads the saved sets of save(). */
#include <linux/bits.h>

#include "track.h"

#define CHANGES		GENMASK_ULL(63, 32)
#define ONE_CHANGE	BIT_ULL(32)

/**
 * hist_track_save - keep a value and its fields, if it still beats the tracked one
 * @tally: has the row
 * @row: its number
 * @word: the action's word in it
 * @rule: when a value beats another
 * @value: this event's
 * @fields: this event's
 *
 * Context: any, with preemption off.
 */
void hist_track_save(struct hist_tally *tally, u32 row, atomic64_t *word, enum hist_keep rule,
		     u64 value, const u64 *fields)
{
	unsigned int id = smp_processor_id();
	struct hist_cpu *cpu = hist_cpu_of(tally, id);
	u64 level = local64_inc_return(&cpu->savers) - 1;
	u64 *saved;
	u32 spare;
	s64 seen;

	if (level >= HIST_CONTEXTS) {
		hist_lose(tally, HIST_TOO_DEEP, 1);
		goto out;
	}
	spare = cpu->spares[level] ?:
		hist_first_spare_set(tally->table.limit) + id * HIST_CONTEXTS + level;
	saved = hist_saved_of(tally, row, spare);
	WRITE_ONCE(saved[0], value);
	for (u32 i = 1; i < tally->saved_stride; i++)
		WRITE_ONCE(saved[i], fields[i - 1]);

	while (hist_track_worth_saving(tally, row, word, rule, value, &seen)) {
		/* Orders the new set before the swap, and that before the old one's reuse. */
		if (atomic64_cmpxchg(word, seen, ((seen & CHANGES) + ONE_CHANGE) | spare) == seen) {
			cpu->spares[level] = (u32)seen ?: row;
			break;
		}
	}
out:
	/* An interrupt must not take this level while its spare is stale. */
	barrier();
	local64_dec(&cpu->savers);
}

/**
 * hist_track_read - copy a row's saved set
 * @tally: has the row, and events may be using it
 * @row: its number
 * @word: the action's word in it
 * @saved: gets the value and the fields of one event
 *
 * Return: false if nothing has been saved, and @saved is all zeroes.
 */
bool hist_track_read(const struct hist_tally *tally, u32 row, const atomic64_t *word, u64 *saved)
{
	s64 seen;

	do {
		const u64 *from;

		/* Pairs with the cmpxchg in hist_track_save(). */
		seen = atomic64_read_acquire(word);
		from = hist_saved_of(tally, row, seen);
		for (u32 i = 0; i < tally->saved_stride; i++)
			saved[i] = READ_ONCE(from[i]);
		/* A set is filled again only after the word has changed. */
		smp_rmb();
	} while (atomic64_read(word) != seen);
	return seen;
}
