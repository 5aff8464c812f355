/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A task that sleeps through a whole measurement has no event in it. A census fires
 * task_census for each task that is off the CPU, so that triggers can start or end its wait
 * there and then.
 */
#ifndef _HIST_CENSUS_H
#define _HIST_CENSUS_H

#include "stack_ids.h"
#include "switch_stack.h"

/**
 * struct hist_census - one census
 * @site: task_census, in the instance whose file was written
 * @round: the number that was written
 * @switch_site: is filled in by hist_census_take()
 * @taker: is open if something in the instance uses the ids of stacks
 * @reads_users: something uses those of user stacks
 * @target: then the only tasks whose user stacks are read, or NULL for all
 * @frames: room for a kernel stack
 * @stack_id: that of the task at hand
 * @user_stack: likewise
 * @tries: how often it may yet be found to have run since @user_stack was taken
 * @has_run: it has been, and was not reported
 */
struct hist_census {
	struct hist_site *site;
	u64 round;
	struct hist_switch_site switch_site;
	struct hist_stack_taker taker;
	bool reads_users;
	struct hist_target *target;
	unsigned long *frames;
	u64 stack_id;
	struct hist_sleeper_stack user_stack;
	unsigned int tries;
	bool has_run;
};

/* These two need the lock of commands. After a failure of the first, the second is not called. */
int hist_census_open(struct hist_census *census, struct hist_site *site, u64 round);
void hist_census_close(struct hist_census *census);

int hist_visit_tasks(void (*visit)(void *data, struct task_struct *task), void *data);
int hist_census_take(struct hist_census *census);
void hist_census_report(struct hist_census *census, struct task_struct *task);

/*
 * Each home defines these two. Unless @task is on a CPU, the first keeps it from getting one
 * while it calls hist_census_report() with interrupts off. The second fires the event, whose
 * @stack has the number of frames and then the frames.
 */
void hist_census_hold(struct hist_census *census, struct task_struct *task);
void hist_census_fire(const struct hist_census *census, struct task_struct *task, long state,
		      const unsigned long *stack);

#endif /* _HIST_CENSUS_H */
