// SPDX-License-Identifier: GPL-2.0
/* The handlers onmax() and onchange(), and the actions that they run. */
#include "act.h"

static noinline void save(const struct hist_action_code *code, struct hist_event *event,
			  struct hist_tally *tally, u32 row, u64 *regs)
{
	atomic64_t *word = hist_tracker_of(code, tally, row);

	if (code->steps)
		hist_run_steps(code->steps, event, regs);
	hist_track_save(tally, row, word, code->rule, regs[code->subject], regs + code->args);
}

static noinline void emit(const struct hist_program *program, const struct hist_action_code *code,
			  struct hist_event *event, u64 *regs)
{
	hist_act_emit(program, code, event, regs);
}

/* The row of :other has no key, so the one in the registers stands in, with its label. */
static noinline void offer(const struct hist_program *program, struct hist_tally *tally, u32 row,
			   u64 value, u64 *regs)
{
	const struct hist_layout *layout = program->inputs.layout;

	if (layout->labelled)
		hist_load_name(regs + layout->shape.words, hist_task_comm());
	hist_snapshot_offer(program->hist, value, hist_is_own_row(tally, row) ?
			    hist_table_row(&tally->table, row) : regs);
}

/* The row of :other mixes many keys, so a change of value there means nothing. */
static bool can_track(const struct hist_action_code *code, const struct hist_tally *tally, u32 row)
{
	return code->rule != HIST_DIFFERENT || hist_is_own_row(tally, row);
}

/**
 * hist_act_tracked - track a variable, and run the action if the handler says so
 * @program: the trigger
 * @code: the handler and its action
 * @event: the event
 * @tally: has the row
 * @row: that of the event
 * @regs: its registers
 */
void hist_act_tracked(const struct hist_program *program, const struct hist_action_code *code,
		      struct hist_event *event, struct hist_tally *tally, u32 row, u64 *regs)
{
	atomic64_t *word = hist_tracker_of(code, tally, row);
	u64 value = regs[code->subject];
	s64 seen;

	if (code->kind == HIST_SAVE) {
		if (unlikely(hist_track_worth_saving(tally, row, word, code->rule, value, &seen)) &&
		    can_track(code, tally, row))
			save(code, event, tally, row, regs);
	} else if (unlikely(hist_beats(code->rule, value, atomic64_read(word))) &&
		   can_track(code, tally, row) && hist_track(word, code->rule, value)) {
		if (code->kind == HIST_SNAPSHOT)
			offer(program, tally, row, value, regs);
		else
			emit(program, code, event, regs);
	}
}
