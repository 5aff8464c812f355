/* SPDX-License-Identifier: GPL-2.0 */
/* Runs the actions of a trigger and wakes its readers, after its event has been counted. */
#ifndef _HIST_ACT_H
#define _HIST_ACT_H

#include "../core/env.h"
#include "../core/hist.h"
#include "steps.h"

void hist_act_tracked(const struct hist_program *program, const struct hist_action_code *code,
		      struct hist_event *event, struct hist_tally *tally, u32 row, u64 *regs);

static __always_inline void hist_wake_any_readers(void)
{
	if (unlikely(READ_ONCE(hist_pollers)))
		hist_wake_readers();
}

static __always_inline atomic64_t *hist_tracker_of(const struct hist_action_code *code,
						   const struct hist_tally *tally, u32 row)
{
	return (atomic64_t *)hist_table_row(&tally->table, row) + code->word;
}

/* Rules out, without a call, the usual event of onmax().save(), which is no new maximum. */
static __always_inline bool hist_is_maximum(const struct hist_action_code *code,
					    const struct hist_tally *tally, u32 row,
					    const u64 *regs)
{
	s64 seen;

	return hist_track_worth_saving(tally, row, hist_tracker_of(code, tally, row), HIST_GREATER,
				       regs[code->subject], &seen);
}

/* Builds the record and emits the synthetic event, or counts it as lost. */
static __always_inline void hist_act_emit(const struct hist_program *program,
					  const struct hist_action_code *code,
					  struct hist_event *event, u64 *regs)
{
	const struct hist_step *step = code->steps;

	for (; step->op == HIST_OP_COPY; step++)
		regs[step->to] = regs[step->a];
	for (; step->op == HIST_OP_QUICK_LOAD; step++)
		regs[step->to] = hist_load(step, event->record, true);
	hist_other_steps(step, event, regs);
	if (unlikely(!hist_emit(event, code->synth, regs + code->args)))
		hist_lose(hist_tally_of(program), HIST_TOO_DEEP, 1);
}

/*
 * @row is 0 if the table had no room for the event. onmax() and onchange() then have no
 * tracker to compare with and do nothing, but onmatch() still emits its event.
 */
static __always_inline void hist_act_all(const struct hist_program *program,
					 struct hist_event *event, struct hist_tally *tally,
					 u32 row, u64 *regs)
{
	const struct hist_action_code *code = program->actions;

	if (!code)
		return;
	do {
		if (!code->tracks)
			hist_act_emit(program, code, event, regs);
		else if (row && (!code->saves_maximum || hist_is_maximum(code, tally, row, regs)))
			hist_act_tracked(program, code, event, tally, row, regs);
	} while (!code++->is_last);
}

#endif /* _HIST_ACT_H */
