// SPDX-License-Identifier: GPL-2.0
/* The handlers onmax() and onchange(), and the actions that they run. */
#include "act.h"

static noinline void save(const struct hist_action_code *code, struct hist_event *event,
			  struct hist_tally *tally, u32 row, u64 *regs)
{
	atomic64_t *word = (atomic64_t *)hist_table_row(&tally->table, row) + code->word;

	if (code->steps)
		hist_steps(code->steps, event, regs);
	hist_track_save(tally, row, word, code->rule, regs[code->subject], regs + code->args);
}

static noinline void emit(const struct hist_program *program, const struct hist_action_code *code,
			  struct hist_event *event, u64 *regs)
{
	hist_act_emit(program, code, event, regs);
}

static bool is_other(const struct hist_tally *tally, u32 row)
{
	return row > tally->table.limit;
}

/* The row of :other mixes many keys, so a change of value there means nothing. */
static bool can_track(const struct hist_action_code *code, const struct hist_tally *tally, u32 row)
{
	return code->rule != HIST_DIFFERENT || !is_other(tally, row);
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
	u64 *words = hist_table_row(&tally->table, row), value = regs[code->subject];
	atomic64_t *word = (atomic64_t *)words + code->word;
	s64 seen;

	if (code->kind == HIST_SAVE) {
		if (unlikely(hist_track_worth_saving(tally, row, word, code->rule, value, &seen)) &&
		    can_track(code, tally, row))
			save(code, event, tally, row, regs);
	} else if (unlikely(hist_beats(code->rule, value, atomic64_read(word))) &&
		   can_track(code, tally, row) && hist_track(word, code->rule, value)) {
		if (code->kind == HIST_SNAPSHOT)
			hist_snapshot_offer(program->hist, value,
					    is_other(tally, row) ? regs : words);
		else
			emit(program, code, event, regs);
	}
}
