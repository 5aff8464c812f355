// SPDX-License-Identifier: GPL-2.0
/* Fetches and keeps starts where fetch.h has no short way. */
#include <linux/string.h>

#include "../core/env.h"
#include "../data/nest.h"
#include "fetch.h"

/* Compatibility: the bytes of the reader's key, cut or padded to the owner's size */
static struct hist_key convert_key(const struct hist_program *program,
				   const struct hist_fetch *fetch, u64 *regs)
{
	u64 *packed = regs + fetch->work, *flat = packed + fetch->shape.words;

	memset(flat, 0, fetch->shape.words * sizeof(*flat));
	hist_key_flatten(&program->shape, flat, regs + program->key_at);
	hist_key_pack(&fetch->shape, packed, flat);
	return hist_key_in(&fetch->shape, packed);
}

static noinline bool pop(const struct hist_program *program, const struct hist_fetch *fetch,
			 u64 *regs)
{
	struct hist_key key = convert_key(program, fetch, regs);

	return hist_nest_pop(fetch->store, regs + fetch->work - 1, key.length, regs + fetch->to);
}

/* Returns the registers that hold a word for the level, and then the key. */
static u64 *make_nest_key(const struct hist_program *program, u64 *regs, unsigned int length)
{
	memcpy(regs + program->nest_key + 1, regs, length * sizeof(*regs));
	return regs + program->nest_key;
}

/**
 * hist_skip_stacks - move the stacks of starts for an event that is not counted
 * @program: the trigger
 * @fetch: the first of its fetches that has not been made
 * @regs: the event's registers, with its key
 * @length: of that key
 *
 * Later ends would otherwise get other starts than their own.
 */
void hist_skip_stacks(const struct hist_program *program, const struct hist_fetch *fetch,
		      u64 *regs, u32 length)
{
	struct hist_store *store = program->store;

	for (; fetch < program->fetches_end; fetch++) {
		if (fetch->nested)
			pop(program, fetch, regs);
	}
	if (store && store->nested &&
	    hist_nest_push_nothing(store, make_nest_key(program, regs, length), length))
		hist_lose(hist_tally_of(program), HIST_OVERWRITTEN, 1);
}

static __always_inline bool take(const struct hist_program *program, const struct hist_fetch *fetch,
				 struct hist_key key, u64 *regs, struct hist_claim *claim)
{
	if (unlikely(!fetch->same_key)) {
		if (fetch->nested)
			return pop(program, fetch, regs);
		key = convert_key(program, fetch, regs);
	}
	return hist_store_take(fetch->store, key, regs + fetch->to, claim);
}

/**
 * hist_fetch_slowly - read the variables of all starts that a trigger pairs with
 * @program: the trigger
 * @regs: the event's registers
 * @length: of its key
 * @hash: of its key
 *
 * Return: whether all were there. If not, the event is counted as unmatched.
 */
bool hist_fetch_slowly(const struct hist_program *program, u64 *regs, u32 length, u32 hash)
{
	const struct hist_key key = { regs + program->key_at, length, hash };
	const struct hist_fetch *fetch;
	struct hist_claim claim = {};

	for (fetch = program->fetches; fetch < program->fetches_end; fetch++) {
		claim.needs = fetch->claim.needs;
		claim.consumes = fetch->claim.consumes;
		claim.follows = fetch->claim.follows;
		claim.spend &= claim.follows;
		if (take(program, fetch, key, regs, &claim))
			continue;
		if (unlikely(program->nests))
			hist_skip_stacks(program, fetch + 1, regs, length);
		hist_lose(hist_tally_of(program), HIST_UNMATCHED, 1);
		return false;
	}
	return true;
}

/**
 * hist_keep_slowly - put an event's variables in the store, and count the starts that this costs
 * @program: the trigger
 * @event: the event
 * @regs: its registers
 * @length: of its key
 * @hash: of its key
 * @has_row: whether the key has a row
 */
void hist_keep_slowly(const struct hist_program *program, struct hist_event *event, u64 *regs,
		      u32 length, u32 hash, bool has_row)
{
	struct hist_tally *tally = hist_tally_of(program);
	struct hist_store *store = program->store;
	struct hist_put_losses lost;

	if (!event->stamp)
		event->stamp = hist_next_stamp();
	if (unlikely(store->nested))
		lost = hist_nest_push(store, make_nest_key(program, regs, length), length,
				      regs + program->payload);
	else
		lost = hist_store_put(store, (struct hist_key){ regs, length, hash },
				      regs + program->payload, event->stamp, has_row);
	if (lost.overwritten)
		hist_lose(tally, HIST_OVERWRITTEN, lost.overwritten);
	if (lost.evicted)
		hist_lose(tally, HIST_EVICTED, lost.evicted);
	if (lost.displaced)
		hist_lose(tally, HIST_DISPLACED, 1);
}
