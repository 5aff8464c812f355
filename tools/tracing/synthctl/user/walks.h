/* SPDX-License-Identifier: GPL-2.0 */
/* Runs the engine's walk of a user stack on a sample of perf, or on a thread that sleeps. */
#ifndef USER_WALKS_H
#define USER_WALKS_H

#include <hist/stacks/user_walk.h>
#include <linux/perf_event.h>

/* A sample has this much of the stack. Beyond that, it has only the chain from the register. */
#define WALK_COPY_BYTES 2048

/* The words of a walk in process @pid. A thread of the kernel has none. */
struct walk {
	u32 pid, nr;
	u64 words[];
};

/* A sample of an event with walk_attributes(). The chain, the registers and the copy follow. */
struct walk_sample {
	struct perf_event_header header;
	u32 pid, tid;
	u64 time, period, nr_chain;
	u64 chain[];
};

struct perf_event_attr walk_attributes(unsigned int event_id);

/* Any thread may call these, and frees the result. map_watch.h must be up to date. */
struct walk *walk_of_sample(const struct walk_sample *sample);
struct walk *walk_of_process(pid_t pid, u64 ip, u64 sp, u64 fp, bool is_narrow);
struct walk *walk_copy(const struct walk *walk);

#endif /* USER_WALKS_H */
