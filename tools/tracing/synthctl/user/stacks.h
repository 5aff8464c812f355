/* SPDX-License-Identifier: GPL-2.0 */
/* Kernel stacks in the engine's form: the number of frames, and then the frames. */
#ifndef USER_STACKS_H
#define USER_STACKS_H

#include "record/reader.h"

/* Loads the symbols, which the reader's thread must not be left to do. */
void stacks_start(void);

/* Keeps at most @depth frames. */
void stack_of_record(const struct record *record, unsigned long *stack, unsigned int depth);

/* These two need HIST_DEEP_WORDS of room. */

/* Keeps the frames of the code that was interrupted. Returns false if there is no interrupt. */
bool stack_below_interrupt(const struct record *record, unsigned long *stack);

/* @text is a thread's file stack in /proc, and is cut up. */
void stack_of_text(char *text, unsigned long *stack);

#endif /* USER_STACKS_H */
