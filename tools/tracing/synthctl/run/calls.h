/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A call can end without its return probe firing: the kernel follows a program's calls only
 * 64 deep, and longjmp() skips returns. This tells such calls from those that still last.
 */
#ifndef RUN_CALLS_H
#define RUN_CALLS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/**
 * struct call - a call whose return has not been seen
 * @task: the thread that made it, or 0 or less if we cannot see that thread
 * @since: when it did so
 * @frame: its place on the thread's user stack, or 0 for a call in the kernel
 */
struct call {
	pid_t task;
	uint64_t since;
	uint64_t frame;
};

struct calls {
	struct call *at;
	size_t nr;
};

void calls_keep_ended(struct calls *calls);
bool calls_have(const struct calls *calls, struct call call);

#endif /* RUN_CALLS_H */
