/* SPDX-License-Identifier: GPL-2.0 */
/* The two threads that keep a live reader's buffers from overflowing. */
#ifndef RECORD_PUMP_H
#define RECORD_PUMP_H

#include "record/buffer.h"

/* The share of a buffer that must be full before the reading gets real-time priority. */
#define PUMP_ALARM_PERCENT "33"

struct pump;

/*
 * @buffers has one for each of the reader's lanes. Those from @nr_open on may be opened
 * later; see pump_watch(). Each thread first calls @introduce. Returns NULL with errno set.
 */
struct pump *pump_start(struct reader *reader, const struct buffer *buffers, size_t nr_open,
			void (*introduce)(struct reader *reader));
void pump_watch(struct pump *pump, size_t nr_open);
/* Returns once all that has happened until now has been delivered. */
void pump_sync(struct pump *pump);
void pump_stop(struct pump *pump);

#endif /* RECORD_PUMP_H */
