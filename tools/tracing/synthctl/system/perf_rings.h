/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A perf event on each CPU, and the reading of their ring buffers. Debian does not ship libperf,
 * and libbpf's reader needs a BPF map.
 */
#ifndef SYSTEM_PERF_RINGS_H
#define SYSTEM_PERF_RINGS_H

#include <linux/perf_event.h>
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/**
 * struct perf_ring - the event of one CPU
 * @fd: the event, or -1 if the CPU is offline
 * @page: the head of its buffer
 */
struct perf_ring {
	int fd;
	struct perf_event_mmap_page *page;
};

/* @at has an entry for each possible CPU, and each buffer has @bytes of data. */
struct perf_rings {
	struct perf_ring *at;
	size_t nr;
	size_t bytes;
};

/* @bytes is a power of two. Returns 0, or -1 with errno set and nothing left open. */
int perf_rings_open(struct perf_rings *rings, struct perf_event_attr *attr, size_t bytes);
void perf_rings_close(struct perf_rings *rings);

/* Returns a copy of the oldest record, which the caller frees, or NULL if there is none. */
struct perf_event_header *perf_ring_take(struct perf_ring *ring);

/**
 * struct perf_watch - a thread that waits for buffers to fill
 * @rings: the events
 * @nr: how many
 * @read: is called in that thread whenever a buffer has reached its watermark
 * @is_on: the thread has been started, and not stopped
 * @thread: the thread
 * @stop_fd: ends it
 */
struct perf_watch {
	const struct perf_rings *rings;
	size_t nr;
	void (*read)(void);
	bool is_on;
	pthread_t thread;
	int stop_fd;
};

/* The start returns 0, or -1 with errno set. The stop does nothing if the watch is not on. */
int perf_watch_start(struct perf_watch *watch, const struct perf_rings *rings, size_t nr,
		     void (*read)(void));
void perf_watch_stop(struct perf_watch *watch);

#endif /* SYSTEM_PERF_RINGS_H */
