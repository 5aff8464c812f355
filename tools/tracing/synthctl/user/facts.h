/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps the table of tasks true, for those facts that the triggers need. */
#ifndef USER_FACTS_H
#define USER_FACTS_H

#include "record/reader.h"

/* @needs is a set of enum need. Returns 0, or -1 with the cause in last_error(). */
int facts_start(unsigned int needs);
void facts_stop(void);

/* Makes up for events that a gap has swallowed. Returns from when on the facts hold again. */
u64 facts_recover(const struct gap *gap);

/* The name of any task, in 16 bytes that are padded with NULs. It is empty if not known. */
const char *facts_comm(s64 pid);

#endif /* USER_FACTS_H */
