/* SPDX-License-Identifier: GPL-2.0 */
/* Takes the stacks of tasks, and gives their ids in the store of an instance. */
#ifndef _HIST_STACK_IDS_H
#define _HIST_STACK_IDS_H

#include "../../base/event.h"
#include "../../stacks/store.h"
#include "task_context.h"

struct pid_namespace;
struct task_struct;

/**
 * struct hist_stack_taker - one user of a store
 * @stacks: the store, or NULL if this is not open
 * @ns: the pid namespace of the task that has opened it, in which the store gets its pids
 */
struct hist_stack_taker {
	struct hist_stacks *stacks;
	struct pid_namespace *ns;
};

/* These need the lock of commands. The first returns 0 or -ENOMEM. */
int hist_taker_open(struct hist_stack_taker *taker, const struct hist_instance *instance);
void hist_taker_close(struct hist_stack_taker *taker);

/*
 * These work in any context, with preemption off. @kernel is a stack of at most %HIST_DEEP_WORDS,
 * or NULL. The second adds the current task's part in user space to it.
 */
static inline u64 hist_kernel_stack_id(const struct hist_stack_taker *taker,
				       const unsigned long *kernel)
{
	return hist_stacks_add(taker->stacks, &(struct hist_stack){ kernel });
}

u64 hist_current_stack_id(const struct hist_stack_taker *taker, const unsigned long *kernel);

/* An interrupt has nothing to do with the program that it has landed in. */
static inline u64 hist_full_stack_id(const struct hist_stack_taker *taker,
				     const unsigned long *kernel)
{
	return hist_is_called_by_task() ? hist_current_stack_id(taker, kernel) :
					  hist_kernel_stack_id(taker, kernel);
}

/**
 * struct hist_sleeper_stack - the user stack of another task
 * @id: its id
 * @switches: how often the task had left a CPU before it was taken
 */
struct hist_sleeper_stack {
	u64 id;
	unsigned long switches;
};

/*
 * To read another task's memory may sleep, so the first of these is called before the task is
 * held off its CPU. The second is called while it is, and tells whether it has not run since.
 */
struct hist_sleeper_stack hist_take_sleeper_stack(const struct hist_stack_taker *taker,
						  struct task_struct *task);
bool hist_sleeper_stack_holds(const struct hist_sleeper_stack *stack,
			      const struct task_struct *task);

#endif /* _HIST_STACK_IDS_H */
