/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which tasks have had one CPU, in constant space. A turn is the time from one
 * context switch to the next. The latest turns are kept as they were. Older ones
 * survive in summaries, each of which lists the tasks that had the most of one
 * stretch of time. The summaries of level 0 are 131 microseconds wide, and each
 * further level has wider ones that reach further back.
 *
 * The stretches are cut by the clock and not by the number of turns, so that no
 * number of short turns can blur a long one. All times are in nanoseconds, and
 * the caller does the locking.
 */
#ifndef _HIST_HISTORY_H
#define _HIST_HISTORY_H

#include "blame.h"

#define HIST_HISTORY_TURNS	128
#define HIST_HISTORY_LEVELS	10
#define HIST_LEVEL_SUMMARIES	32
#define HIST_SUMMARY_TASKS	7

/* Each level's summaries are four times as wide as those of the level below. */
#define HIST_SUMMARY_WIDTH(level) (1ULL << (17 + 2 * (level)))

/* A turn begins where the one before it ends. */
struct hist_turn {
	struct hist_holder holder;
	u64 end;
};

/**
 * struct hist_summary_task - a task in a summary
 * @holder: the task, as of its latest turn
 * @time: how long it has had the CPU since it got this place
 * @weight: its claim to the place, which is @time less what it paid to keep others out
 */
struct hist_summary_task {
	struct hist_holder holder;
	u64 time, weight;
};

/**
 * struct hist_summary - the tasks that had the most of a stretch of time
 * @begin: where the summary before it ends
 * @end: at most one width later, unless one turn fills all of the stretch
 * @nr_tasks: how many of @tasks are in use
 * @tasks: in no order
 */
struct hist_summary {
	u64 begin, end;
	unsigned int nr_tasks;
	struct hist_summary_task tasks[HIST_SUMMARY_TASKS];
};

/*
 * A ring of summaries. The newest is still growing: it ends where the newest of
 * the level below begins, or on level 0 with the newest turn.
 */
struct hist_level {
	unsigned int newest;
	struct hist_summary summaries[HIST_LEVEL_SUMMARIES];
};

/**
 * struct hist_history - the history of one CPU
 * @newest: counts the turns
 * @growing: the newest summary of level 0
 * @boundary: the time at which that is complete
 * @turns: a ring
 * @levels: the narrowest first
 */
struct hist_history {
	unsigned int newest;
	struct hist_summary *growing;
	u64 boundary;
	struct hist_turn turns[HIST_HISTORY_TURNS];
	struct hist_level levels[HIST_HISTORY_LEVELS];
};

void hist_history_init(struct hist_history *history, u64 now);
void hist_history_summarize(struct hist_history *history, const struct hist_turn *turn);
void hist_history_blame(const struct hist_history *history, u64 from, u64 to,
			struct hist_blame *blame);

/* Returns where the next turn will be. Its holder may be filled in at any time. */
static __always_inline struct hist_turn *hist_history_next(struct hist_history *history)
{
	return &history->turns[(history->newest + 1) % HIST_HISTORY_TURNS];
}

/**
 * hist_history_end_turn - record a turn
 * @history: of the CPU
 * @turn: from hist_history_next(). Its holder has had the CPU since the last turn ended.
 * @now: when it gives it up
 *
 * As a rule the growing summary has the task already, and that case is handled here.
 */
static __always_inline void hist_history_end_turn(struct hist_history *history,
						  struct hist_turn *turn, u64 now)
{
	struct hist_summary *summary = history->growing;
	struct hist_summary_task *task = summary->tasks;
	const struct hist_holder *holder = &turn->holder;
	u64 length = now - summary->end;

	if (unlikely(now <= summary->end))
		return;
	history->newest++;
	turn->end = now;
	for (unsigned int left = now < history->boundary ? summary->nr_tasks : 0; left; left--) {
		if (task->holder.pid == holder->pid) {
			task->holder = *holder;
			task->time += length;
			task->weight += length;
			summary->end = now;
			return;
		}
		task++;
	}
	hist_history_summarize(history, turn);
}

static inline void hist_history_add(struct hist_history *history, const struct hist_holder *holder,
				    u64 now)
{
	struct hist_turn *turn = hist_history_next(history);

	turn->holder = *holder;
	hist_history_end_turn(history, turn, now);
}

#endif /* _HIST_HISTORY_H */
