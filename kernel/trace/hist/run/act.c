// SPDX-License-Identifier: GPL-2.0
/* The handlers onmax() and onchange(), and the actions that they run. */
#include "act.h"

static noinline void save(const struct hist_act *act, struct hist_event *event,
			  struct hist_tally *tally, u32 row, u64 *frame)
{
	atomic64_t *word = (atomic64_t *)hist_table_row(&tally->table, row) + act->word;

	if (act->steps)
		hist_steps(act->steps, event, frame);
	hist_track_save(tally, row, word, act->rule, frame[act->subject], frame + act->args);
}

static noinline void emit(const struct hist_program *program, const struct hist_act *act,
			  struct hist_event *event, u64 *frame)
{
	hist_act_emit(program, act, event, frame);
}

/**
 * hist_act_tracked - track a variable, and run the action if the handler says so
 * @program: the trigger
 * @act: the handler and its action
 * @event: the event
 * @tally: has the row
 * @row: that of the event
 * @frame: its registers
 */
void hist_act_tracked(const struct hist_program *program, const struct hist_act *act,
		      struct hist_event *event, struct hist_tally *tally, u32 row, u64 *frame)
{
	u64 *words = hist_table_row(&tally->table, row), value = frame[act->subject];
	atomic64_t *word = (atomic64_t *)words + act->word;
	s64 seen;

	if (act->deed == HIST_SAVE) {
		if (unlikely(hist_track_worth_saving(tally, row, word, act->rule, value, &seen)))
			save(act, event, tally, row, frame);
	} else if (unlikely(hist_track(word, act->rule, value))) {
		if (act->deed == HIST_SNAPSHOT)
			hist_capture(program->hist, value, words);
		else
			emit(program, act, event, frame);
	}
}
