/* SPDX-License-Identifier: GPL-2.0 */
/* Goes back through a wait for a CPU, from one of its stays to the one before. */
#ifndef _HIST_STAYS_H
#define _HIST_STAYS_H

#include <linux/minmax.h>

#include "moves.h"
#include "stay.h"

/**
 * struct hist_stays - the walk. The caller sets the first four members, and zeroes the rest.
 * @moves: those that are still to be passed, as hist_moves_find() lists them
 * @nr_moves: how many those are
 * @from: the time from which the moves are known
 * @hold: how the task was held at the beginning of the wait
 * @began_by: the move with which the present stay began, or NULL for the wait's first
 * @ended_by: the move that ended it and knows its CPU, or NULL for the wait's last
 * @regrouped: the first change of group after it, or NULL if there was none. Of the groups that
 *	the task had before that, only the one that this names is known to have been throttled.
 */
struct hist_stays {
	const struct hist_move *moves;
	unsigned int nr_moves;
	u64 from;
	enum hist_hold hold;
	const struct hist_move *began_by, *ended_by, *regrouped;
};

/* Begins @stay, whose end has been set. Returns how the task was held during it. */
static __always_inline enum hist_hold hist_stays_enter(struct hist_stays *stays,
						       struct hist_stay *stay)
{
	const struct hist_move *move = stays->nr_moves ? stays->moves : NULL;

	stays->began_by = move;
	stay->from = min(move ? move->time : stays->from, stay->to);
	return move ? move->hold : stays->hold;
}

/* Sets the end of @stay to that of the one before it. Returns false if there is none. */
static __always_inline bool hist_stays_go_back(struct hist_stays *stays, struct hist_stay *stay)
{
	if (!stays->began_by)
		return false;
	stays->ended_by = stays->moves++;
	stays->nr_moves--;
	if (stays->ended_by->changes_group)
		stays->regrouped = stays->ended_by;
	stay->to = stay->from;
	return true;
}

#endif /* _HIST_STAYS_H */
