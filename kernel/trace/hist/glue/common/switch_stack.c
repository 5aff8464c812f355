// SPDX-License-Identifier: GPL-2.0
/*
 * A task that is off the CPU has stopped a little further into __schedule() than
 * the tracepoint sched_switch. From the caller of __schedule() on, its stack is
 * the one that the event had. This file replaces the frames before that, so that
 * both stacks fall in one row of a histogram.
 */
#include <linux/kallsyms.h>
#include <linux/sched/task_stack.h>
#include <linux/stacktrace.h>
#include <trace/events/sched.h>

#include "../../base/bounds.h"
#include "switch_stack.h"

static bool in_schedule(const struct hist_switch_site *site, unsigned long address)
{
	return address - site->start < site->size;
}

static void find_first_frame(void *data, bool preempt, struct task_struct *prev,
			     struct task_struct *next, unsigned int prev_state)
{
	struct hist_switch_site *site = data;
	unsigned long frames[4];
	unsigned int count;

	if (READ_ONCE(site->first_frame))
		return;
	count = stack_trace_save(frames, ARRAY_SIZE(frames), 0);
	while (count--) {
		if (in_schedule(site, frames[count]))
			WRITE_ONCE(site->first_frame, frames[count]);
	}
}

/*
 * An event's stack leaves out the probe and the probe's caller. That is
 * __schedule() itself if a static call leads straight to the only probe.
 */
static bool stacks_begin_in_schedule(void)
{
	struct tracepoint_func *probes;

	guard(preempt)();
	probes = rcu_dereference_sched(__tracepoint_sched_switch.funcs);
	return !IS_ENABLED(CONFIG_HAVE_STATIC_CALL) || (probes && probes[1].func);
}

/**
 * hist_switch_site_find - learn how stacks at sched_switch begin at present
 * @site: the result
 *
 * Context: sleeps.
 * Return: 0 or -ENOMEM.
 */
int hist_switch_site_find(struct hist_switch_site *site)
{
	static struct hist_switch_site known;
	static DEFINE_MUTEX(lock);
	bool needs_frame = stacks_begin_in_schedule();
	unsigned long offset;

	guard(mutex)(&lock);
	if (!known.start) {
		known.start = kallsyms_lookup_name("__schedule");
		kallsyms_lookup_size_offset(known.start, &known.size, &offset);
	}
	if (needs_frame && !known.first_frame) {
		int err = register_trace_sched_switch(find_first_frame, &known);

		if (err)
			return err;
		schedule_timeout_uninterruptible(2);
		unregister_trace_sched_switch(find_first_frame, &known);
	}
	*site = known;
	if (!needs_frame)
		site->first_frame = 0;
	return 0;
}

#ifdef CONFIG_ARCH_STACKWALK

struct walk {
	const struct hist_switch_site *site;
	unsigned long *stack;
	bool past_schedule;
};

/* A task that has never run has no frame in __schedule(), and keeps all that it has. */
static bool take_frame(void *data, unsigned long address)
{
	struct walk *walk = data;
	unsigned long *stack = walk->stack;

	if (!walk->past_schedule && in_schedule(walk->site, address)) {
		walk->past_schedule = true;
		stack[0] = 0;
		address = walk->site->first_frame;
	}
	if (address)
		stack[++stack[0]] = address;
	return stack[0] < HIST_MAX_STACK_DEPTH;
}

#endif

/**
 * hist_switch_stack - record the stack of a task that is off the CPU
 * @site: from hist_switch_site_find()
 * @task: is held still, and is not dead
 * @stack: gets the number of frames, and at most %HIST_MAX_STACK_DEPTH frames
 */
void hist_switch_stack(const struct hist_switch_site *site, struct task_struct *task,
		       unsigned long *stack)
{
#ifdef CONFIG_ARCH_STACKWALK
	struct walk walk = { site, stack };

	/* stack_trace_save_tsk() would leave out all of the scheduler's functions. */
	stack[0] = 0;
	arch_stack_walk(take_frame, &walk, task, NULL);
#else
	stack[0] = stack_trace_save_tsk(task, stack + 1, HIST_MAX_STACK_DEPTH, 0);
#endif
}
