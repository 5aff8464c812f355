/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Finds the frames in a copy of a user stack by the call frame information of the programs, so
 * that they need no frame pointers. This is for the thread that uses system/user_symbols.h.
 */
#ifndef SYSTEM_UNWIND_H
#define SYSTEM_UNWIND_H

#include "system/stack_copies.h"

/**
 * struct unwound - a line for each frame, the innermost first
 * @names: the functions. If the outermost were not reached, the last line says so.
 * @sources: "FILE:LINE", or nothing where that is not known; NULL if it is known for none
 */
struct unwound {
	char *names;
	char *sources;
};

struct unwound unwind(const struct stack_copy *copy);
void unwound_free(struct unwound *frames);

/* Frees what is kept to unwind the next stacks of the same processes quickly. */
void unwind_forget(void);

#endif /* SYSTEM_UNWIND_H */
