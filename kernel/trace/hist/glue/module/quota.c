// SPDX-License-Identifier: GPL-2.0
/*
 * Hears of CPU quotas through kprobes, which cost nothing until a group is throttled.
 *
 * To throttle or release a group on one CPU, the scheduler walks through the group's subtree with
 * walk_tg_tree_from(), and calls tg_throttle_down() or tg_unthrottle_up() for each member. The
 * first function is in another file than its callers, and the other two are called through
 * pointers, so none is inlined. The walk's root is the group whose own quota it is.
 */
#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>
#include <trace/events/sched.h>

#include "../common/clock.h"
#include "../common/follow.h"
#include "../common/recorder.h"
#include "compat/scheduler.h"
#include "kprobes.h"

/* How far into a run queue its queue for the root group may lie. Two CPUs are further apart. */
#define MAX_QUEUE_OFFSET SZ_16K

/**
 * struct cpu_quotas - the groups that are throttled on one CPU
 * @lock: covers the rest; a bare one, like those of the recorder
 * @count: how many of @open are in use
 * @horizon: a throttling that is not in @open began at this time or before
 * @open: in the order in which they began
 * @open.group: from hist_group_number()
 * @open.since: by hist_global_clock()
 */
struct cpu_quotas {
	arch_spinlock_t lock;
	unsigned int count;
	u64 horizon;
	struct {
		u64 group, since;
	} open[HIST_THROTTLE_GROUPS];
};

static struct cpu_quotas __percpu *quotas;
static DEFINE_PER_CPU(void *, walk_root);
/* A bit for each pid: whether the task was throttled when it last left a CPU */
static unsigned long *stopped;
static bool has_kprobes, confused;

/* The run queues are per-CPU data, and init_task points into one of them. */
static bool is_queue_of(unsigned long queue, unsigned int cpu)
{
	unsigned long inner = (unsigned long)init_task.se.cfs_rq;

#ifdef CONFIG_SMP
	inner += per_cpu_offset(cpu) - per_cpu_offset(task_cpu(&init_task));
#endif
	return inner - queue < MAX_QUEUE_OFFSET;
}

/* Returns the CPU that a call of the walk is about, or -1 if it is not for the walk's root. */
static int cpu_of_call(struct pt_regs *regs, struct cgroup_subsys_state **group)
{
	unsigned long queue = regs_get_kernel_argument(regs, 1);
	unsigned int cpu;

	*group = (struct cgroup_subsys_state *)regs_get_kernel_argument(regs, 0);
	if (*group != raw_cpu_read(walk_root))
		return -1;
	for_each_cpu_wrap(cpu, cpu_possible_mask, raw_smp_processor_id()) {
		if (is_queue_of(queue, cpu))
			return cpu;
	}
	WRITE_ONCE(confused, true);
	return -1;
}

static unsigned int index_of(const struct cpu_quotas *own, const struct cgroup_subsys_state *group)
{
	unsigned int i = 0;

	while (i < own->count && own->open[i].group != hist_group_number(group))
		i++;
	return i;
}

/* Returns when the throttling began. */
static u64 take_out(struct cpu_quotas *own, unsigned int index)
{
	u64 since = own->open[index].since;

	own->count--;
	memmove(own->open + index, own->open + index + 1,
		(own->count - index) * sizeof(*own->open));
	return since;
}

/* The walks of a throttling run with interrupts off, so no other walk comes in between. */
static int note_walk(struct kprobe *probe, struct pt_regs *regs)
{
	raw_cpu_write(walk_root, (void *)regs_get_kernel_argument(regs, 0));
	return 0;
}

static int note_throttle(struct kprobe *probe, struct pt_regs *regs)
{
	struct cgroup_subsys_state *group;
	int cpu = cpu_of_call(regs, &group);
	struct cpu_quotas *own;

	if (cpu < 0)
		return 0;
	own = per_cpu_ptr(quotas, cpu);
	arch_spin_lock(&own->lock);
	if (own->count == ARRAY_SIZE(own->open))
		own->horizon = take_out(own, 0);
	own->open[own->count].group = hist_group_number(group);
	own->open[own->count++].since = hist_global_clock();
	arch_spin_unlock(&own->lock);
	return 0;
}

static int note_release(struct kprobe *probe, struct pt_regs *regs)
{
	struct cgroup_subsys_state *group;
	int cpu = cpu_of_call(regs, &group);
	struct cpu_quotas *own;
	unsigned int index;
	u64 since;

	if (cpu < 0)
		return 0;
	own = per_cpu_ptr(quotas, cpu);
	arch_spin_lock(&own->lock);
	index = index_of(own, group);
	since = index < own->count ? take_out(own, index) : own->horizon;
	arch_spin_unlock(&own->lock);
	hist_note_throttling(cpu, group, since);
	return 0;
}

static int note_regrouping(struct kprobe *probe, struct pt_regs *regs)
{
	struct task_struct *task = (struct task_struct *)regs_get_kernel_argument(regs, 0);

	guard(irqsave)();
	hist_note_group_change(task, hist_sched_group(task));
	return 0;
}

/* A release must be heard for every throttling that was, so its probe comes first. */
static const struct kprobe wanted[] = {
	{ .symbol_name = "walk_tg_tree_from", .pre_handler = note_walk },
	{ .symbol_name = "tg_unthrottle_up", .pre_handler = note_release },
	{ .symbol_name = "tg_throttle_down", .pre_handler = note_throttle },
	{ .symbol_name = "sched_move_task", .pre_handler = note_regrouping },
};

static struct hist_kprobes kprobes;

static void note_stop(void *unused, bool preempt, struct task_struct *prev,
		      struct task_struct *next, unsigned int prev_state)
{
	if (unlikely(hist_task_is_throttled(prev) != test_bit(prev->pid, stopped)))
		assign_bit(prev->pid, stopped, hist_task_is_throttled(prev));
}

static const struct hist_follower followers[] = {
	HIST_FOLLOWER(sched_switch, note_stop, HIST_BEFORE_TRIGGERS),
	{}
};

static int follow_stops(void)
{
	struct task_struct *process, *task;

	stopped = vzalloc(BITS_TO_BYTES(PID_MAX_LIMIT));
	if (!stopped || hist_follow(followers, NULL)) {
		vfree(stopped);
		return -ENOMEM;
	}
	guard(rcu)();
	for_each_process_thread(process, task) {
		if (hist_task_is_throttled(task))
			set_bit(task->pid, stopped);
	}
	return 0;
}

/* Without the kprobes a task that has no quota still gets its answers, so that is no failure. */
int hist_quotas_watch(void)
{
	unsigned int cpu;
	int err = 0;

	quotas = alloc_percpu(struct cpu_quotas);
	if (!quotas || (HIST_THROTTLES_TASKS && follow_stops())) {
		free_percpu(quotas);
		return -ENOMEM;
	}
	for_each_possible_cpu(cpu) {
		per_cpu_ptr(quotas, cpu)->lock = (arch_spinlock_t)__ARCH_SPIN_LOCK_UNLOCKED;
		per_cpu_ptr(quotas, cpu)->horizon = hist_time_now();
	}
	/* This shows that a group begins with its cgroup state. */
	confused = hist_sched_group(&init_task) !=
		   rcu_access_pointer(init_task.cgroups)->subsys[cpu_cgrp_id];
	if (!confused)
		err = hist_kprobes_add(&kprobes, wanted, ARRAY_SIZE(wanted));
	has_kprobes = !confused && !err;
	if (err != -ENOMEM)
		return 0;
	hist_quotas_unwatch();
	return err;
}

void hist_quotas_unwatch(void)
{
	if (has_kprobes)
		hist_kprobes_remove(&kprobes);
	if (HIST_THROTTLES_TASKS) {
		hist_unfollow(followers, NULL);
		vfree(stopped);
	}
	free_percpu(quotas);
}

bool hist_quotas_are_heard(void)
{
	return has_kprobes && !READ_ONCE(confused) && !hist_kprobes_missed(&kprobes);
}

u64 hist_throttled_since(unsigned int cpu, struct cgroup_subsys_state *group)
{
	struct cpu_quotas *own = per_cpu_ptr(quotas, cpu);
	unsigned int index;
	u64 since;

	if (!READ_ONCE(own->count))
		return 0;
	arch_spin_lock(&own->lock);
	index = index_of(own, group);
	since = index < own->count ? own->open[index].since : 0;
	arch_spin_unlock(&own->lock);
	return since;
}

enum hist_hold hist_quota_hold(const struct task_struct *task)
{
	if (!HIST_THROTTLES_TASKS)
		return HIST_HELD_BY_ALL;
	return hist_task_is_throttled(task) ? HIST_HELD_AT_FIRST : HIST_NOT_HELD;
}

enum hist_hold hist_quota_first_hold(const struct task_struct *task)
{
	if (!HIST_THROTTLES_TASKS)
		return HIST_HELD_BY_ALL;
	return test_bit(task->pid, stopped) ? HIST_HELD_AT_FIRST : HIST_NOT_HELD;
}
