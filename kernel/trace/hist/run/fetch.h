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

/* Returns whether the registers have got all the variables. If not, the loss is counted. */
static __always_inline bool hist_fetch(const struct hist_program *program, struct hist_key key,
				       u64 *regs)
{
	struct hist_store *store = program->sole_store;

	if (likely(store)) {
		if (likely(hist_store_take_quickly(store, key, regs + program->sole_to,
						   &program->sole_claim)))
			return true;
		if (hist_store_lacks(store, key.hash)) {
			hist_lose(READ_ONCE(program->hist->tally), HIST_UNMATCHED, 1);
			return false;
		}
	} else if (program->fetches == program->fetches_end) {
		return true;
	}
	return hist_fetch_slowly(program, regs, key.length, key.hash);
}

static __always_inline void hist_keep(const struct hist_program *program, struct hist_event *event,
				      struct hist_key key, u64 *regs, bool has_row)
{
	if (unlikely(!hist_store_put_quickly(program->store, key, regs + program->payload,
					     has_row)))
		hist_keep_slowly(program, event, regs, key.length, key.hash, has_row);
}

#endif /* _HIST_FETCH_H */
