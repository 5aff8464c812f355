// SPDX-License-Identifier: GPL-2.0
/* A kernel stack comes from the trace buffer, and a user stack from a sample of perf. */
#include "user/samples.h"
#include "user/sites.h"
#include "user/stack_ids.h"
#include "user/stacks.h"
#include "user/watch.h"
#include "util/util.h"

/* In common_flags: an interrupt, a softirq or an NMI */
#define FLAGS_NOT_IN_TASK 0x58

u64 stack_id_in_kernel(struct hist_stacks *stacks, const unsigned long *kernel)
{
	return hist_stacks_add(stacks, &(struct hist_stack){ kernel });
}

u64 stack_id_with(struct hist_stacks *stacks, const unsigned long *kernel, const struct walk *walk,
		  u64 time)
{
	if (!walk)
		return HIST_LOST_STACK;
	return hist_stacks_add(stacks, &(struct hist_stack){
		kernel, walk->words, walk->nr, walk->pid, .time = walk->nr ? time : 0,
	});
}

/* perf does not sample the idle task, which has no user stack anyway. */
static u64 id_of_record(struct hist_stacks *stacks, const struct record *record,
			const unsigned long *kernel)
{
	autofree struct walk *walk = NULL;

	if (!record_pid(record))
		return stack_id_in_kernel(stacks, kernel);
	walk = samples_walk(record);
	return stack_id_with(stacks, kernel, walk, record->time);
}

u64 stack_id_in_user(struct hist_stacks *stacks, const struct record *record)
{
	return id_of_record(stacks, record, NULL);
}

u64 stack_id_in_full(struct hist_stacks *stacks, const struct record *record,
		     const unsigned long *kernel)
{
	if (!reader_is_live(run_reader) ||
	    (((const struct record_common *)record->data)->flags & FLAGS_NOT_IN_TASK))
		return stack_id_in_kernel(stacks, kernel);
	return id_of_record(stacks, record, kernel);
}

void hist_unwind_user(unsigned long *stack)
{
	autofree struct walk *walk = samples_walk(running);

	if (walk)
		hist_user_frames(walk->words, walk->nr, stack);
}

static void *get_stacks(struct hist_instance *instance)
{
	return hist_stacks_get(instance);
}

static void put_stacks(void *stacks)
{
	hist_stacks_put(stacks);
}

static u64 take_kernel(void *stacks, const struct hist_event *event)
{
	unsigned long stack[HIST_DEEP_WORDS];

	stack_of_record(running, stack, HIST_DEEP_WORDS - 1);
	return stack_id_in_kernel(stacks, stack);
}

static u64 take_full(void *stacks, const struct hist_event *event)
{
	unsigned long stack[HIST_DEEP_WORDS];

	stack_of_record(running, stack, HIST_DEEP_WORDS - 1);
	return stack_id_in_full(stacks, running, stack);
}

static u64 take_user(void *stacks, const struct hist_event *event)
{
	return stack_id_in_user(stacks, running);
}

const struct hist_function stack_functions[] = {
	{ "kernel_stack_id", 0, HIST_TYPE_U64, get_stacks, put_stacks, .of_event = take_kernel },
	{ "full_stack_id", 0, HIST_TYPE_U64, get_stacks, put_stacks, .of_event = take_full },
	{ "user_stack_id", 0, HIST_TYPE_U64, get_stacks, put_stacks, .of_event = take_user },
	{}
};
