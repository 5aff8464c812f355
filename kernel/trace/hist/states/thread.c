// SPDX-License-Identifier: GPL-2.0
/* Turns what happens to a thread into stretches. */
#include <linux/kernel.h>
#include <linux/minmax.h>

#include "thread.h"

static const struct hist_holder nobody;
static const char no_wait[HIST_WAIT_SIZE];
static const char reclaim_wait[HIST_WAIT_SIZE] = "reclaim";

/* Two CPUs' clocks may differ a little, and a thread's time must not go back. */
static u64 advance(struct hist_thread *thread, u64 now)
{
	u64 time = now > thread->since ? now - thread->since : 0;

	thread->since += time;
	return time;
}

static __always_inline struct hist_stretch stretch_of(enum hist_state state, u64 time)
{
	struct hist_stretch stretch __uninitialized;

	/* For an initializer, the compiler would clear all of it first with a slow instruction. */
	stretch.state = state;
	stretch.wait = no_wait;
	stretch.culprit = &nobody;
	stretch.cgroup = 0;
	stretch.time = time;
	stretch.is_open = false;
	stretch.syscall = -1;
	for (unsigned int kind = 0; kind < HIST_NR_STACKS; kind++)
		stretch.stacks[kind] = 0;
	return stretch;
}

static void report(struct hist_thread *thread, const struct hist_stretch *stretch)
{
	if (stretch->time)
		thread->report(thread, stretch);
}

static __always_inline void give_own_stacks(struct hist_stretch *stretch,
					    const struct hist_thread *thread)
{
	stretch->stacks[HIST_KERNEL_STACK] = thread->stacks[HIST_KERNEL_STACK];
	stretch->stacks[HIST_USER_STACK] = thread->stacks[HIST_USER_STACK];
}

enum ending { ENDED, SAMPLED, CUT };

/* The time in which a thread frees memory is lost to its own work as much as a wait is. */
static void report_run(struct hist_thread *thread, enum ending ending)
{
	struct hist_stretch stretch = stretch_of(HIST_STATE_RUNNING, thread->ran);

	if (thread->reclaims) {
		stretch.state = HIST_STATE_MEMORY;
		stretch.wait = reclaim_wait;
		stretch.cgroup = thread->limited_by;
	}
	if (ending == SAMPLED)
		give_own_stacks(&stretch, thread);
	stretch.is_open = ending == CUT;
	thread->ran = 0;
	report(thread, &stretch);
}

static noinline void report_unknown(struct hist_thread *thread, u64 now)
{
	struct hist_stretch stretch = stretch_of(HIST_STATE_UNKNOWN, advance(thread, now));

	report(thread, &stretch);
}

/* If the thread is not where it must be for this event, another event of it has been lost. */
static __always_inline bool is_in(struct hist_thread *thread, enum hist_phase phase, u64 now)
{
	if (likely(thread->phase == phase))
		return true;
	report_unknown(thread, now);
	thread->phase = phase;
	return false;
}

static void depart(struct hist_thread *thread, const struct hist_departure *departure)
{
	thread->phase = departure->rule ? HIST_ASLEEP : HIST_QUEUED;
	thread->rule = departure->rule;
	thread->is_stalled = departure->is_stalled;
	thread->syscall = departure->syscall;
}

void hist_thread_begin(struct hist_thread *thread, const struct hist_departure *departure, u64 now)
{
	thread->since = now;
	thread->phase = HIST_ON_CPU;
	if (departure)
		depart(thread, departure);
}

void hist_thread_settle(struct hist_thread *thread, const struct hist_context *context, u64 now)
{
	const struct hist_interrupt *handler = hist_context_top(context);
	struct hist_stretch stretch;

	if (!is_in(thread, HIST_ON_CPU, now))
		return;
	if (!handler) {
		thread->ran += advance(thread, now);
		return;
	}
	stretch = stretch_of(HIST_STATE_INTERRUPTED, advance(thread, now));
	stretch.culprit = &handler->who;
	report(thread, &stretch);
}

static void run_until(struct hist_thread *thread, u64 now)
{
	if (is_in(thread, HIST_ON_CPU, now))
		thread->ran += advance(thread, now);
}

void hist_thread_sample(struct hist_thread *thread, const struct hist_context *context, u64 now)
{
	hist_thread_settle(thread, context, now);
	report_run(thread, SAMPLED);
}

/**
 * hist_thread_reclaim - note that a thread begins or ends direct reclaim or compaction
 * @thread: is on a CPU
 * @begins: which of the two it is
 * @cgroup: at the beginning, the cgroup whose limit is the cause, or 0
 * @now: the time
 */
void hist_thread_reclaim(struct hist_thread *thread, bool begins, u64 cgroup, u64 now)
{
	run_until(thread, now);
	report_run(thread, ENDED);
	if (begins) {
		thread->reclaims++;
		thread->limited_by = cgroup;
	} else if (thread->reclaims) {
		thread->reclaims--;
	}
}

/**
 * hist_thread_leave - note that a thread leaves its CPU
 * @thread: the thread
 * @departure: how; NULL if it is for good, or the thread is no longer to be followed
 * @now: the time
 *
 * The stack with which a thread leaves says nothing of where it has run. So where runs are
 * sampled, the time waits for the next sample.
 */
void hist_thread_leave(struct hist_thread *thread, const struct hist_departure *departure, u64 now)
{
	run_until(thread, now);
	if (!departure || !thread->is_sampled)
		report_run(thread, ENDED);
	if (departure)
		depart(thread, departure);
}

void hist_thread_waking(struct hist_thread *thread, const struct hist_waker *waker)
{
	thread->waker = *waker;
	thread->has_waker = true;
}

static enum hist_state state_of_sleep(const struct hist_thread *thread)
{
	enum hist_state hint = thread->has_waker ? thread->waker.state : HIST_STATE_OTHER;
	const struct hist_rule *rule = thread->rule;

	if (thread->reclaims || thread->is_stalled)
		return HIST_STATE_MEMORY;
	if (rule->say == HIST_WAKER_HAS_SAY ||
	    (rule->say == HIST_TIMER_HAS_SAY && hint == HIST_STATE_SLEEP))
		return hint;
	return rule->state;
}

static void report_sleep(struct hist_thread *thread, u64 now, bool is_open)
{
	struct hist_stretch stretch = stretch_of(state_of_sleep(thread), advance(thread, now));

	stretch.wait = thread->rule->wait;
	stretch.is_open = is_open;
	stretch.syscall = thread->syscall;
	give_own_stacks(&stretch, thread);
	if (thread->has_waker)
		stretch.stacks[HIST_WAKER_STACK] = thread->stacks[HIST_WAKER_STACK];

	if (stretch.state == HIST_STATE_MEMORY)
		stretch.cgroup = thread->limited_by;
	else if (thread->has_waker && thread->waker.state != HIST_STATE_SLEEP &&
		 stretch.state != HIST_STATE_SLEEP && stretch.state != HIST_STATE_STOPPED)
		stretch.culprit = &thread->waker.who;
	report(thread, &stretch);
}

void hist_thread_wake(struct hist_thread *thread, u64 now)
{
	/* A thread that has not got as far as to sleep just stays where it is. */
	if (thread->phase == HIST_ASLEEP) {
		report_sleep(thread, now, false);
		thread->phase = HIST_QUEUED;
	}
	thread->has_waker = false;
}

/* @left is the part of the wait that has no culprit yet. */
static void report_share(struct hist_thread *thread, struct hist_stretch *stretch, u64 time,
			 u64 *left)
{
	stretch->time = min(time, *left);
	*left -= stretch->time;
	report(thread, stretch);
}

/* A group and its ancestor can be throttled at once, so the shares may be more than the wait. */
static void report_queueing(struct hist_thread *thread, const struct hist_blame *blame, u64 now,
			    bool is_open)
{
	struct hist_stretch stretch = stretch_of(HIST_STATE_RUNNABLE, 0);
	u64 left = advance(thread, now);

	stretch.is_open = is_open;
	stretch.syscall = thread->syscall;
	give_own_stacks(&stretch, thread);
	if (blame) {
		const struct hist_task_share *task;

		for (task = blame->latest; task; task = task->earlier) {
			stretch.culprit = &task->holder;
			report_share(thread, &stretch, task->time, &left);
		}
		stretch.culprit = &nobody;
		for (unsigned int i = 0; i < blame->nr_quotas; i++) {
			stretch.state = HIST_STATE_THROTTLED;
			stretch.cgroup = blame->quotas[i].cgroup;
			report_share(thread, &stretch, blame->quotas[i].time, &left);
		}
	}
	stretch.state = HIST_STATE_RUNNABLE;
	stretch.cgroup = 0;
	report_share(thread, &stretch, left, &left);
}

/**
 * hist_thread_arrive - note that a thread gets a CPU
 * @thread: the thread
 * @blame: the shares of the wait that hist_thread_queued_for() gives, or NULL if they are not
 *	known. What they leave of the wait has no culprit.
 * @now: the time
 */
void hist_thread_arrive(struct hist_thread *thread, const struct hist_blame *blame, u64 now)
{
	if (is_in(thread, HIST_QUEUED, now))
		report_queueing(thread, blame, now, false);
	thread->phase = HIST_ON_CPU;
}

void hist_thread_cut(struct hist_thread *thread, const struct hist_blame *blame, u64 now)
{
	if (thread->phase == HIST_ON_CPU)
		run_until(thread, now);
	else if (thread->phase == HIST_QUEUED)
		report_queueing(thread, blame, now, true);
	else if (thread->phase == HIST_ASLEEP)
		report_sleep(thread, now, true);
	else
		report_unknown(thread, now);
	report_run(thread, CUT);
}
