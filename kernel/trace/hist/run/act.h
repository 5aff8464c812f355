/* SPDX-License-Identifier: GPL-2.0 */
/* Runs the actions of a trigger, once its event is counted. */
#ifndef _HIST_ACT_H
#define _HIST_ACT_H

#include "../core/env.h"
#include "../core/hist.h"
#include "steps.h"

void hist_act_tracked(const struct hist_program *program, const struct hist_act *act,
		      struct hist_event *event, struct hist_tally *tally, u32 row, u64 *frame);

static __always_inline void hist_act_emit(const struct hist_program *program,
					  const struct hist_act *act, struct hist_event *event,
					  u64 *frame)
{
	if (act->steps)
		hist_steps(act->steps, event, frame);
	if (unlikely(!hist_emit(event, act->synth, frame + act->args)))
		hist_lose(READ_ONCE(program->hist->tally), HIST_TOO_DEEP, 1);
}

/* @row is 0 if the event was dropped. There is nothing to track then, but onmatch() runs. */
static __always_inline void hist_act_all(const struct hist_program *program,
					 struct hist_event *event, struct hist_tally *tally,
					 u32 row, u64 *frame)
{
	for (const struct hist_act *act = program->acts; act != program->acts_end; act++) {
		if (!act->tracks)
			hist_act_emit(program, act, event, frame);
		else if (row)
			hist_act_tracked(program, act, event, tally, row, frame);
	}
}

#endif /* _HIST_ACT_H */
