// SPDX-License-Identifier: GPL-2.0
/* What the running task and CPU add to an event, and the clocks. */
#include <linux/cgroup.h>
#include <linux/sched/clock.h>
#include <linux/stacktrace.h>
#include <linux/trace_clock.h>

#include "glue.h"
#include "scratch.h"

/* The frames that the tracer puts on the stack: as a rule, and at most */
#define USUAL_OWN_FRAMES	5
#define MAX_OWN_FRAMES		(8 * (HIST_MAX_LINKS + 2))

static_assert(HIST_COMM_SIZE == TASK_COMM_LEN);

static DEFINE_PER_CPU(u32, stamps);
/* A bit for each context that is in the unwinder */
static DEFINE_PER_CPU(u32, unwinding);

/**
 * hist_next_stamp - tell an event from all others near it in time
 *
 * Return: a number that is not 0.
 */
u32 hist_next_stamp(void)
{
	u32 stamp;

	do {
		stamp = this_cpu_add_return(stamps, nr_cpu_ids) + raw_smp_processor_id();
	} while (unlikely(!stamp));
	return stamp;
}

/* Each frame is costly. Gives false, and no stack, if more than @own were the tracer's. */
static __always_inline bool unwind(const struct hist_event *event, unsigned long *stack,
				   unsigned int own)
{
	unsigned int room = own + event->skip + HIST_MAX_FRAMES, count, first = 0;
	unsigned long *frames = hist_scratch_top();
	bool whole;

	/* Without room to find the event on it, the stack starts in the tracer. */
	if (!hist_scratch_take(frames, ALIGN(room * sizeof(*frames), sizeof(u64)))) {
		stack[0] = stack_trace_save(stack + 1, HIST_MAX_FRAMES, 0);
		return true;
	}
	count = stack_trace_save(frames, room, 0);
	while (first < count && frames[first] != event->anchor)
		first++;
	whole = first <= own || count < room || own == MAX_OWN_FRAMES;
	if (whole) {
		first = first < count ? min(first + event->skip, count) : 0;
		stack[0] = min(count - first, HIST_MAX_FRAMES);
		memcpy(stack + 1, frames + first, stack[0] * sizeof(*frames));
	}
	hist_scratch_return(frames);
	return whole;
}

/**
 * hist_unwind - record the stack that led to an event
 * @event: the event
 * @stack: zeroes; gets the number of frames, and the frames
 *
 * The unwinder can cause events, such as lock_acquire. Their stacks stay empty.
 */
void hist_unwind(const struct hist_event *event, unsigned long *stack)
{
	u32 context = BIT(interrupt_context_level());

	if (raw_cpu_read(unwinding) & context)
		return;
	this_cpu_or(unwinding, context);
	if (event->links || !unwind(event, stack, USUAL_OWN_FRAMES))
		unwind(event, stack, MAX_OWN_FRAMES);
	this_cpu_and(unwinding, ~context);
}

const char *hist_task_comm(void)
{
	return current->comm;
}

u64 hist_task_tgid(void)
{
	return current->tgid;
}

u64 hist_task_cgroup(void)
{
#ifdef CONFIG_CGROUPS
	/* Preemption is off, which holds up the grace period that frees a css_set. */
	return cgroup_id(task_dfl_cgroup(current));
#else
	return 0;
#endif
}

/* Where the CPUs agree anyway, the global clock needs no lock. Both count from the same zero. */
static u64 global_clock(void)
{
#ifdef CONFIG_HAVE_UNSTABLE_SCHED_CLOCK
	if (!sched_clock_stable())
		return trace_clock_global();
#endif
	/* Preemption is off. */
	return local_clock_noinstr();
}

hist_clock_t hist_clock_find(const char *name, bool *in_ns)
{
	hist_clock_t clock = tracing_find_clock(name, in_ns);

	return clock == trace_clock_global ? global_clock : clock;
}

/* Like the kernel's entry code, this takes only the low 32 bits for the number. */
const char *hist_syscall_name(u64 number)
{
	return get_syscall_name((int)number) ?: "unknown_syscall";
}
