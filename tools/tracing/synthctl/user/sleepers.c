// SPDX-License-Identifier: GPL-2.0
/*
 * The file stack in /proc leaves out the scheduler's functions, among which are such telling
 * ones as do_nanosleep(). So while the file is read, a kprobe sees each frame before the kernel
 * decides on it. A task that switches after that brings a newer stack with its event.
 */
#include <hist/glue/user/user.h>
#include <search.h>
#include <unistd.h>

#include "system/symbols.h"
#include "user/ids.h"
#include "user/sleepers.h"
#include "user/stacks.h"
#include "user/watch.h"
#include "util/util.h"

/* The frames of so many stacks fit the buffer many times over. */
#define BATCH 64

/* A walk begins in the code that switches, at most this many frames within __schedule(). */
#define SWITCH_FRAMES 3

/**
 * struct sleeper - a task whose stack has been asked for
 * @pid: its id
 * @from: when the read of its file began
 * @until: when that ended
 * @is_walked: @stack comes from the kprobe
 * @has_switched: @stack comes from an event, and is final
 * @stack: the number of frames, and the frames
 */
struct sleeper {
	s32 pid;
	u64 from, until;
	bool is_walked, has_switched;
	unsigned long stack[1 + SWITCH_FRAMES + HIST_MAX_STACK_DEPTH];
};

static void *sleepers;

/* Those whose frames may not all have been delivered. */
static struct sleeper *batch[BATCH];
static size_t nr_in_batch;

static s32 own_pid;

/* The frame in __schedule() with which the stack of every sched_switch begins, or 0. */
static unsigned long switch_frame;

static int compare_pids(const void *left, const void *right)
{
	const struct sleeper *a = left, *b = right;

	return (a->pid > b->pid) - (a->pid < b->pid);
}

static struct sleeper *find(s32 pid)
{
	struct sleeper **found = tfind(&(struct sleeper){ pid }, &sleepers, compare_pids);

	return found ? *found : NULL;
}

static void hear_frame(void *data, const struct record *record)
{
	for (size_t i = 0; i < nr_in_batch && record_pid(record) == own_pid; i++) {
		struct sleeper *sleeper = batch[i];

		if (record->time < sleeper->from || record->time > sleeper->until ||
		    sleeper->has_switched)
			continue;
		if (!sleeper->is_walked)
			sleeper->stack[0] = 0;
		sleeper->is_walked = true;
		if (sleeper->stack[0] + 1 < countof(sleeper->stack))
			sleeper->stack[++sleeper->stack[0]] = watch_number(data, record, 0);
	}
}

static void hear_switch(void *data, const struct record *record)
{
	unsigned long stack[1 + HIST_MAX_STACK_DEPTH];
	struct sleeper *sleeper;

	if (!record->depth)
		return;
	stack_of_record(record, stack);
	switch_frame = stack[0] ? stack[1] : switch_frame;
	sleeper = find(record_pid(record));
	if (!sleeper)
		return;
	memcpy(sleeper->stack, stack, (1 + stack[0]) * sizeof(*stack));
	sleeper->has_switched = true;
}

static struct watch frames = { { .name = "frame", .hear = hear_frame }, { { "at", 4 } } };

static struct watch switches = {
	{ "sched", "sched_switch", .is_passive = true, .order = ORDER_WAITS, .hear = hear_switch },
};

/* Without the probe, the text of the file has to do. */
static void begin(void)
{
	own_pid = id_from_ours(gettid());
	stacks_start();
	if (!watch_is_on(&frames))
		watch_start_probe(&frames, "stack_trace_consume_entry_nosched", "at=$arg2");
	watch_start(&switches);
}

void sleepers_read(const struct proc_thread *thread, s32 pid)
{
	autofree char *text = NULL;
	struct sleeper *sleeper = must_zalloc(1, sizeof(*sleeper));

	if (!sleepers)
		begin();
	if (nr_in_batch == BATCH)
		reader_sync(run_reader);
	*sleeper = (struct sleeper){ pid, local_clock(), U64_MAX };
	reader_lock(run_reader);
	nr_in_batch %= BATCH;
	batch[nr_in_batch++] = sleeper;
	must(tsearch(sleeper, &sleepers, compare_pids));
	reader_unlock(run_reader);

	text = proc_text(thread, "stack");
	reader_lock(run_reader);
	sleeper->until = local_clock();
	if (!watch_is_on(&frames) && !sleeper->has_switched)
		stack_of_text(text, sleeper->stack);
	reader_unlock(run_reader);
}

/* A task has stopped a little further into __schedule() than where the event is. */
void sleepers_stack(s32 pid, unsigned long *stack)
{
	struct sleeper *sleeper = find(pid);
	unsigned long first = 1;

	if (!sleeper)
		return;
	for (unsigned long i = 1; switch_frame && i <= SWITCH_FRAMES; i++) {
		if (i <= sleeper->stack[0] &&
		    symbol_at(sleeper->stack[i]) == symbol_at(switch_frame)) {
			sleeper->stack[i] = switch_frame;
			first = i;
			break;
		}
	}
	stack[0] = min_t(u64, sleeper->stack[0] + 1 - first, HIST_MAX_STACK_DEPTH);
	memcpy(stack + 1, sleeper->stack + first, stack[0] * sizeof(*stack));
}

void sleepers_forget(void)
{
	if (!sleepers)
		return;
	watch_stop(&switches);
	tdestroy(sleepers, free);
	sleepers = NULL;
	nr_in_batch = 0;
}
