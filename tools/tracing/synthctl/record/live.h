/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Readers of the running kernel's buffers. @folder is a tracing instance that exists, and
 * that cannot be removed before reader_close(). A failure leaves its cause in last_error().
 */
#ifndef RECORD_LIVE_H
#define RECORD_LIVE_H

#include "record/reader.h"

/* Takes the instance as it is. Records are delivered only by reader_sync(). */
struct reader *live_open(const char *folder);
/* The same for the instance's snapshot and its buffer together. */
struct reader *live_open_with_snapshot(const char *folder);
/* The time of the last record that has been read from the snapshot. */
uint64_t live_snapshot_end(const struct reader *reader);

/*
 * Gives the instance large buffers and the monotonic clock, and starts threads that deliver
 * records as they come. What those threads cause is left out, but for the scheduler's events.
 */
struct reader *live_start(const char *folder);

#endif /* RECORD_LIVE_H */
