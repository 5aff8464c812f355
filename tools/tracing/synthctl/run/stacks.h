/* SPDX-License-Identifier: GPL-2.0 */
/* The engine's tables know a stack by its id. This reads the frames from the file hist_stacks. */
#ifndef RUN_STACKS_H
#define RUN_STACKS_H

#include "plan/measure.h"

/*
 * These do nothing for a measurement without stacks. The start comes after the instance has been
 * made and before its triggers, and returns 0 or -1.
 */
int stacks_begin(const struct measurement *m);
void stacks_end(void);

/* Learns the frames of each id that has been read so far. If it cannot, those ids are lost. */
void stacks_expect_rows(void);
void stacks_read(const struct measurement *m);

/* The cell lasts until the next stacks_read(). */
struct cell stack_of_id(uint64_t id);
bool stack_is_in_program(uint64_t id);

/* Says in @result why some of its stacks lack frames or names. */
void stacks_add_notes(struct result *result);

/* Whether the engine had no room for some stacks before the last stacks_read(). */
bool stacks_were_refused(void);

#endif /* RUN_STACKS_H */
