// SPDX-License-Identifier: GPL-2.0
/*
 * The file hist_census. A task that sleeps through a whole measurement has no
 * event in it. Writing a number to this file fires task_census for each task that
 * is off the CPU, so that triggers can start or end its wait there and then.
 *
 * The event concerns only the instance whose file was written. So its tracepoint
 * is never called, and the instance's probe is called directly.
 */
#include <linux/pid_namespace.h>
#include <linux/sched/signal.h>

#include "glue.h"
#include "switch_stack.h"
#include "waits.h"

#define CREATE_TRACE_POINTS
#include <trace/events/hist_census.h>

struct census {
	struct trace_event_file *file;
	u64 round;
	struct hist_switch_site site;
};

/* What sched_switch has in prev_state */
static long reported_state(struct task_struct *task, unsigned int state)
{
	unsigned int index = __task_state_index(state, task->exit_state);

	/* It was preempted on its way to sleep. */
	if (index && task_is_runnable(task))
		return TASK_REPORT_MAX;
	return index ? BIT(index - 1) : TASK_RUNNING;
}

/*
 * The instance's pid filter goes by a flag of the CPU, which stands for the current task. As
 * for a wakeup, it stands for the other task during this event.
 */
static void fire(struct census *census, struct task_struct *task, long state,
		 const unsigned long *stack)
{
	struct trace_array *instance = census->file->tr;
	struct trace_array_cpu *cpu = this_cpu_ptr(instance->array_buffer.data);
	bool ignores_writer = cpu->ignore_pid;

	cpu->ignore_pid = trace_ignore_this_task(rcu_dereference_sched(instance->filtered_pids),
						 rcu_dereference_sched(instance->filtered_no_pids),
						 task);
	trace_event_raw_event_task_census(census->file, census->round, task, state, stack);
	cpu->ignore_pid = ignores_writer;
}

/* The task can neither get a CPU nor leave one while this runs, and interrupts are off. */
static int report_task(struct task_struct *task, void *data)
{
	unsigned int state = READ_ONCE(task->__state);
	unsigned long stack[1 + HIST_MAX_STACK_DEPTH];
	struct census *census = data;

	if (task_curr(task) || (state & (TASK_NEW | TASK_DEAD)))
		return 0;
	hist_switch_stack(&census->site, task, stack);
	fire(census, task, reported_state(task, state), stack);
	return 0;
}

/* Reports the task with the least pid from *@nr on, and steps past it. False at the end. */
static bool report_next(struct census *census, int *nr)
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
		task_call_func(task, report_task, census);
	return true;
}

static ssize_t census_write(struct file *filp, const char __user *text, size_t size, loff_t *pos)
{
	struct census census;
	int err, nr = 1;

	err = kstrtou64_from_user(text, size, 0, &census.round);
	if (err)
		return err;
	/* The event is static, so its file lasts as long as the instance, which is held. */
	scoped_guard(mutex, &event_mutex)
		census.file = __find_event_file(filp->private_data, "synthtrace", "task_census");
	if (!census.file)
		return -ENODEV;
	if (!(READ_ONCE(census.file->flags) & EVENT_FILE_FL_ENABLED))
		return size;
	err = hist_switch_site_find(&census.site);
	if (err)
		return err;

	while (report_next(&census, &nr)) {
		if (fatal_signal_pending(current))
			return -EINTR;
		cond_resched();
	}
	return size;
}

const struct file_operations hist_census_fops = {
	.open = tracing_open_generic_tr,
	.write = census_write,
	.release = tracing_release_generic_tr,
};

/* TRACE_EVENT() has no way to say that an array is a stack. */
static int __init mark_stack_field(void)
{
	struct ftrace_event_field *field;

	guard(mutex)(&event_mutex);
	field = trace_find_event_field(&event_task_census, "stack");
	if (field)
		field->filter_type = FILTER_STACKTRACE;
	return 0;
}
early_initcall(mark_stack_field);
