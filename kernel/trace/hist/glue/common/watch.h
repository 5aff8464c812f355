/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A watch follows the threads of one instance's target. This has its table of threads.
 *
 * A thread is found by its task_struct, and is taken out by its last switch, so its task is valid
 * for whoever holds the lock of its bucket. That lock also covers all of the thread's state. It is
 * taken with interrupts off, under the scheduler's locks and before those of the recorder. It is
 * a bare one, because lockdep has events whose triggers run under it.
 */
#ifndef _HIST_WATCH_H
#define _HIST_WATCH_H

#include <linux/hash.h>
#include <linux/sched.h>

#include "../../base/bounds.h"
#include "../../states/request.h"
#include "../../states/thread.h"
#include "follow.h"
#include "stack_ids.h"
#include "switch_stack.h"
#include "target.h"

#define HIST_WATCH_BUCKET_BITS	13

/**
 * struct hist_watched - a thread that is followed
 * @next: the next in its bucket, or among the spare ones
 * @task: its task
 * @watch: the watch
 * @thread: its state
 */
struct hist_watched {
	struct hist_watched *next;
	struct task_struct *task;
	struct hist_watch *watch;
	struct hist_thread thread;
};

struct hist_watch_bucket {
	arch_spinlock_t lock;
	struct hist_watched *first;
};

/* A sample's stack is taken in the timer's interrupt, which has at most this many frames. */
#define HIST_SAMPLER_FRAMES 32

/* @stack is room for a stack until it has its id and its rule. */
struct hist_watch_cpu {
	struct hist_context context;
	unsigned long stack[HIST_DEEP_WORDS + HIST_SAMPLER_FRAMES];
};

/**
 * struct hist_watch - all that is kept between "start" and "stop"
 * @site: task_time in its instance
 * @target: whose threads it follows, or NULL for all
 * @recorder: knows who had each CPU
 * @cpus: the state of each CPU
 * @is_starting: threads that are off their CPUs are being looked at, each under its bucket's
 *	lock. So a switch must take that lock even for a thread that it does not know.
 * @is_stopping: it takes no more threads
 * @request: the command that started it
 * @taker: is open if @request names any stack
 * @node: its place in the list of all
 * @switch_site: for the stacks of threads that were asleep at the start
 * @switch_iterator: the iterator of sched_switch, which a stack leaves out
 * @waking_iterator: that of sched_waking
 * @spare_lock: covers the next three, and comes after a bucket's lock
 * @spare: threads that have been freed
 * @unused: the part of @threads that has never been used
 * @nr_unused: how many threads it has room for
 * @threads: the memory for them
 * @rules: the rules of return addresses
 * @buckets: the hash table
 */
struct hist_watch {
	struct hist_site *site;
	struct hist_target *target;
	struct hist_recorder *recorder;
	struct hist_watch_cpu __percpu *cpus;
	bool is_starting, is_stopping;
	struct hist_states_request request;
	struct hist_stack_taker taker;
	struct list_head node;
	struct hist_switch_site switch_site;
	const void *switch_iterator, *waking_iterator;
	arch_spinlock_t spare_lock;
	struct hist_watched *spare;
	struct hist_watched *unused;
	size_t nr_unused;
	struct hist_watched *threads;
	struct hist_rule_cache rules;
	struct hist_watch_bucket buckets[1 << HIST_WATCH_BUCKET_BITS];
};

static inline struct hist_watch_bucket *hist_bucket_of(struct hist_watch *watch,
						       const struct task_struct *task)
{
	return &watch->buckets[hash_ptr(task, HIST_WATCH_BUCKET_BITS)];
}

/* This and the next two need the bucket's lock. It returns NULL if @task is not followed. */
static inline struct hist_watched *hist_watched_in(const struct hist_watch_bucket *bucket,
						   const struct task_struct *task)
{
	struct hist_watched *watched = bucket->first;

	while (watched && watched->task != task)
		watched = watched->next;
	return watched;
}

/* Returns whether @task is to be followed. No idle task is. */
static inline bool hist_watch_wants(const struct hist_watch *watch, const struct task_struct *task)
{
	return watch->target ? hist_in_target(watch->target, task->pid) : task->pid;
}

static inline unsigned int hist_watch_depth(const struct hist_watch *watch,
					    enum hist_stack_kind kind)
{
	return watch->request.stacks[kind] ? HIST_DEEP_WORDS - 1 : HIST_MAX_STACK_DEPTH;
}

/* watch.c */
struct hist_watched *hist_watch_add(struct hist_watch *watch, struct task_struct *task);
void hist_watch_remove(struct hist_watched *watched);
struct hist_watch *hist_watch_create(const struct hist_states_request *request, size_t nr_threads);
void hist_watch_destroy(struct hist_watch *watch);
void hist_watch_describe(struct hist_departure *departure, struct task_struct *task,
			 const struct hist_rule *rule);

/* watch_probes.c; their data is the watch. */
extern const struct hist_follower hist_watch_followers[];
void hist_watch_current(void *watch);

#endif /* _HIST_WATCH_H */
