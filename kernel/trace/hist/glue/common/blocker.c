// SPDX-License-Identifier: GPL-2.0
/*
 * The functions that say whether a task has a CPU, and what kept it from one: on_cpu(), and
 * blocker_comm() with its kin. The latter go back through the stays of the task's wait, and
 * add up who had the CPU in each.
 */
#include "../../waits/stays.h"
#include "functions.h"
#include "recorder.h"
#include "task_info.h"

static const struct hist_blocker unknown = { .holder.pid = -1 };

/* Lists those of the task's groups that have ever been throttled on the stay's CPU. */
static unsigned int list_groups(const struct hist_stay *stay, struct task_struct *task, u64 *groups)
{
	struct cgroup_subsys_state *group = hist_quota_group(task, hist_sched_group(task));
	unsigned int count = 0;

	for (; group && count < HIST_BLAME_QUOTAS; group = hist_quota_above(task, group)) {
		groups[count] = hist_group_number(group);
		count += !!hist_throttles_find(stay->throttles, groups[count]);
	}
	return count;
}

/* @regrouped is the first change of group after the stay, or NULL if there was none. */
static __always_inline void blame_stay(struct hist_stay stay, struct hist_cpu_record *where,
				       struct task_struct *task, const struct hist_move *regrouped,
				       enum hist_hold hold)
{
	u64 groups[HIST_BLAME_QUOTAS];
	unsigned int count = 0;

	stay.history = &where->history;
	stay.throttles = &where->throttles;
	arch_spin_lock(&where->lock);
	if (hist_stay_saw_throttling(&stay)) {
		if (regrouped)
			groups[count++] = regrouped->throttled_group;
		else
			count = list_groups(&stay, task, groups);
	}
	hist_stay_blame(&stay, groups, count, hold);
	arch_spin_unlock(&where->lock);
}

/*
 * Works out the shares of a wait up to @now, on this CPU's @record. The wait's last stay is on the
 * CPU of @where. Returns how much of its beginning they leave out, since the task's moves back
 * then are forgotten; or U64_MAX if there are no shares at all.
 */
static noinline u64 search(struct hist_recorder *recorder, struct hist_cpu_record *record,
			   struct hist_cpu_record *where, struct task_struct *task, u64 now,
			   u64 wait)
{
	struct hist_move_set *set = hist_moves_of(recorder, task);
	struct hist_stay stay = { .to = now, .blame = &record->blame };
	/* Even a wait that was too short for its clock has a blocker. */
	u64 begin = now - clamp(wait, 1, now);
	struct hist_stays stays = {
		.moves = record->moves, .from = begin, .hold = hist_quota_first_hold(task),
	};

	if (hist_quota_group(task, hist_sched_group(task)) && !hist_quotas_are_heard())
		return U64_MAX;
	arch_spin_lock(&set->lock);
	stays.nr_moves = hist_moves_find(&set->moves, task->pid, &stays.from, record->moves);
	arch_spin_unlock(&set->lock);

	hist_blame_begin(&record->blame, task->pid);
	do {
		enum hist_hold hold = hist_stays_enter(&stays, &stay);

		if (stays.ended_by)
			where = recorder->cpus[stays.ended_by->cpu];
		blame_stay(stay, where, task, stays.regrouped, hold);
	} while (hist_stays_go_back(&stays, &stay));
	return stays.from - begin;
}

/**
 * hist_shares_get - divide a wait for a CPU that ends in this very switch
 * @recorder: the recorder
 * @task: gets the CPU
 * @wait: for how long it has waited
 *
 * The caller then calls hist_shares_put(), even after a failure. Until then, interrupts stay off
 * and the functions of this file give no answer on this CPU.
 *
 * Return: the shares, or NULL if they are not known.
 */
const struct hist_blame *hist_shares_get(struct hist_recorder *recorder, struct task_struct *task,
					 u64 wait)
{
	struct hist_cpu_record *record = recorder->cpus[smp_processor_id()];

	record->searching = true;
	barrier();
	if (!wait || search(recorder, record, record, task, record->now, wait) == U64_MAX)
		return NULL;
	return &record->blame;
}

/* Does the same for a wait that goes on, and has lasted for @wait at the time @now. */
const struct hist_blame *hist_shares_get_so_far(struct hist_recorder *recorder,
						struct task_struct *task, u64 now, u64 wait)
{
	struct hist_cpu_record *record = recorder->cpus[smp_processor_id()], *where;

	record->searching = true;
	barrier();
	if (!wait)
		return NULL;
	where = hist_record_so_far(recorder, task);
	return search(recorder, record, where, task, now, wait) == U64_MAX ? NULL : &record->blame;
}

void hist_shares_put(struct hist_recorder *recorder)
{
	barrier();
	recorder->cpus[smp_processor_id()]->searching = false;
}

/* @args are a pid and the length of its wait, which must be ending in this very switch. */
static const struct hist_blocker *find_blocker(struct hist_recorder *recorder, const u64 *args)
{
	struct hist_cpu_record *record = recorder->cpus[smp_processor_id()];
	struct task_struct *task = READ_ONCE(record->running);
	u64 untold;

	/* Once the switch is complete, the task is the current one. */
	if (!task || task == current || task->pid != args[0] || in_nmi() || record->searching)
		return &unknown;
	if (record->searched && record->wait == args[1])
		return &record->blocker;

	record->searching = true;
	barrier();
	untold = search(recorder, record, record, task, record->now, args[1]);
	hist_blame_end(&record->blame, &record->blocker);
	/* Any task may have had all of that time. */
	if (untold > record->blocker.time)
		record->blocker = unknown;
	record->searched = true;
	record->wait = args[1];
	barrier();
	record->searching = false;
	return &record->blocker;
}

static void call_blocker_comm(void *recorder, const u64 *args, u64 *result)
{
	hist_task_copy_comm((char *)result, find_blocker(recorder, args)->holder.comm);
}

static void call_blocker_pid(void *recorder, const u64 *args, u64 *result)
{
	*result = find_blocker(recorder, args)->holder.pid;
}

static void call_blocker_prio(void *recorder, const u64 *args, u64 *result)
{
	*result = find_blocker(recorder, args)->holder.prio;
}

static void call_blocker_time(void *recorder, const u64 *args, u64 *result)
{
	*result = find_blocker(recorder, args)->time;
}

static void call_throttled_by(void *recorder, const u64 *args, u64 *result)
{
	*result = find_blocker(recorder, args)->cgroup;
}

static void call_on_cpu(void *unused, const u64 *args, u64 *result)
{
	struct task_struct *task = hist_task_find_live(args[0]);

	*result = task && hist_task_on_cpu(task);
}

#define BLOCKER_FUNCTION(name, type) \
	{ #name, 2, type, hist_recorder_get, hist_recorder_put, call_##name }

const struct hist_function hist_wait_functions[] = {
	{ "on_cpu", 1, HIST_TYPE_S64, .call = call_on_cpu },
	BLOCKER_FUNCTION(blocker_comm, HIST_TYPE_COMM),
	BLOCKER_FUNCTION(blocker_pid, HIST_TYPE_S64),
	BLOCKER_FUNCTION(blocker_prio, HIST_TYPE_S64),
	BLOCKER_FUNCTION(blocker_time, HIST_TYPE_S64),
	BLOCKER_FUNCTION(throttled_by, HIST_TYPE_U64),
	{}
};
