/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A worker is a synthctl of its own, which carries out one measurement and writes its intervals
 * to a pipe as JSON. So each measurement chooses its engine, and none can take another down.
 */
#ifndef SERVE_WORKER_H
#define SERVE_WORKER_H

#include <sys/types.h>

#include "view/series.h"

/**
 * struct worker - one measurement, and the process that makes it
 * @name: the value of its label
 * @argv: the arguments of the process
 * @limit: the most keys that get series of their own
 * @series: all that it has counted, in this process and in earlier ones
 * @pid: the process, or 0 while there is none
 * @pipe: from that process
 * @text: what has come of a line that is not complete yet
 * @size: its length
 * @is_up: the process has given a result
 * @status: the exit status of the last process
 * @pause: the seconds between the end of that process and the next
 * @due: when the next one starts, in seconds of CLOCK_MONOTONIC
 *
 * The caller sets the first three, and zeroes the rest.
 */
struct worker {
	const char *name;
	char *const *argv;
	size_t limit;
	struct series series;
	pid_t pid;
	int pipe;
	char *text;
	size_t size;
	bool is_up;
	int status;
	unsigned int pause;
	double due;
};

/* Starts @program, unless the worker has a process or it is too early for one. */
void worker_keep_running(struct worker *worker, const char *program);

/* Call this when @pipe is readable. Returns whether there is a new result, or the process ended. */
bool worker_read(struct worker *worker);

/* Closes the pipes, waits until each process has tidied up and ended, and frees the totals. */
void workers_end(struct worker *workers, size_t nr);

#endif /* SERVE_WORKER_H */
