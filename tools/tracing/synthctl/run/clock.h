/* SPDX-License-Identifier: GPL-2.0 */
/* The time, in nanoseconds. */
#ifndef RUN_CLOCK_H
#define RUN_CLOCK_H

#include <time.h>

#include "plan/options.h"
#include "record/recording.h"

static inline uint64_t clock_ns(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

/* With --input, this is how far the recording has been played. */
static inline uint64_t now(void)
{
	return recording_reader() ? reader_time(recording_reader()) : clock_ns(CLOCK_MONOTONIC);
}

#endif /* RUN_CLOCK_H */
