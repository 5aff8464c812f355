/* SPDX-License-Identifier: GPL-2.0 */
/* The stack of a task that is off the CPU, as common_stacktrace saw it at sched_switch. */
#ifndef _HIST_SWITCH_STACK_H
#define _HIST_SWITCH_STACK_H

struct task_struct;

/**
 * struct hist_switch_site - where the scheduler switches tasks
 * @start: the address of __schedule()
 * @size: its size; 0 in a kernel without symbols
 * @first_frame: the address in it with which stacks at sched_switch begin, or 0 if
 *	they begin with its caller
 */
struct hist_switch_site {
	unsigned long start, size, first_frame;
};

int hist_switch_site_find(struct hist_switch_site *site);
void hist_switch_stack(const struct hist_switch_site *site, struct task_struct *task,
		       unsigned long *stack);

#endif /* _HIST_SWITCH_STACK_H */
