/* SPDX-License-Identifier: GPL-2.0 */
/*
 * This folder divides all of a thread's time into stretches, each with one state and one culprit.
 * A home tells it what the scheduler does, and turns each stretch into the event task_time. It
 * takes no lock and reads no clock, so the same code runs in the kernel and over a recording.
 */
#ifndef _HIST_STATE_H
#define _HIST_STATE_H

#include "../waits/blame.h"

#define HIST_STATE_SIZE	12
#define HIST_WAIT_SIZE	8

enum hist_state {
	HIST_STATE_RUNNING,
	HIST_STATE_INTERRUPTED,
	HIST_STATE_RUNNABLE,
	HIST_STATE_THROTTLED,
	HIST_STATE_DISK,
	HIST_STATE_LOCK,
	HIST_STATE_NETWORK,
	HIST_STATE_PIPE,
	HIST_STATE_CHILD,
	HIST_STATE_MEMORY,
	HIST_STATE_SLEEP,
	HIST_STATE_STOPPED,
	HIST_STATE_OTHER,
	/* Events of the thread were lost. */
	HIST_STATE_UNKNOWN,
	HIST_NR_STATES,
};

/* These are padded with NULs. */
extern const char hist_state_names[HIST_NR_STATES][HIST_STATE_SIZE];

/* The stacks that a stretch can have. Each is known here only by a number, its id. */
enum hist_stack_kind { HIST_KERNEL_STACK, HIST_USER_STACK, HIST_WAKER_STACK, HIST_NR_STACKS };

/**
 * struct hist_stretch - some of a thread's time
 * @state: what the thread was doing
 * @wait: for a sleep, a word for what it slept in, such as "futex"; otherwise empty. It has
 *	%HIST_WAIT_SIZE bytes.
 * @culprit: a task; or with pid 0 a device, an interrupt or the idle task; or no name at all
 * @cgroup: the id of the cgroup whose limit is the culprit, or 0
 * @time: its length in nanoseconds, which is not 0
 * @is_open: it has not ended, but was cut off here
 * @syscall: the system call in which the thread left its CPU, or -1
 * @stacks: each is 0 if it was not asked for, or does not apply
 */
struct hist_stretch {
	enum hist_state state;
	const char *wait;
	const struct hist_holder *culprit;
	u64 cgroup, time;
	bool is_open;
	s64 syscall;
	u64 stacks[HIST_NR_STACKS];
};

#endif /* _HIST_STATE_H */
