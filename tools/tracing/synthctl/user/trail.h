/* SPDX-License-Identifier: GPL-2.0 */
/*
 * For --explain, each thread leaves a "trail": its latest stretches, in order of time. So does
 * each CPU, whose stretches are those of whichever task had it. All of this needs the reader's
 * lock.
 */
#ifndef USER_TRAIL_H
#define USER_TRAIL_H

#include <hist/states/thread.h>

#include "user/tasks.h"

/**
 * struct shared_stack - a kernel stack, of which there is one copy
 * @users: how many marks and steps have it
 * @frames: their number, and then the frames
 */
struct shared_stack {
	size_t users;
	unsigned long frames[];
};

/**
 * struct mark - one stretch of a trail
 * @start: when it began
 * @end: when it ended. The shares of one wait for a CPU follow each other in no true order.
 * @cgroup: as in &struct hist_stretch
 * @wait: likewise
 * @stack: where the thread left its CPU, or where a timer found it at @end; or NULL
 * @comm: its name at @end
 * @culprit: the name of that
 * @pid: the thread
 * @culprit_pid: its id, or 0
 * @cpu: where the thread ran or waited
 * @state: an enum hist_state
 * @phase: an enum hist_phase
 * @is_open: it was cut off
 * @goes_on: the next mark is another share of the same wait for a CPU
 */
struct mark {
	u64 start, end, cgroup;
	const char *wait;
	struct shared_stack *stack;
	char comm[COMM_SIZE], culprit[COMM_SIZE];
	s32 pid, culprit_pid;
	u16 cpu;
	u8 state, phase;
	bool is_open, goes_on;
};

/**
 * struct trail - a ring of marks
 * @node: its place among all trails
 * @end: where the next mark begins
 * @marks: room for @room marks
 * @room: a power of two, or 0
 * @first: the index of the oldest
 * @nr: how many there are
 */
struct trail {
	struct list_head node;
	u64 end;
	struct mark *marks;
	size_t room, first, nr;
};

/* Returns @trail, or a new one for NULL. Nothing is known from its last mark until @time. */
struct trail *trail_resume(struct trail *trail, u64 time);
void trail_free(struct trail *trail);

/* The mark of a @stretch that begins at @start. It holds no stack yet. */
struct mark mark_of(const struct hist_stretch *stretch, u64 start);

/* Appends @mark, with a share of @stack unless that is NULL. It may replace the oldest. */
void trail_add(struct trail *trail, struct mark mark, const unsigned long *stack);

static inline struct mark *trail_at(const struct trail *trail, size_t index)
{
	return &trail->marks[(trail->first + index) & (trail->room - 1)];
}

/* Returns the index of the first mark that ends after @time, or the number of marks. */
size_t trail_seek(const struct trail *trail, u64 time);

/* @frames has their number first. */
struct shared_stack *shared_stack_get(const unsigned long *frames);
void shared_stack_put(struct shared_stack *stack);

#endif /* USER_TRAIL_H */
