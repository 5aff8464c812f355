// SPDX-License-Identifier: GPL-2.0
/*
 * The file hist_census in tracefs, and what a census needs from the kernel's own code.
 *
 * The event concerns only the instance whose file was written. So its tracepoint
 * is never called, and the instance's probe is called directly.
 */
#include <linux/mm.h>
#include <linux/stacktrace.h>
#include <trace/events/sched.h>

#include "../common/census.h"
#include "glue.h"

#define CREATE_TRACE_POINTS
#include <trace/events/hist_census.h>

/*
 * The instance's pid filter goes by a flag of the CPU, which stands for the current task. As
 * for a wakeup, it stands for the other task during this event.
 */
void hist_census_fire(const struct hist_census *census, struct task_struct *task, long state,
		      const unsigned long *stack)
{
	struct trace_event_file *file = hist_file_of(census->site);
	struct trace_array *instance = file->tr;
	struct trace_array_cpu *cpu = this_cpu_ptr(instance->array_buffer.data);
	bool ignores_writer = cpu->ignore_pid;

	cpu->ignore_pid = trace_ignore_this_task(rcu_dereference_sched(instance->filtered_pids),
						 rcu_dereference_sched(instance->filtered_no_pids),
						 task);
	trace_event_raw_event_task_census(file, census->round, task, state, stack,
					  census->stack_id, census->user_stack.id);
	cpu->ignore_pid = ignores_writer;
}

/* The task can neither get a CPU nor leave one while this runs, and interrupts are off. */
static int report_task(struct task_struct *task, void *census)
{
	if (!task_curr(task))
		hist_census_report(census, task);
	return 0;
}

void hist_census_hold(struct hist_census *census, struct task_struct *task)
{
	task_call_func(task, report_task, census);
}

/*
 * An event's stack leaves out the probe and the probe's caller. That is
 * __schedule() itself if a static call leads straight to the only probe, or
 * if without static calls the compiler has inlined the loop over the probes.
 */
bool hist_stacks_begin_in_schedule(const struct hist_switch_site *site)
{
	struct tracepoint_func *probes;

	if (!IS_ENABLED(CONFIG_HAVE_STATIC_CALL))
		return !site->calls_probe;

	guard(preempt)();
	probes = rcu_dereference_sched(__tracepoint_sched_switch.funcs);
	return probes && probes[1].func;
}

/* stack_trace_save_tsk() leaves out the scheduler's functions, so it is only the last resort. */
void hist_walk_stack(bool (*take)(void *data, unsigned long address), void *data,
		     struct task_struct *task)
{
#ifdef CONFIG_ARCH_STACKWALK
	arch_stack_walk(take, data, task, NULL);
#else
	unsigned long frames[HIST_MAX_STACK_DEPTH];
	unsigned int count = stack_trace_save_tsk(task, frames, ARRAY_SIZE(frames), 0);

	for (unsigned int i = 0; i < count; i++)
		take(data, frames[i]);
#endif
}

static ssize_t census_write(struct file *filp, const char __user *text, size_t size, loff_t *pos)
{
	struct trace_event_file *file;
	struct hist_census census;
	u64 round;
	int err;

	err = kstrtou64_from_user(text, size, 0, &round);
	if (err)
		return err;
	/* The event is static, so its file lasts as long as the instance, which is held. */
	scoped_guard(mutex, &event_mutex)
		file = __find_event_file(filp->private_data, "synthtrace", "task_census");
	if (!file)
		return -ENODEV;
	if (!(READ_ONCE(file->flags) & EVENT_FILE_FL_ENABLED))
		return size;
	scoped_guard(mutex, &event_mutex)
		err = hist_census_open(&census, hist_site_of(file), round);
	if (err)
		return err;
	err = hist_census_take(&census);
	scoped_guard(mutex, &event_mutex)
		hist_census_close(&census);
	return err ?: size;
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
