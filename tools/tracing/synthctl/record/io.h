/* SPDX-License-Identifier: GPL-2.0 */
/* The events synthtrace:io_issue and io_done, which a reader makes up from those of the kernel. */
#ifndef RECORD_IO_H
#define RECORD_IO_H

#include "record/reader.h"

/* The kernel gives out the lowest ids first. */
#define IO_ISSUE_ID	65534
#define IO_DONE_ID	65535

static inline bool is_io_event(unsigned int id)
{
	return id >= IO_ISSUE_ID;
}

/* As reader_format(); NULL for any other event. */
char *io_format(const char *system, const char *name);

/* Starts to make them, or stops once neither has a listener. Returns as reader_listen(). */
int io_follow(struct reader *reader);
void io_stop(struct reader *reader);
/* Is called whenever the reader's time has advanced. */
void io_tick(struct reader *reader);

#endif /* RECORD_IO_H */
