/* SPDX-License-Identifier: GPL-2.0 */
/* One CPU's ring buffer in one tracing instance, read through tracefs. */
#ifndef RECORD_BUFFER_H
#define RECORD_BUFFER_H

#include "record/source.h"

/**
 * struct buffer - the files of one CPU's buffer
 * @pages_fd: trace_pipe_raw or snapshot_raw; -1 if it is not open
 * @stats_fd: its statistics; -1 for a snapshot, which has none
 * @overrun: the records that it had lost by being full when it was last asked
 * @refused: the same for those that it could not take at all
 * @follows_gap: its next record is the first after a gap
 * @lost: the records in that gap
 * @pages: how many have been read
 * @calm_from: a further gap before this many @pages means that the reader is too slow
 */
struct buffer {
	int pages_fd;
	int stats_fd;
	uint64_t overrun;
	uint64_t refused;
	bool follows_gap;
	uint64_t lost;
	uint64_t pages;
	uint64_t calm_from;
};

int buffer_open(struct buffer *buffer, const char *folder, unsigned int cpu, bool snapshot);
void buffer_close(struct buffer *buffer);
uint64_t buffer_now(const struct buffer *buffer);
enum supply buffer_read(struct buffer *buffer, unsigned int cpu, struct batch **batch);

#endif /* RECORD_BUFFER_H */
