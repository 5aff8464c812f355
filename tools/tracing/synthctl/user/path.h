/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The "path" of a sample is what result/explanation.h describes, before anything has been given a
 * name: the stretches of the sample's task, and beneath each wait those of the task that ended it.
 */
#ifndef USER_PATH_H
#define USER_PATH_H

#include <stddef.h>

#include "record/reader.h"

#define PATH_MAX_DEPTH 16

/**
 * struct path_step - what one task did for a while
 * @time: for how long
 * @depth: how many waits it lies beneath
 * @pid: the thread's id in our pid namespace, or 0
 * @culprit_pid: likewise
 * @comm: the thread's name
 * @culprit: the name of a task, a device or an interrupt
 * @state: its name
 * @wait: the word for what the thread slept in
 * @cgroup: the one whose limit is the culprit, or 0
 * @stack: the number of the kernel's frames and then the frames, or NULL
 * @is_sampled: the thread was on a CPU, and @stack is that of a timer's interrupt
 * @stack_from: the switch or the interrupt that @stack comes from is not earlier than this
 * @stack_until: nor later than this, which is 0 if there is none
 */
struct path_step {
	uint64_t time;
	unsigned int depth;
	int32_t pid, culprit_pid;
	char comm[16], culprit[16];
	const char *state, *wait;
	uint64_t cgroup;
	const unsigned long *stack;
	bool is_sampled;
	uint64_t stack_from, stack_until;
};

/* The steps, depth first. */
struct path {
	struct path_step *steps;
	size_t nr;
};

/* Call this before the engine starts. It then follows all threads, with or without a trigger. */
void paths_ask(void);

/*
 * A listener calls these for the @latency that ends with @end. @pid is as events have it. The
 * path of 0 is that of the record's CPU.
 */
struct path path_find(const struct record *end, int32_t pid, uint64_t latency);
bool path_ends_in_interrupt(const struct record *end);

/* This needs the reader's lock too, as long as there is a reader. */
void path_free(struct path *path);

#endif /* USER_PATH_H */
