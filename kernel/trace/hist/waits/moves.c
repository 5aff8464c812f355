// SPDX-License-Identifier: GPL-2.0
/* Records the moves of waiting tasks. */
#include <linux/minmax.h>
#include <linux/string.h>

#include "moves.h"

/**
 * hist_moves_add - record a move
 * @set: the task's
 * @move: the move
 *
 * It replaces a move from an earlier wait of the same task if there is one, so
 * that a task that moves all the time does not push out those that wait long.
 */
void hist_moves_add(struct hist_moves *set, const struct hist_move *move)
{
	unsigned int i = 0;

	while (i < HIST_SET_MOVES &&
	       (set->moves[i].pid != move->pid || set->moves[i].wait == move->wait))
		i++;
	if (i == HIST_SET_MOVES) {
		i--;
		set->forgotten = max(set->forgotten, set->moves[i].time);
	}
	memmove(set->moves + 1, set->moves, i * sizeof(*move));
	set->moves[0] = *move;
	set->latest = max(set->latest, move->time);
}

/**
 * hist_moves_find - list the moves that a task has made during its wait
 * @set: the task's
 * @pid: the task
 * @from: when the wait began; is moved forward past any time that the set has forgotten
 * @moves: has room for %HIST_SET_MOVES, and gets the latest first
 *
 * Return: how many there are.
 */
unsigned int hist_moves_find(const struct hist_moves *set, s32 pid, u64 *from,
			     struct hist_move *moves)
{
	unsigned int count = 0;

	*from = max(*from, set->forgotten);
	if (set->latest <= *from)
		return 0;
	for (unsigned int i = 0; i < HIST_SET_MOVES; i++) {
		if (set->moves[i].pid == pid && set->moves[i].time > *from)
			moves[count++] = set->moves[i];
	}
	return count;
}
