/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The trace.dat of --input. A program has at most one. While it is open, tracefs/files.h
 * and the names of kernel symbols answer from the recording, and not from the kernel.
 */
#ifndef RECORD_RECORDING_H
#define RECORD_RECORDING_H

#include "record/reader.h"

/* Returns 0, or -1 with the cause in last_error(). */
int recording_open(const char *path);
/* NULL if no recording is open. Its time begins just before the first record. */
struct reader *recording_reader(void);

/*
 * Delivers the records before @time. Returns 1 if more follow, 0 at the end, or -1 with the
 * cause in last_error().
 */
int recording_play(uint64_t time);

/* Gives @listener all records of its event now, in a pass of its own over the file. */
void recording_scan(struct listener *listener);

/* The name that the recording's list of tasks has for @pid, or NULL. Any thread may ask. */
const char *recording_comm(int pid);

#endif /* RECORD_RECORDING_H */
