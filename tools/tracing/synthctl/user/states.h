/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The file hist_states and the event synthtrace:task_time. This keeps the threads that are
 * followed and reports their stretches, and state_events.c tells it what happens to them.
 */
#ifndef USER_STATES_H
#define USER_STATES_H

#include <hist/glue/user/user.h>
#include <hist/states/request.h>
#include <hist/states/thread.h>

#include "record/reader.h"
#include "user/tasks.h"

/* What "start" has asked for; NULL before it, and after "stop". */
extern const struct hist_states_request *states_asked;

/* All threads are followed, and their stretches go to their trails in place of task_time. */
extern bool trails_are_kept;

extern struct hist_rule_cache state_rules;

/* The store for the stacks that "start" has asked for, or NULL. */
extern struct hist_stacks *states_stacks;

/* Makes @stack the one that the thread has in the kernel, if that is wanted. */
void states_keep_stack(struct hist_thread *thread, const unsigned long *stack);

/* Sets @trails_are_kept and @states_asked, until the engine stops. */
void states_keep_trails(void);
void states_stop(void);

void states_describe(struct hist_site *site);
void states_file_show(struct seq_file *m, const struct hist_where *place);
int states_file_write(const struct hist_where *place, char *text, size_t size);
int states_file_truncate(const struct hist_where *place);

/* The site of task_time while it is being fired, and otherwise NULL. */
struct hist_site *states_site(void);
bool states_want(s32 pid);

/* Follows the wanted tasks that a census has placed, from @time on. */
void states_begin(u64 time);

/* No thread is in sight until its first switch after @until. */
void states_note_gap(u64 until);

/* Returns whether @record is to be used. The stretches that it ends then have it as their cause. */
bool states_take(const struct record *record);

/*
 * Returns the thread of @task, which begins to be followed if it is wanted; or NULL. It is then
 * on a CPU, or with @departure off it.
 */
struct hist_thread *states_join(struct task *task, const struct hist_departure *departure);

/* Reports the time of a followed @task up to @now. */
void states_cut(struct task *task, u64 now);

/* Follows @task no more. */
void states_drop(struct task *task);

/* Reports the time that @task has run, and follows it no more. */
void states_leave(struct task *task);

/* @stack is the one with which @task sleeps, or NULL if it stays runnable. */
struct hist_departure states_departure(const struct task *task, const unsigned long *stack);

#endif /* USER_STATES_H */
