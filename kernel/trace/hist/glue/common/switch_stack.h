/* SPDX-License-Identifier: GPL-2.0 */
/* The stack of a task that is off the CPU, as common_stacktrace saw it at sched_switch. */
#ifndef _HIST_SWITCH_STACK_H
#define _HIST_SWITCH_STACK_H

#include <linux/types.h>

struct task_struct;

/**
 * struct hist_switch_site - where the scheduler switches tasks
 * @start: the address of __schedule()
 * @size: its size; 0 in a kernel without symbols
 * @first_frame: the address in it with which stacks at sched_switch begin, or 0 if
 *	they begin with its caller
 * @calls_probe: it called the probe that measured this, with no function between the two
 */
struct hist_switch_site {
	unsigned long start, size, first_frame;
	bool calls_probe;
};

int hist_switch_site_find(struct hist_switch_site *site);
void hist_switch_stack(const struct hist_switch_site *site, struct task_struct *task,
		       unsigned long *stack, unsigned int depth);

/*
 * Each home defines these two. The first tells whether a stack at sched_switch now begins in
 * __schedule(), or with its caller. The second gives @take each return address on the stack of
 * a task that is off the CPU, with those of the scheduler, until @take returns false.
 */
bool hist_stacks_begin_in_schedule(const struct hist_switch_site *site);
void hist_walk_stack(bool (*take)(void *data, unsigned long address), void *data,
		     struct task_struct *task);

#endif /* _HIST_SWITCH_STACK_H */
