/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A deep stack is too large for a key or a start. So an event gets a number for it, its id, and
 * the frames are stored once for the instance. The id is a hash of the content, so it stays the
 * same when the store has been emptied and meets the stack again.
 */
#ifndef _HIST_STACK_H
#define _HIST_STACK_H

#include <linux/minmax.h>
#include <linux/types.h>

#include "../base/bounds.h"

/* A stack has at most this many frames in the kernel, and as many in user space. */
#define HIST_DEEP_FRAMES	127

/* The room for a kernel stack: the number of frames, and one frame more to tell that it is cut. */
#define HIST_DEEP_WORDS		(HIST_DEEP_FRAMES + 2)

/* These two ids are in no store. One is of a stack without frames, and one of a lost stack. */
#define HIST_NO_STACK		0
#define HIST_LOST_STACK		1

/**
 * struct hist_stack - a stack on its way to the store
 * @kernel: the number of its frames in the kernel, and those frames; or NULL
 * @user: its part in user space, as user_walk.h describes it
 * @nr_user: the number of words in @user. The rest means something only if this is not 0.
 * @pid: the process
 * @image: tells that process from others with its pid, and from itself before an exec
 * @time: of CLOCK_MONOTONIC
 */
struct hist_stack {
	const unsigned long *kernel;
	const u64 *user;
	u32 nr_user, pid;
	u64 image, time;
};

/* Cuts a kernel stack to the depth that it has where no id is wanted, and returns it. */
static inline unsigned long *hist_shallow(unsigned long *stack)
{
	stack[0] = min_t(unsigned long, stack[0], HIST_MAX_STACK_DEPTH);
	return stack;
}

#endif /* _HIST_STACK_H */
