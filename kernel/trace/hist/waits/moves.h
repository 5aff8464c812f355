/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The moves that waiting tasks have made, to another CPU or to another group. A
 * task has no room for them, so they are kept in small sets that tasks share by
 * their pids. The caller picks the set and does the locking.
 */
#ifndef _HIST_MOVES_H
#define _HIST_MOVES_H

#include <linux/types.h>

#define HIST_SET_MOVES 8

/**
 * struct hist_move - the end of a stay
 * @time: when the task moved
 * @throttled_group: for a change of group, the old group or ancestor that was
 *	throttled at that moment; or 0
 * @pid: the task
 * @wait: tells this wait from the task's earlier ones
 * @cpu: on whose queue it was until then
 * @changes_group: whether it changed its group, rather than its CPU
 * @hold: the &enum hist_hold of the stay that comes next
 */
struct hist_move {
	u64 time, throttled_group;
	s32 pid;
	u32 wait, cpu;
	bool changes_group;
	u8 hold;
};

/**
 * struct hist_moves - a set of moves. It starts as zeroes.
 * @forgotten: the time of the latest move that was dropped for lack of room.
 *	Where a task of this set was before then is not known.
 * @latest: the time of the latest move
 * @moves: the latest first; unused ones have time 0
 */
struct hist_moves {
	u64 forgotten, latest;
	struct hist_move moves[HIST_SET_MOVES];
};

void hist_moves_add(struct hist_moves *set, const struct hist_move *move);
unsigned int hist_moves_find(const struct hist_moves *set, s32 pid, u64 *from,
			     struct hist_move *moves);

#endif /* _HIST_MOVES_H */
