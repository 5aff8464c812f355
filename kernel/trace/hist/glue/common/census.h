/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A task that sleeps through a whole measurement has no event in it. A census fires
 * task_census for each task that is off the CPU, so that triggers can start or end its wait
 * there and then.
 */
#ifndef _HIST_CENSUS_H
#define _HIST_CENSUS_H

#include "switch_stack.h"

/**
 * struct hist_census - one census
 * @site: task_census, in the instance whose file was written
 * @round: the number that was written
 * @switch_site: is filled in by hist_census_take()
 */
struct hist_census {
	struct hist_site *site;
	u64 round;
	struct hist_switch_site switch_site;
};

int hist_visit_tasks(void (*visit)(void *data, struct task_struct *task), void *data);
int hist_census_take(struct hist_census *census);
void hist_census_report(const struct hist_census *census, struct task_struct *task);

/*
 * Each home defines these two. Unless @task is on a CPU, the first keeps it from getting one
 * while it calls hist_census_report() with interrupts off. The second fires the event, whose
 * @stack has the number of frames and then the frames.
 */
void hist_census_hold(struct hist_census *census, struct task_struct *task);
void hist_census_fire(const struct hist_census *census, struct task_struct *task, long state,
		      const unsigned long *stack);

#endif /* _HIST_CENSUS_H */
