/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An explanation divides the time of the worst sample into steps. Each is a stretch of one
 * task's time, with the state and the culprit that "why" would give it.
 *
 * The steps are a tree, listed depth first and in order of time. Those of depth 0 follow one
 * another without a gap, and add up to the latency. A wait that another task ended may be
 * followed by steps that are one deeper. They tell what that task did during the wait, and add up
 * to it.
 */
#ifndef RESULT_EXPLANATION_H
#define RESULT_EXPLANATION_H

#include <stddef.h>
#include <stdint.h>

#define EXPLANATION_MAX_DEPTH 16

/**
 * struct explanation_step - what one task did for a while
 * @start: in nanoseconds from the start of the sample
 * @time: its length in nanoseconds
 * @depth: from 0 to EXPLANATION_MAX_DEPTH
 * @pid: the thread, or 0 if that is not known
 * @comm: its name
 * @state: such as "running", "disk" or "unknown"
 * @wait: a word for what the thread slept in, such as "futex"
 * @culprit: the name of a task, a device, an interrupt or a cgroup
 * @culprit_pid: that task's id, or 0
 * @stack: the kernel's frames, the innermost first, with a newline between two
 * @user_stack: the program's frames, in the same way
 * @user_source: a line for each frame of @user_stack, which is "FILE:LINE" or else empty
 *
 * In an explanation no string is NULL, and what is not known is empty. All are raw text, which
 * a format must escape.
 */
struct explanation_step {
	uint64_t start;
	uint64_t time;
	uint64_t depth;
	uint64_t pid;
	const char *comm;
	const char *state;
	const char *wait;
	const char *culprit;
	uint64_t culprit_pid;
	const char *stack;
	const char *user_stack;
	const char *user_source;
};

/**
 * struct explanation - does not change once a result has it, so results share it
 * @steps: depth first
 * @nr_steps: the number of @steps
 * @latency: the sum of the steps of depth 0
 * @users: how many hold it
 * @texts: a search tree with one copy of each string
 */
struct explanation {
	struct explanation_step *steps;
	size_t nr_steps;
	uint64_t latency;
	unsigned int users;
	void *texts;
};

struct explanation *explanation_new(void);
/* These two take NULL too. */
struct explanation *explanation_get(struct explanation *explanation);
void explanation_put(struct explanation *explanation);

/* Appends a copy of @step, whose strings may be NULL. Its @start is worked out here. */
void explanation_add(struct explanation *explanation, const struct explanation_step *step);

/* Returns the index of the first step after @step that is not beneath it, or @nr_steps. */
size_t explanation_skip(const struct explanation *explanation, size_t step);

#endif /* RESULT_EXPLANATION_H */
