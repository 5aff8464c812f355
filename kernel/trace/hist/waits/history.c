// SPDX-License-Identifier: GPL-2.0
/* Records the turns of one CPU, and tells who had it in a stretch of the past. */
#include <linux/kernel.h>
#include <linux/minmax.h>

#include "history.h"

/* Age 0 is the newest. */
static const struct hist_turn *turn_at(const struct hist_history *history, unsigned int age)
{
	return &history->turns[(history->newest - age) % HIST_HISTORY_TURNS];
}

static const struct hist_summary *summary_at(const struct hist_level *level, unsigned int age)
{
	return &level->summaries[(level->newest - age) % HIST_LEVEL_SUMMARIES];
}

static struct hist_summary *growing_summary(struct hist_level *level)
{
	return &level->summaries[level->newest % HIST_LEVEL_SUMMARIES];
}

static void find_growing(struct hist_history *history)
{
	u64 width = HIST_SUMMARY_WIDTH(0);

	history->growing = growing_summary(&history->levels[0]);
	history->boundary = round_down(history->growing->begin, width) + width;
}

/**
 * hist_history_init - begin a history
 * @history: zeroes
 * @now: when the first turn counts as having begun
 */
void hist_history_init(struct hist_history *history, u64 now)
{
	for (unsigned int i = 0; i < HIST_HISTORY_TURNS; i++)
		history->turns[i].end = now;
	for (unsigned int i = 0; i < HIST_HISTORY_LEVELS; i++) {
		for (unsigned int j = 0; j < HIST_LEVEL_SUMMARIES; j++) {
			history->levels[i].summaries[j].begin = now;
			history->levels[i].summaries[j].end = now;
		}
	}
	find_growing(history);
}

/*
 * This is Misra and Gries's way to find frequent items. If all places are taken,
 * the newcomer and each task pay the least of their weights. Each payment uses up
 * eight times what it costs one task, so no task loses more than an eighth of the
 * stretch, however many others there are and however often summaries are merged.
 */
static noinline void compete(struct hist_summary *summary, const struct hist_holder *holder,
			     u64 time, u64 weight)
{
	struct hist_summary_task *lightest = summary->tasks;
	u64 price;

	for (unsigned int i = 1; i < HIST_SUMMARY_TASKS; i++) {
		if (summary->tasks[i].weight < lightest->weight)
			lightest = &summary->tasks[i];
	}
	price = min(weight, lightest->weight);
	for (unsigned int i = 0; price && i < HIST_SUMMARY_TASKS; i++)
		summary->tasks[i].weight -= price;
	if (weight > price)
		*lightest = (struct hist_summary_task){ *holder, time, weight - price };
}

static __always_inline void credit(struct hist_summary *summary, const struct hist_holder *holder,
				   u64 time, u64 weight)
{
	struct hist_summary_task *task = summary->tasks, *end = task + summary->nr_tasks;

	for (; task < end; task++) {
		if (task->holder.pid == holder->pid) {
			task->holder = *holder;
			task->time += time;
			task->weight += weight;
			return;
		}
	}
	if (summary->nr_tasks == HIST_SUMMARY_TASKS) {
		compete(summary, holder, time, weight);
		return;
	}
	*task = (struct hist_summary_task){ *holder, time, weight };
	summary->nr_tasks++;
}

/* Lengthens a summary by time that one task had. */
static __always_inline void extend(struct hist_summary *summary, const struct hist_holder *holder,
				   u64 end)
{
	if (end <= summary->end)
		return;
	credit(summary, holder, end - summary->end, end - summary->end);
	summary->end = end;
}

/* Lengthens a summary by a narrower one that begins where it ends. */
static void absorb(struct hist_summary *summary, const struct hist_summary *narrow)
{
	for (unsigned int i = 0; i < narrow->nr_tasks; i++) {
		const struct hist_summary_task *task = &narrow->tasks[i];

		credit(summary, &task->holder, task->time, task->weight);
	}
	summary->end = narrow->end;
}

/* Starts a summary in place of the level's oldest, with time that one task had. */
static void start_summary(struct hist_level *level, const struct hist_holder *holder, u64 end)
{
	u64 begin = growing_summary(level)->end;
	struct hist_summary *summary;

	level->newest++;
	summary = growing_summary(level);
	summary->begin = begin;
	summary->end = begin;
	summary->nr_tasks = 0;
	extend(summary, holder, end);
}

/*
 * On each level whose boundary a turn crosses, it completes the growing summary,
 * fills one more with all the whole widths that it covers, and starts a third.
 */
static void cross_boundaries(struct hist_history *history, const struct hist_holder *holder,
			     u64 now)
{
	const struct hist_summary *completed = NULL;
	u64 end = now;

	for (unsigned int i = 0; i < HIST_HISTORY_LEVELS; i++) {
		u64 width = HIST_SUMMARY_WIDTH(i), boundary = round_down(now, width);
		struct hist_level *level = &history->levels[i];
		struct hist_summary *summary = growing_summary(level);

		if (completed)
			absorb(summary, completed);
		if (boundary <= summary->begin) {
			extend(summary, holder, end);
			return;
		}
		extend(summary, holder, round_down(summary->begin, width) + width);
		completed = summary;
		if (completed->end < boundary)
			start_summary(level, holder, boundary);
		start_summary(level, holder, end);
		end = boundary;
	}
}

/**
 * hist_history_summarize - do the rest of hist_history_end_turn()
 * @history: of the CPU
 * @turn: its newest turn, which is in no summary yet
 */
void hist_history_summarize(struct hist_history *history, const struct hist_turn *turn)
{
	if (turn->end < history->boundary) {
		extend(history->growing, &turn->holder, turn->end);
		return;
	}
	cross_boundaries(history, &turn->holder, turn->end);
	find_growing(history);
}

/* How far back a level reaches. Here and below, level -1 stands for the turns. */
static u64 reach(const struct hist_history *history, int level)
{
	if (level < 0)
		return turn_at(history, HIST_HISTORY_TURNS - 1)->end;
	return summary_at(&history->levels[level], HIST_LEVEL_SUMMARIES - 1)->begin;
}

static void blame_turns(const struct hist_history *history, u64 from, u64 to,
			struct hist_blame *blame)
{
	for (unsigned int age = 0; age < HIST_HISTORY_TURNS - 1 && to > from; age++) {
		u64 begin = max(turn_at(history, age + 1)->end, from);

		if (begin >= to)
			continue;
		hist_blame_task(blame, &turn_at(history, age)->holder, to - begin);
		to = begin;
	}
}

/* Any task may have had all of the time that is @outside the wait, so each is let off that. */
static void blame_summary(const struct hist_summary *summary, u64 outside, struct hist_blame *blame)
{
	for (unsigned int i = 0; i < summary->nr_tasks; i++) {
		const struct hist_summary_task *task = &summary->tasks[i];

		if (task->time > outside)
			hist_blame_task(blame, &task->holder, task->time - outside);
	}
}

/*
 * Takes the summaries of this level that lie within the stretch, and leaves its
 * two ends to the level below, as far as that reaches. So the recursion is no
 * deeper than there are levels.
 */
static void blame_level(const struct hist_history *history, int level, u64 from, u64 to,
			struct hist_blame *blame)
{
	u64 covered;

	if (level < 0) {
		blame_turns(history, from, to, blame);
		return;
	}
	covered = max(summary_at(&history->levels[level], 0)->end, from);
	if (covered < to) {
		blame_level(history, level - 1, covered, to, blame);
		to = covered;
	}
	for (unsigned int age = 0; age < HIST_LEVEL_SUMMARIES && to > from; age++) {
		const struct hist_summary *summary = summary_at(&history->levels[level], age);
		u64 begin = max(summary->begin, from), outside;

		if (begin >= to)
			continue;
		outside = (begin - summary->begin) + (summary->end - to);
		if (outside && begin >= reach(history, level - 1))
			blame_level(history, level - 1, begin, to, blame);
		else
			blame_summary(summary, outside, blame);
		to = begin;
	}
}

/**
 * hist_history_blame - report who had the CPU in a stretch of time
 * @history: of the CPU
 * @from: where the stretch begins
 * @to: where it ends. A turn that has not ended is left out.
 * @blame: gets the tasks' times
 *
 * The times are exact if fewer than %HIST_HISTORY_TURNS turns have ended since
 * @from. Otherwise none is too long, and none is too short by more than a quarter
 * of the time since @from, plus the width of a summary of level 0. The history
 * reaches back at least 17 minutes.
 */
void hist_history_blame(const struct hist_history *history, u64 from, u64 to,
			struct hist_blame *blame)
{
	const struct hist_turn *last = turn_at(history, 0);

	to = min(to, last->end);
	if (from >= to)
		return;
	/* On a CPU that is not overloaded, most waits are for one task only. */
	if (from >= turn_at(history, 1)->end)
		hist_blame_task(blame, &last->holder, to - from);
	else
		blame_level(history, from >= reach(history, -1) ? -1 : HIST_HISTORY_LEVELS - 1,
			    from, to, blame);
}
