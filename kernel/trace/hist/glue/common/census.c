// SPDX-License-Identifier: GPL-2.0
/* Goes through all tasks for a census. */
#include <linux/pid_namespace.h>
#include <linux/sched/signal.h>

#include "../../core/env.h"
#include "census.h"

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
void hist_census_report(const struct hist_census *census, struct task_struct *task)
{
	unsigned int state = READ_ONCE(task->__state);
	unsigned long stack[1 + HIST_MAX_STACK_DEPTH];

	/* A dead task may have given up its stack. */
	if (state & (TASK_NEW | TASK_DEAD))
		return;
	hist_switch_stack(&census->switch_site, task, stack);
	hist_census_fire(census, task, reported_state(task, state), stack);
}

/* Visits the task with the least pid from *@nr on, and steps past it. False at the end. */
static bool visit_next(void (*visit)(void *data, struct task_struct *task), void *data, int *nr)
{
	struct task_struct *task;
	struct pid *pid;

	guard(rcu)();
	pid = find_ge_pid(*nr, &init_pid_ns);
	if (!pid)
		return false;
	*nr = pid_nr(pid) + 1;
	task = pid_task(pid, PIDTYPE_PID);
	if (task)
		visit(data, task);
	return true;
}

/**
 * hist_visit_tasks - go through all tasks without holding up the CPU
 * @visit: gets each task, under the RCU read lock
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

static void hold_task(void *census, struct task_struct *task)
{
	hist_census_hold(census, task);
}

/**
 * hist_census_take - report each task that is off the CPU
 * @census: has its site and its round
 *
 * Return: 0, -ENOMEM, or -EINTR if the writer is being killed.
 */
int hist_census_take(struct hist_census *census)
{
	return hist_switch_site_find(&census->switch_site) ?: hist_visit_tasks(hold_task, census);
}
