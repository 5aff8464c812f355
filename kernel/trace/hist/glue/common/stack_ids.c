// SPDX-License-Identifier: GPL-2.0
/* The functions with which a trigger asks for the id of a stack, such as user_stack_id(). */
#include <linux/pid_namespace.h>
#include <linux/slab.h>

#include "../../core/env.h"
#include "functions.h"
#include "scratch.h"
#include "stack_ids.h"

int hist_taker_open(struct hist_stack_taker *taker, const struct hist_instance *instance)
{
	struct hist_stacks *stacks = hist_stacks_get(instance);

	if (IS_ERR(stacks))
		return PTR_ERR(stacks);
	*taker = (struct hist_stack_taker){ stacks, get_pid_ns(task_active_pid_ns(current)) };
	return 0;
}

void hist_taker_close(struct hist_stack_taker *taker)
{
	if (!taker->stacks)
		return;
	put_pid_ns(taker->ns);
	hist_stacks_put(taker->stacks);
}

static void *get_taker(struct hist_instance *instance)
{
	struct hist_stack_taker *taker = kzalloc(sizeof(*taker), GFP_KERNEL);

	if (taker && !hist_taker_open(taker, instance))
		return taker;
	kfree(taker);
	return ERR_PTR(-ENOMEM);
}

static void put_taker(void *taker)
{
	hist_taker_close(taker);
	kfree(taker);
}

static void *get_user_taker(struct hist_instance *instance)
{
	struct hist_stack_taker *taker = get_taker(instance);

	if (!IS_ERR(taker))
		taker->stacks->user_walks++;
	return taker;
}

static void put_user_taker(void *state)
{
	struct hist_stack_taker *taker = state;

	taker->stacks->user_walks--;
	put_taker(taker);
}

static __always_inline u64 take(void *taker, const struct hist_event *event, bool is_full)
{
	unsigned long *stack = hist_scratch_top();
	u64 id;

	if (!hist_scratch_take(stack, HIST_DEEP_WORDS * sizeof(u64)))
		return HIST_LOST_STACK;
	stack[0] = 0;
	hist_unwind(event, stack, HIST_DEEP_WORDS - 1);
	id = is_full ? hist_full_stack_id(taker, stack) : hist_kernel_stack_id(taker, stack);
	hist_scratch_return(stack);
	return id;
}

static u64 take_kernel(void *taker, const struct hist_event *event)
{
	return take(taker, event, false);
}

static u64 take_full(void *taker, const struct hist_event *event)
{
	return take(taker, event, true);
}

static u64 take_user(void *taker, const struct hist_event *event)
{
	return hist_current_stack_id(taker, NULL);
}

const struct hist_function hist_stack_functions[] = {
	{ "kernel_stack_id", 0, HIST_TYPE_U64, get_taker, put_taker, .of_event = take_kernel },
	{ "full_stack_id", 0, HIST_TYPE_U64, get_taker, put_taker, .of_event = take_full },
	{ "user_stack_id", 0, HIST_TYPE_U64, get_user_taker, put_user_taker,
	  .of_event = take_user },
	{}
};
