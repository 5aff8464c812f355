// SPDX-License-Identifier: GPL-2.0
/*
 * A task that is off the CPU has stopped a little further into __schedule() than
 * the tracepoint sched_switch. From the caller of __schedule() on, its stack is
 * the one that the event had. This file replaces the frames before that, so that
 * both stacks fall in one row of a histogram.
 */
#include <linux/kallsyms.h>
#include <linux/mm.h>
#include <linux/stacktrace.h>
#include <trace/events/sched.h>

#include "follow.h"
#include "switch_stack.h"

/* The first frames of a stack in a probe of sched_switch. One of them is in __schedule(). */
struct sample {
	unsigned int count;
	unsigned long frames[4];
	unsigned long caller;
	atomic_t taken;
};

static bool in_schedule(const struct hist_switch_site *site, unsigned long address)
{
	return address - site->start < site->size;
}

static void take_sample(void *data, bool preempt, struct task_struct *prev,
			struct task_struct *next, unsigned int prev_state)
{
	struct sample *sample = data;

	if (atomic_read(&sample->taken) || atomic_xchg(&sample->taken, 1))
		return;
	sample->caller = _RET_IP_;
	sample->count = stack_trace_save(sample->frames, ARRAY_SIZE(sample->frames), 0);
}

static const struct hist_follower sampler[] = {
	HIST_FOLLOWER(sched_switch, take_sample, TRACEPOINT_DEFAULT_PRIO),
	{}
};

static int measure(struct hist_switch_site *site)
{
	char name[KSYM_SYMBOL_LEN];
	struct sample sample = {};
	int err = hist_follow(sampler, &sample);

	if (err)
		return err;
	schedule_timeout_uninterruptible(2);
	hist_unfollow(sampler, &sample);
	for (unsigned int i = 0; i < sample.count; i++) {
		unsigned long frame = sample.frames[i], offset, size;

		sprint_symbol(name, frame);
		if (sscanf(name, "__schedule+%lx/%lx", &offset, &size) == 2)
			*site = (struct hist_switch_site){ frame - offset, size, frame };
	}
	site->calls_probe = in_schedule(site, sample.caller);
	return 0;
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
	static bool measured;

	guard(mutex)(&lock);
	if (!measured) {
		int err = measure(&known);

		if (err)
			return err;
		measured = true;
	}
	*site = known;
	if (!hist_stacks_begin_in_schedule(site))
		site->first_frame = 0;
	return 0;
}

struct walk {
	const struct hist_switch_site *site;
	unsigned long *stack;
	unsigned int depth;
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
	return stack[0] < walk->depth;
}

/**
 * hist_switch_stack - record the stack of a task that is off the CPU
 * @site: from hist_switch_site_find()
 * @task: is held still, and is not dead
 * @stack: gets the number of frames, and the frames
 * @depth: the most frames that it is to get, which is at least %HIST_MAX_STACK_DEPTH
 */
void hist_switch_stack(const struct hist_switch_site *site, struct task_struct *task,
		       unsigned long *stack, unsigned int depth)
{
	struct walk walk = { site, stack, depth };

	stack[0] = 0;
	hist_walk_stack(take_frame, &walk, task);
}
