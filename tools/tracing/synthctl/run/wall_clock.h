/* SPDX-License-Identifier: GPL-2.0 */
/* The time of day at which something was recorded. */
#ifndef RUN_WALL_CLOCK_H
#define RUN_WALL_CLOCK_H

#include <stdint.h>

/*
 * Returns what to add to the time of a record from the instance in @folder, to get nanoseconds
 * since the epoch. The two clocks drift apart, so ask again from time to time.
 */
uint64_t wall_clock_offset(const char *folder);

/* Returns the local time, as in "2026-03-01 14:05:09.123456". The caller frees it. */
char *wall_clock_text(uint64_t ns);

#endif /* RUN_WALL_CLOCK_H */
