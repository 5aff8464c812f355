// SPDX-License-Identifier: GPL-2.0
/*
 * Feeds the engine's waits/ as the kernel's glue does. There a scheduler group stands for a
 * quota, and here the id of its cgroup.
 */
#include <hist/glue/user/user.h>
#include <hist/waits/stays.h>

#include "user/blocker.h"
#include "user/cpus.h"
#include "user/groups.h"
#include "user/quotas.h"
#include "util/util.h"

#define MOVE_SETS 4096

/**
 * struct search - the last question and its answer, which the functions of one trigger share
 * @ending: the record of the switch that is running, or NULL
 * @is_done: @blocker has been found for it
 * @wait: for what length of wait
 * @blocker: the answer
 * @blame: room to work it out
 */
static struct search {
	const void *ending;
	bool is_done;
	u64 wait;
	struct hist_blocker blocker;
	struct hist_blame blame;
} search;

void (*blockers_on_move)(struct task *task, u64 time);

static struct hist_history *histories;
static struct hist_moves *move_sets;

static void note_switch(const struct record *record, const struct hist_holder *prev)
{
	hist_history_add(&histories[record->cpu], prev, record->time);
	search.ending = record->data;
	search.is_done = false;
}

/*
 * Logs the turn and the throttlings that still last where @task waits, since its wait is judged
 * before they end. Returns the highest group that is throttled, or 0.
 */
static u64 note_so_far(const struct task *task, u64 time)
{
	const struct last_switch *last = &last_switches[task->cpu];

	if (last->next.comm[0])
		hist_history_add(&histories[task->cpu], &last->next, time);
	return quotas_note_open(task->cpu, task->cgroup, time);
}

static void note_move(struct task *task, u64 time, bool changes_group)
{
	struct hist_move move = {
		.time = time,
		.throttled_group = note_so_far(task, time),
		.pid = task->pid,
		.wait = task->switches,
		.cpu = task->cpu,
		.changes_group = changes_group,
		.hold = quotas_hold(task),
	};

	if (move.hold == HIST_HELD_AT_FIRST && !move.throttled_group)
		move.hold = HIST_NOT_HELD;
	if (blockers_on_move)
		blockers_on_move(task, time);
	hist_moves_add(&move_sets[(u32)task->pid % MOVE_SETS], &move);
}

static void note_group_change(struct task *task, u64 time)
{
	if (task_is_queued(task))
		note_move(task, time, true);
}

/* A task that is not queued is being woken, and has not yet waited anywhere. */
static void hear_migration(void *data, const struct record *record)
{
	struct task *task = task_find(watch_number(data, record, 0));
	u32 cpu = watch_number(data, record, 1);

	if (!task || !task_is_queued(task) || cpu == task->cpu || cpu >= hist_user_cpus)
		return;
	note_move(task, record->time, false);
	task->cpu = cpu;
}

/* @regrouped is as in &struct hist_stays. */
static void blame_stay(struct hist_stay stay, unsigned int cpu, const struct task *task,
		       const struct hist_move *regrouped, enum hist_hold hold)
{
	u64 group = regrouped ? regrouped->throttled_group : task->cgroup;
	u64 groups[HIST_BLAME_QUOTAS];
	unsigned int count = 0;

	stay.history = &histories[cpu];
	stay.throttles = quotas_of(cpu);
	stay.blame = &search.blame;
	while (group && count < countof(groups) && hist_stay_saw_throttling(&stay)) {
		groups[count] = group;
		count += !!hist_throttles_find(stay.throttles, group);
		group = regrouped ? 0 : group_parent(group);
	}
	hist_stay_blame(&stay, groups, count, hold);
}

static void blame_wait(const struct task *task, u64 to, u64 wait)
{
	u64 begin = to - min(wait ?: 1, to);
	struct hist_move moves[HIST_SET_MOVES];
	struct hist_stays stays = { moves, .from = begin, .hold = quotas_hold(task) };
	struct hist_stay stay = { .to = to };

	stays.nr_moves = hist_moves_find(&move_sets[(u32)task->pid % MOVE_SETS], task->pid,
					 &stays.from, moves);
	hist_blame_begin(&search.blame, task->pid);
	do {
		enum hist_hold hold = hist_stays_enter(&stays, &stay);

		blame_stay(stay, stays.ended_by ? stays.ended_by->cpu : task->cpu, task,
			   stays.regrouped, hold);
	} while (hist_stays_go_back(&stays, &stay));
	hist_blame_end(&search.blame, &search.blocker);
	/* Any task may have had all of the time for which the moves are forgotten. */
	if (stays.from - begin > search.blocker.time)
		search.blocker = (struct hist_blocker){ .holder.pid = -1 };
}

const struct hist_blocker *blocker_of(const struct record *record, s64 pid, u64 wait)
{
	static const struct hist_blocker unknown = { .holder.pid = -1 };
	const struct last_switch *last = &last_switches[record->cpu];

	if (record->data != search.ending || record->time != last->time || last->next.pid != pid)
		return &unknown;
	if (!search.is_done || search.wait != wait)
		blame_wait(task_get(pid), record->time, wait);
	search.is_done = true;
	search.wait = wait;
	return &search.blocker;
}

const struct hist_blame *blocker_shares(const struct task *task, u64 now, u64 wait)
{
	if (!wait)
		return NULL;
	if (task->state != STATE_ON_CPU)
		note_so_far(task, now);
	blame_wait(task, now, wait);
	search.is_done = false;
	return &search.blame;
}

const struct hist_blame *blocker_shares_on(const struct task *task, unsigned int cpu, u64 from,
					   u64 to, bool is_held)
{
	hist_blame_begin(&search.blame, task->pid);
	blame_stay((struct hist_stay){ .from = from, .to = to }, cpu, task, NULL,
		   is_held ? HIST_HELD_BY_ALL : HIST_NOT_HELD);
	search.is_done = false;
	return &search.blame;
}

int blockers_start(void)
{
	static struct watch migrations = {
		{
			"sched", "sched_migrate_task", .is_optional = true, .order = ORDER_WAITS,
			.hear = hear_migration,
		},
		{ { "pid", 4 }, { "dest_cpu", 4 } },
	};

	quotas_start();
	reader_lock(run_reader);
	histories = must_zalloc(hist_user_cpus, sizeof(*histories));
	move_sets = must_zalloc(MOVE_SETS, sizeof(*move_sets));
	for (unsigned int cpu = 0; cpu < hist_user_cpus; cpu++)
		hist_history_init(&histories[cpu], reader_time(run_reader));
	cpus_on_switch = note_switch;
	groups_on_move = note_group_change;
	reader_unlock(run_reader);
	return watch_start(&migrations);
}

void blockers_stop(void)
{
	groups_on_move = NULL;
	blockers_on_move = NULL;
	quotas_stop();
	free(histories);
	free(move_sets);
	histories = NULL;
	move_sets = NULL;
}
