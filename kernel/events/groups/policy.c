// SPDX-License-Identifier: GPL-2.0
/*
 * Decides whose turn it is, and when the groups that run are chosen afresh.
 *
 * The flexible group that has waited longest goes first, and a group that has had
 * its time goes to the back, which is called ageing. So the head of the order
 * always runs unless it is a misfit, and that bounds every group's wait.
 *
 * See Documentation/perf-groups.rst.
 */
#include "policy.h"

/* A cgroup's first group keeps its choice, and so the place to go on retrying misfits. */
static void pass_on_next_misfit(struct perf_group *group)
{
	struct perf_group_node *next = perf_group_node_next(&group->node);

	if (next)
		container_of(next, struct perf_group, node)->choice.next_misfit =
			group->choice.next_misfit;
}

/*
 * By how much a turn of @ran nanoseconds was too long, or too short. The next one makes up
 * for that, since a task that beats with the timer has the same groups cut short each time.
 * The timer's own jitter is forgiven.
 */
static s64 surplus(s64 ran, s64 tick)
{
	s64 over = ran - tick;

	if (over > -tick / 32 && over < tick / 32)
		return 0;
	return over < tick ? over : tick;
}

/*
 * Sends to the back each running group that has run for @ns since it last went
 * there. A group's own running time is the only fair clock. Its task's clock also
 * runs on CPUs where the group cannot count, and the timer can keep missing a task
 * or a cgroup that runs in bursts.
 */
static void age(const struct perf_group_pmu *pmu, struct perf_group_queue *queue, s64 ns)
{
	struct perf_group *group;

	if (!queue->left_out)
		return;
	list_for_each_entry(group, &queue->flexible, link) {
		u64 time = perf_group_hw_time(group);
		s64 ran = time - group->aged_at;

		if (ran >= ns)
			queue->searches = PERF_GROUP_SEARCHES;
		else if (!group->due)
			continue;
		group->aged_at = group->due ? time : time - surplus(ran, pmu->tick);
		group->due = false;
		if (group->node.key.cgroup)
			pass_on_next_misfit(group);
		perf_group_set_seq(queue, group, queue->store->seq + 1);
	}
}

/* Only the time beside an over-committed CPU brings a task nearer to its turn. */
static void age_task(struct perf_group_pmu *pmu, u64 ns)
{
	struct perf_group_queue *task = pmu->task_queue;

	if (pmu->cpu_queue->waiting)
		task->spent += pmu->now - task->seen_at;
	task->seen_at = pmu->now;
	if (task->spent >= ns) {
		task->spent = 0;
		task->ticks++;
	}
	age(pmu, task, ns);
}

/*
 * If the CPU's groups all fit, they are never disturbed. If they take turns, the
 * task gets one too. @crowded says that they will once the task's pinned groups are on.
 */
static bool is_task_turn(const struct perf_group_pmu *pmu, bool crowded)
{
	struct perf_group_queue *task = pmu->task_queue;

	return (pmu->cpu_queue->waiting || crowded) && task &&
	       task->ticks % PERF_POLICY_TASK_TURN == PERF_POLICY_TASK_TURN - 1 &&
	       perf_group_merge(pmu, task, false);
}

/* Are tasks that compete for this PMU coming and going much faster than the timer fires? */
static bool is_restless(const struct perf_group_pmu *pmu)
{
	return pmu->unit->streak == PERF_POLICY_RESTLESS_VISITS &&
	       pmu->now - pmu->unit->left_at < PERF_POLICY_RESTLESS_NS;
}

/* The rank to start from when only the task's flexible groups have changed. */
static enum perf_group_rank task_flexible_rank(const struct perf_group_pmu *pmu)
{
	if (pmu->turn || pmu->unit->displaced)
		return PERF_RANK_FIRST_FLEXIBLE;
	return PERF_RANK_LAST_FLEXIBLE;
}

/**
 * perf_policy_reschedule - make room for a group that is new or newly enabled
 * @pmu: the PMU
 * @task: the group is the task's, not the CPU's
 * @pinned: the group is pinned
 */
void perf_policy_reschedule(struct perf_group_pmu *pmu, bool task, bool pinned)
{
	enum perf_group_rank from;

	pmu->turn = is_task_turn(pmu, false);
	if (pinned)
		from = task ? PERF_RANK_TASK_PINNED : PERF_RANK_CPU_PINNED;
	else
		from = task ? task_flexible_rank(pmu) : PERF_RANK_FIRST_FLEXIBLE;
	perf_group_choose(pmu, from, false);
}

/**
 * perf_policy_tick - give the counters to the groups that have waited longest
 * @pmu: the PMU
 *
 * A group that has had less than half a tick keeps its place.
 */
void perf_policy_tick(struct perf_group_pmu *pmu)
{
	bool cpu_too = pmu->cpu_queue->left_out;

	/* The task's next switch will rotate its groups, and reprograms them in any case. */
	if (!cpu_too && is_restless(pmu))
		return;
	age(pmu, pmu->cpu_queue, pmu->tick / 2);
	if (pmu->task_queue)
		age_task(pmu, pmu->tick / 2);
	pmu->turn = is_task_turn(pmu, false);
	perf_group_choose(pmu, cpu_too ? PERF_RANK_FIRST_FLEXIBLE : PERF_RANK_LAST_FLEXIBLE, false);
}

/**
 * perf_policy_switch_cgroup - exchange one cgroup's groups for another's
 * @pmu: the PMU, whose &perf_group_pmu.cgroup is the new one
 */
void perf_policy_switch_cgroup(struct perf_group_pmu *pmu)
{
	age(pmu, pmu->cpu_queue, pmu->tick);
	if (pmu->task_queue)
		age_task(pmu, pmu->tick);
	pmu->turn = is_task_turn(pmu, false);
	perf_group_choose(pmu, PERF_RANK_CPU_PINNED, true);
}

static unsigned int flexible_events(struct perf_group_queue *queue)
{
	struct perf_group *group;
	unsigned int events = 0;

	list_for_each_entry(group, &queue->flexible, link)
		events += group->size;
	return events;
}

/**
 * perf_policy_task_in - put on the groups of a task that is being switched in
 * @pmu: the PMU
 */
void perf_policy_task_in(struct perf_group_pmu *pmu)
{
	struct perf_group_queue *task = pmu->task_queue;
	bool pinned = perf_group_merge(pmu, task, true);
	enum perf_group_rank from;

	task->seen_at = pmu->now;
	pmu->turn = is_task_turn(pmu, pinned && task->cpu_choice.waiting);
	from = pinned ? PERF_RANK_TASK_PINNED : task_flexible_rank(pmu);
	if (from != PERF_RANK_LAST_FLEXIBLE) {
		if (!pmu->unit->displaced)
			pmu->unit->undisplaced = flexible_events(pmu->cpu_queue);
		age(pmu, pmu->cpu_queue, pmu->tick);
	}
	perf_group_choose(pmu, from, true);
}

/**
 * perf_policy_task_out - account for a task that is being switched out
 * @pmu: the PMU, from which the caller will then take the task's groups
 *
 * This adds no group, and needs only the lock of the task's context. The caller
 * may leave it out while perf_policy_need_tick() is false.
 */
void perf_policy_task_out(struct perf_group_pmu *pmu)
{
	struct perf_group_unit *unit = pmu->unit;

	if (pmu->now - unit->left_at >= PERF_POLICY_RESTLESS_NS)
		unit->streak = 0;
	else if (unit->streak < PERF_POLICY_RESTLESS_VISITS)
		unit->streak++;
	unit->left_at = pmu->now;
	age_task(pmu, pmu->tick);
}

/*
 * To move many events off and on for the few microseconds that a restless task is
 * away would cost more than it counts. They are left to the next tick.
 */
static bool is_worth_giving_back(struct perf_group_pmu *pmu)
{
	return !is_restless(pmu) ||
	       3 * flexible_events(pmu->cpu_queue) >= 2 * pmu->unit->undisplaced;
}

/**
 * perf_policy_task_left - give back the counters that a task took from the CPU
 * @pmu: the PMU, now without a task
 */
void perf_policy_task_left(struct perf_group_pmu *pmu)
{
	if (!pmu->unit->displaced || !is_worth_giving_back(pmu))
		return;
	age(pmu, pmu->cpu_queue, pmu->tick);
	pmu->turn = false;
	perf_group_choose(pmu, PERF_RANK_FIRST_FLEXIBLE, true);
}
