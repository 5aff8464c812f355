// SPDX-License-Identifier: GPL-2.0
/* Goes through all tasks for a census. */
#include <linux/pid_namespace.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#include <linux/slab.h>

#include "../../core/env.h"
#include "census.h"
#include "target.h"
#include "task_info.h"

/* A task that keeps running between the reading of its stack and its report loses that stack. */
#define MAX_TRIES 4

/* What sched_switch has in prev_state */
static long reported_state(struct task_struct *task, unsigned int state)
{
	unsigned int index = __task_state_index(state, task->exit_state);

	/* It was preempted on its way to sleep. */
	if (index && task_is_runnable(task))
		return TASK_REPORT_MAX;
	return index ? BIT(index - 1) : TASK_RUNNING;
}

/**
 * hist_census_report - fire the event for one task
 * @census: the census
 * @task: is off the CPU, and cannot get one meanwhile
 */
void hist_census_report(struct hist_census *census, struct task_struct *task)
{
	unsigned int state = READ_ONCE(task->__state);
	unsigned long *stack = census->frames;

	/* A dead task may have given up its stack. */
	if (state & (TASK_NEW | TASK_DEAD))
		return;
	if (!hist_sleeper_stack_holds(&census->user_stack, task)) {
		census->has_run = --census->tries;
		if (census->has_run)
			return;
		census->user_stack.id = HIST_LOST_STACK;
	}
	hist_switch_stack(&census->switch_site, task, stack,
			  census->taker.stacks ? HIST_DEEP_WORDS - 1 : HIST_MAX_STACK_DEPTH);
	if (census->taker.stacks)
		census->stack_id = hist_kernel_stack_id(&census->taker, stack);
	hist_census_fire(census, task, reported_state(task, state), hist_shallow(stack));
}

/* Visits the task with the least pid from *@nr on, and steps past it. False at the end. */
static bool visit_next(void (*visit)(void *data, struct task_struct *task), void *data, int *nr)
{
	struct task_struct *task = NULL;

	scoped_guard(rcu) {
		struct pid *pid = find_ge_pid(*nr, &init_pid_ns);

		if (!pid)
			return false;
		*nr = pid_nr(pid) + 1;
		task = get_pid_task(pid, PIDTYPE_PID);
	}
	if (task) {
		visit(data, task);
		put_task_struct(task);
	}
	return true;
}

/**
 * hist_visit_tasks - go through all tasks without holding up the CPU
 * @visit: gets each task, and may sleep. The task may be released meanwhile.
 * @data: is passed to @visit
 *
 * Return: 0, or -EINTR if the caller is being killed.
 */
int hist_visit_tasks(void (*visit)(void *data, struct task_struct *task), void *data)
{
	int nr = 1;

	while (visit_next(visit, data, &nr)) {
		if (fatal_signal_pending(current))
			return -EINTR;
		cond_resched();
	}
	return 0;
}

static bool wants_user_stack(const struct hist_census *census, const struct task_struct *task)
{
	guard(preempt)();
	return census->target ? hist_in_target(census->target, task->pid) : census->reads_users;
}

static void hold_task(void *data, struct task_struct *task)
{
	struct hist_census *census = data;

	census->tries = MAX_TRIES;
	do {
		census->has_run = false;
		census->user_stack.id = HIST_NO_STACK;
		if (wants_user_stack(census, task))
			census->user_stack = hist_take_sleeper_stack(&census->taker, task);

		guard(rcu)();
		if (pid_alive(task))
			hist_census_hold(census, task);
	} while (census->has_run);
}

static int hold_target(struct hist_census *census, struct hist_instance *instance)
{
	struct hist_target *target;
	int err = hist_task_exits_get();

	if (err)
		return err;
	target = hist_target_get(instance);
	if (IS_ERR(target)) {
		hist_task_exits_put();
		return PTR_ERR(target);
	}
	census->target = target;
	return 0;
}

int hist_census_open(struct hist_census *census, struct hist_site *site, u64 round)
{
	struct hist_instance *instance = hist_site_instance(site);
	const struct hist_stacks *stacks = hist_stacks_find(instance);
	int err = 0;

	*census = (struct hist_census){ site, round, .reads_users = stacks && stacks->user_walks };
	census->frames = kmalloc_array(HIST_DEEP_WORDS, sizeof(long), GFP_KERNEL);
	if (!census->frames)
		return -ENOMEM;
	if (stacks)
		err = hist_taker_open(&census->taker, instance);
	if (!err && census->reads_users && !hist_target_is_empty(instance))
		err = hold_target(census, instance);
	if (err)
		hist_census_close(census);
	return err;
}

void hist_census_close(struct hist_census *census)
{
	if (census->target) {
		hist_target_put(census->target);
		hist_task_exits_put();
	}
	hist_taker_close(&census->taker);
	kfree(census->frames);
}

/**
 * hist_census_take - report each task that is off the CPU
 * @census: is open
 *
 * Return: 0, -ENOMEM, or -EINTR if the writer is being killed.
 */
int hist_census_take(struct hist_census *census)
{
	return hist_switch_site_find(&census->switch_site) ?: hist_visit_tasks(hold_task, census);
}
