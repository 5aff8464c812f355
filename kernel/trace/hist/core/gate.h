/* SPDX-License-Identifier: GPL-2.0 */
/*
 * When triggers watch a few tasks, most events are those of bystanders, and to build their
 * records is most of what they cost. If all that a trigger does with such an event follows from
 * one field of 32 bits, such as a pid, the trigger has a gate. A probe that has that field at
 * hand can ask the gates of all triggers first, and then build no record.
 */
#ifndef _HIST_GATE_H
#define _HIST_GATE_H

#include "../data/pairing.h"
#include "hist.h"

/**
 * struct hist_glimpse - what a probe knows of an event that has no record yet
 * @offsets: where the record would have two fields, which may be the same one
 * @values: those fields
 * @unmatched: the end that has found no start so far, or NULL
 */
struct hist_glimpse {
	u16 offsets[2];
	s32 values[2];
	const struct hist_program *unmatched;
};

/* It is worth asking the gates only if some trigger has only(), and so is meant for few events. */
static __always_inline bool hist_gate_selects(const struct hist_trigger *trigger)
{
	return trigger->program.gate.holds;
}

/* Returns whether @trigger needs no record of the event. Preemption must be off. */
static __always_inline bool hist_gate_is_shut(const struct hist_trigger *trigger,
					      struct hist_glimpse *glimpse)
{
	const struct hist_gate *gate = &trigger->program.gate;
	u64 value;

	if (gate->offset == glimpse->offsets[0])
		value = glimpse->values[0];
	else if (gate->offset == glimpse->offsets[1])
		value = glimpse->values[1];
	else
		return false;
	if (gate->store && !hist_store_lacks(gate->store, hist_hash(&value, 1)))
		return false;
	if (gate->holds)
		return !gate->holds(gate->state, value);
	if (trigger->filter || glimpse->unmatched)
		return false;
	glimpse->unmatched = &trigger->program;
	return true;
}

/* Accounts for an event at which all gates were shut. */
static __always_inline void hist_gates_turn_away(const struct hist_glimpse *glimpse)
{
	if (glimpse->unmatched)
		hist_lose(hist_tally_of(glimpse->unmatched), HIST_UNMATCHED, 1);
}

#endif /* _HIST_GATE_H */
