/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Follows one thread from state to state. Each function here takes the time at which something
 * has happened to it, and reports the stretches that end there. One stretch begins where the last
 * ended, so they add up to the thread's time whatever the order of the calls.
 *
 * The home keeps a struct hist_thread for each thread, and makes sure that only one of these
 * functions works on it at a time.
 */
#ifndef _HIST_THREAD_H
#define _HIST_THREAD_H

#include "context.h"

enum hist_phase { HIST_ON_CPU, HIST_QUEUED, HIST_ASLEEP, HIST_OUT_OF_SIGHT };

struct hist_thread;

/* Gets a stretch. The home finds its own data around @thread. */
typedef void (*hist_report_t)(struct hist_thread *thread, const struct hist_stretch *stretch);

/**
 * struct hist_thread - a thread. The home zeroes it, and calls hist_thread_prepare().
 * @report: gets its stretches
 * @stacks: the home sets the thread's own before it leaves its CPU or is sampled, and the
 *	waker's when it is woken
 * @is_sampled: a stack of its own is wanted, so it gets one for its runs by sampling
 * @keeps_waker: the waker's stack is wanted
 * @phase: where it is
 * @reclaims: how many calls that free memory it is in
 * @is_stalled: the kernel says that it sleeps for want of memory
 * @has_waker: @waker has been set for the present or the coming sleep
 * @since: all time before this has been reported, or is in @ran
 * @ran: time on the CPU that has not been reported yet
 * @limited_by: the cgroup for whose limit it has last had to free memory, or 0
 * @syscall: as in &struct hist_stretch
 * @rule: for the stack with which it sleeps
 * @waker: who has woken it
 */
struct hist_thread {
	hist_report_t report;
	u64 stacks[HIST_NR_STACKS];
	bool is_sampled, keeps_waker;
	enum hist_phase phase;
	u8 reclaims;
	bool is_stalled, has_waker;
	u64 since, ran, limited_by;
	s64 syscall;
	const struct hist_rule *rule;
	struct hist_waker waker;
};

/**
 * struct hist_departure - how a thread leaves its CPU
 * @rule: for its stack if it goes to sleep; NULL if it stays runnable
 * @is_stalled: as in &struct hist_thread
 * @syscall: likewise
 */
struct hist_departure {
	const struct hist_rule *rule;
	bool is_stalled;
	s64 syscall;
};

/* @wanted tells for each kind of stack whether the stretches are to have it. */
static inline void hist_thread_prepare(struct hist_thread *thread, hist_report_t report,
				       const bool *wanted)
{
	thread->report = report;
	thread->is_sampled = wanted[HIST_KERNEL_STACK] || wanted[HIST_USER_STACK];
	thread->keeps_waker = wanted[HIST_WAKER_STACK];
}

/* Starts to follow a thread that is on a CPU or, with @departure, off it. */
void hist_thread_begin(struct hist_thread *thread, const struct hist_departure *departure, u64 now);

/*
 * These concern a thread on a CPU. Call hist_thread_settle() before the CPU's @context enters or
 * leaves a handler. hist_thread_sample() puts the time that it has run down to its stack.
 */
void hist_thread_settle(struct hist_thread *thread, const struct hist_context *context, u64 now);
void hist_thread_sample(struct hist_thread *thread, const struct hist_context *context, u64 now);
void hist_thread_reclaim(struct hist_thread *thread, bool begins, u64 cgroup, u64 now);
void hist_thread_leave(struct hist_thread *thread, const struct hist_departure *departure, u64 now);

/* These three are for sched_waking, sched_wakeup, and the switch that gives it a CPU. */
void hist_thread_waking(struct hist_thread *thread, const struct hist_waker *waker);
void hist_thread_wake(struct hist_thread *thread, u64 now);
void hist_thread_arrive(struct hist_thread *thread, const struct hist_blame *blame, u64 now);

/* Reports all time so far, as at the end of a run. @blame is as for hist_thread_arrive(). */
void hist_thread_cut(struct hist_thread *thread, const struct hist_blame *blame, u64 now);

/* Tells that its events may have been lost. Its time is unknown until the next switch or wakeup. */
static inline void hist_thread_lose_sight(struct hist_thread *thread)
{
	thread->phase = HIST_OUT_OF_SIGHT;
	thread->reclaims = 0;
	thread->has_waker = false;
}

/* Returns for how long it has waited for a CPU. The home then works out who had the CPU. */
static inline u64 hist_thread_queued_for(const struct hist_thread *thread, u64 now)
{
	return thread->phase == HIST_QUEUED && now > thread->since ? now - thread->since : 0;
}

/* A stack costs much, and often the waker's makes no difference. */
static inline bool hist_thread_asks_waker(const struct hist_thread *thread)
{
	/* A thread can be woken on another CPU just before it has left its own. */
	return thread->phase != HIST_ASLEEP || thread->keeps_waker ||
	       thread->rule->say == HIST_WAKER_HAS_SAY || thread->rule->state == HIST_STATE_DISK;
}

#endif /* _HIST_THREAD_H */
