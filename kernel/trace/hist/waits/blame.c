// SPDX-License-Identifier: GPL-2.0
/* Adds up what each task and each CPU quota took of one wait for a CPU. */
#include <linux/hash.h>
#include <linux/kernel.h>
#include <linux/minmax.h>

#include "blame.h"

#define MAX_PROBES 16

/**
 * hist_blame_begin - forget the last wait
 * @blame: the shares
 * @waiter: the pid of the task whose wait comes next
 */
void hist_blame_begin(struct hist_blame *blame, s32 waiter)
{
	hist_blame_part(blame, U64_MAX, false);
	blame->first_part = blame->part;
	blame->waiter = waiter;
	blame->longest = NULL;
	blame->latest = NULL;
	blame->nr_quotas = 0;
}

/**
 * hist_blame_part - go on to another part of the wait
 * @blame: the shares
 * @limit: the most that one task can have taken of it
 * @spare_idle: whether the idle task took none of it
 */
void hist_blame_part(struct hist_blame *blame, u64 limit, bool spare_idle)
{
	blame->part++;
	blame->limit = limit;
	blame->spare_idle = spare_idle;
}

static void begin_share(struct hist_task_share *share, const struct hist_holder *holder)
{
	share->holder = *holder;
	share->time = 0;
	share->part = 0;
}

/*
 * Where the table is crowded, the smallest share nearby gives way to a greater
 * one. Returns NULL if @time is the smallest itself.
 */
static struct hist_task_share *find_share(struct hist_blame *blame,
					  const struct hist_holder *holder, u64 time)
{
	unsigned int slot = hash_32(holder->pid, HIST_BLAME_TASK_BITS);
	struct hist_task_share *room = NULL;

	for (unsigned int i = 0; i < MAX_PROBES; i++) {
		struct hist_task_share *share = &blame->tasks[slot++ % ARRAY_SIZE(blame->tasks)];

		if (share->part < blame->first_part) {
			begin_share(share, holder);
			share->earlier = blame->latest;
			blame->latest = share;
			return share;
		}
		if (share->holder.pid == holder->pid)
			return share;
		if (share->time < (room ? room->time : time))
			room = share;
	}
	if (room)
		begin_share(room, holder);
	return room;
}

/**
 * hist_blame_task - add to the share of a task
 * @blame: the shares
 * @holder: the task. Report the latest time first, since the first name is kept.
 * @time: for how long it had the CPU
 */
void hist_blame_task(struct hist_blame *blame, const struct hist_holder *holder, u64 time)
{
	struct hist_task_share *share;

	if (holder->pid == blame->waiter || (!holder->pid && blame->spare_idle))
		return;
	share = find_share(blame, holder, time);
	if (!share)
		return;
	if (share->part != blame->part) {
		share->part = blame->part;
		share->time_in_part = 0;
	}
	time = min(time, blame->limit - share->time_in_part);
	share->time_in_part += time;
	share->time += time;
	if (!blame->longest || share->time > blame->longest->time)
		blame->longest = share;
}

/**
 * hist_blame_quota - add to the share of a quota
 * @blame: the shares
 * @group: as in &struct hist_quota_share
 * @cgroup: likewise
 * @time: for how long the group was throttled
 */
void hist_blame_quota(struct hist_blame *blame, u64 group, u64 cgroup, u64 time)
{
	for (unsigned int i = 0; i < blame->nr_quotas; i++) {
		if (blame->quotas[i].group == group) {
			blame->quotas[i].time += time;
			return;
		}
	}
	if (blame->nr_quotas < HIST_BLAME_QUOTAS)
		blame->quotas[blame->nr_quotas++] =
			(struct hist_quota_share){ group, cgroup, time };
}

/**
 * hist_blame_end - find the greatest share
 * @blame: the shares
 * @blocker: the result
 */
void hist_blame_end(const struct hist_blame *blame, struct hist_blocker *blocker)
{
	if (blame->longest)
		*blocker = (struct hist_blocker){ blame->longest->holder, blame->longest->time };
	else
		*blocker = (struct hist_blocker){ .holder.pid = -1 };

	for (unsigned int i = 0; i < blame->nr_quotas; i++) {
		const struct hist_quota_share *quota = &blame->quotas[i];

		if (quota->time > blocker->time)
			*blocker = (struct hist_blocker){ { "throttled" }, quota->time,
							  quota->cgroup };
	}
}
