/* SPDX-License-Identifier: GPL-2.0 */
/* The event's side of pairing: an end fetches the variables of starts, and a start is kept. */
#ifndef _HIST_FETCH_H
#define _HIST_FETCH_H

#include "../core/hist.h"
#include "../data/pairing.h"

/* These take a key's length and hash, and find its words in the registers. */
bool hist_fetch_slowly(const struct hist_program *program, u64 *regs, u32 length, u32 hash);
void hist_keep_slowly(const struct hist_program *program, struct hist_event *event, u64 *regs,
		      u32 length, u32 hash, bool has_row);
void hist_skip_stacks(const struct hist_program *program, const struct hist_fetch *fetch,
		      u64 *regs, u32 length);

/*
 * Fetches the variables in the common case, or else returns false and consumes nothing. @is_brief
 * promises that there is a sole store, for which hist_store_is_brief() holds.
 */
static __always_inline bool hist_fetch_quickly(const struct hist_program *program,
					       struct hist_key key, u64 *regs, bool is_brief)
{
	struct hist_store *store = program->sole_store;

	return likely((is_brief || store) &&
		      hist_store_take_quickly(store, key, regs + program->sole_to,
					      &program->sole_claim, is_brief));
}

/* Does the rest of hist_fetch(). */
static __always_inline bool hist_fetch_anyhow(const struct hist_program *program, u64 *regs,
					      u32 length, u32 hash)
{
	if (program->sole_store && hist_store_lacks(program->sole_store, hash)) {
		hist_lose(hist_tally_of(program), HIST_UNMATCHED, 1);
		return false;
	}
	return program->fetches == program->fetches_end ||
	       hist_fetch_slowly(program, regs, length, hash);
}

/* Returns whether the registers have got all the variables. If not, the loss is counted. */
static __always_inline bool hist_fetch(const struct hist_program *program, struct hist_key key,
				       u64 *regs)
{
	return hist_fetch_quickly(program, key, regs, false) ||
	       hist_fetch_anyhow(program, regs, key.length, key.hash);
}

static __always_inline void hist_keep(const struct hist_program *program, struct hist_event *event,
				      struct hist_key key, u64 *regs, bool has_row, bool is_brief)
{
	if (unlikely(!hist_store_put_quickly(program->store, key, regs + program->payload,
					     has_row, is_brief)))
		hist_keep_slowly(program, event, regs, key.length, key.hash, has_row);
}

#endif /* _HIST_FETCH_H */
