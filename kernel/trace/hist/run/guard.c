// SPDX-License-Identifier: GPL-2.0
/* Most events may fail a guard, so they leave with as little work as possible. */
#include "fetch.h"
#include "guard.h"
#include "steps.h"

/* The start that this event would have replaced must not pair with this event's end. */
static noinline void turn_away(const struct hist_program *program, struct hist_event *event,
			       u64 *regs)
{
	struct hist_store *store = program->store;
	struct hist_key key;

	hist_run_steps(program->key_steps, event, regs);
	key = hist_key_in(&program->shape, regs + program->key_at);
	if (unlikely(program->nests))
		hist_skip_stacks(program, program->fetches, regs, key.length);
	if (store && !store->nested && hist_store_has_readers(store) &&
	    !hist_store_lacks(store, key.hash))
		hist_store_drop(store, key);
}

static __always_inline bool leaves_no_trace(const struct hist_program *program,
					    const struct hist_event *event)
{
	u64 word;

	if (unlikely(program->nests))
		return false;
	if (!program->store)
		return true;
	if (!program->key_is_field)
		return false;
	word = hist_load(&program->key_load, event->record, true);
	return hist_store_lacks(program->store, hist_hash(&word, 1));
}

static __always_inline bool passes(const struct hist_guard_code *guard, struct hist_event *event,
				   u64 *regs)
{
	const struct hist_step *step = guard->steps;
	u64 *value = regs + guard->value;

	if (likely(guard->call)) {
		regs[0] = hist_load(step, event->record, true);
		guard->call->run(guard->call->state, regs, value);
	} else {
		hist_run_steps(step, event, regs);
	}
	return !*value == guard->wants_zero;
}

/**
 * hist_run_guarded - run a program that has guards
 * @program: the trigger
 * @event: the event
 * @regs: its registers
 */
void hist_run_guarded(const struct hist_program *program, struct hist_event *event, u64 *regs)
{
	const struct hist_guard_code *guard = program->guards;

	while (passes(guard, event, regs)) {
		if (!(++guard)->steps) {
			program->run_passed(program, event, regs);
			return;
		}
	}
	if (!leaves_no_trace(program, event))
		turn_away(program, event, regs);
}

/* Returns the offset of the field that @load gets, if that is signed and has 32 bits; or 0. */
static u16 offset_of_s32(const struct hist_step *load)
{
	bool ends_window = load->left == (IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) ? 32 : 0);

	if (!ends_window || load->right != 32 || load->number != U64_MAX)
		return 0;
	return load->a + sizeof(s32);
}

/**
 * hist_find_gate - work out a program's gate
 * @program: is otherwise complete
 *
 * Return: the gate, which is all zeroes if there is none.
 */
struct hist_gate hist_find_gate(const struct hist_program *program)
{
	u16 key = program->key_is_field ? offset_of_s32(&program->key_load) : 0, asked;
	const struct hist_guard_code *guard = program->guards;

	if (!guard->steps && program->sole_store && key)
		return (struct hist_gate){ key, .store = program->sole_store };
	if (!guard->call || !guard->call->function->holds || guard->wants_zero || program->nests)
		return (struct hist_gate){};
	asked = offset_of_s32(guard->steps);
	if (!asked || (program->store && asked != key))
		return (struct hist_gate){};
	return (struct hist_gate){
		asked, guard->call->function->holds, guard->call->state, program->store,
	};
}
