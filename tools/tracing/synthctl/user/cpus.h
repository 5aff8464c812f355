/* SPDX-License-Identifier: GPL-2.0 */
/* Follows which task has each CPU, and in what state the others are. */
#ifndef USER_CPUS_H
#define USER_CPUS_H

#include <hist/waits/blame.h>

#include "user/tasks.h"
#include "user/watch.h"

/**
 * struct last_switch - the latest sched_switch of one CPU
 * @time: when it was, or 0 if none has been seen since the start or since a gap
 * @next: the task that got the CPU
 */
struct last_switch {
	u64 time;
	struct hist_holder next;
};

/* There is one for each CPU. */
extern struct last_switch *last_switches;

/* What a task's members from @state on say holds only if it was placed at this time or later. */
extern u64 places_since;

/* If set, this is called for each switch, after the facts above have been brought up to date. */
extern void (*cpus_on_switch)(const struct record *record, const struct hist_holder *prev);

/*
 * With @needs_wakeups these are recorded even if no trigger is on them. Returns 0, or -1 with the
 * cause in last_error().
 */
int cpus_start(bool needs_wakeups);
void cpus_stop(void);
void cpus_note_gap(const struct gap *gap);

static inline bool task_is_placed(const struct task *task)
{
	return task->placed >= places_since;
}

/* Whether it waits for a CPU. In prev_state, 256 is a preemption. */
static inline bool task_is_queued(const struct task *task)
{
	return task_is_placed(task) && (task->state == 0 || task->state == 256);
}

static inline bool task_is_on_cpu(const struct task *task)
{
	return task->state == STATE_ON_CPU && last_switches[task->cpu].next.pid == task->pid;
}

#endif /* USER_CPUS_H */
