/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Turns the engine's walk of a user stack into the names of its frames. The walk has the chain of
 * frame pointers, and some words from the top of the stack. The unwinding tables tell which of
 * these are true frames, and where the chain stops being true.
 */
#ifndef SYSTEM_USER_FRAMES_H
#define SYSTEM_USER_FRAMES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

#define WALKED_FRAMES	128
#define WALKED_SLOTS	128

/* These stand in place of the outer frames: there were too many, or they could not be found. */
#define FRAME_TRUNCATED		"[truncated]"
#define FRAME_INCOMPLETE	"[incomplete]"

/**
 * struct walked_stack - a walk, as the file hist_stacks describes it
 * @pid: the process
 * @from: the stack was seen from this time
 * @until: to this one
 * @is_cut: the chain goes on after @frames
 * @nr_frames: how many @frames there are
 * @frames: the instruction pointer, and then the return address of each record of the chain
 * @link: the link register, or 0
 * @returns: for each word from the stack pointer on, what may be a return address; or 0
 * @pointers: for the frame pointer's register and then for each of those words, the index in
 *	@frames of the record to which it points; or 0
 */
struct walked_stack {
	pid_t pid;
	uint64_t from, until;
	bool is_cut;
	size_t nr_frames;
	uint64_t frames[WALKED_FRAMES];
	uint64_t link;
	uint64_t returns[WALKED_SLOTS];
	uint8_t pointers[1 + WALKED_SLOTS];
};

/* Writes the frames from the innermost on, each followed by a newline. */
void user_frames_write(FILE *out, const struct walked_stack *stack);

#endif /* SYSTEM_USER_FRAMES_H */
