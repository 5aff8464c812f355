// SPDX-License-Identifier: GPL-2.0
/*
 * The file stack in /proc leaves out the scheduler's functions, among which are such telling
 * ones as do_nanosleep(). So while the file is read, a kprobe sees each frame before the kernel
 * decides on it. A task that switches after that brings a newer stack with its event.
 */
#include <hist/glue/user/user.h>
#include <search.h>
#include <unistd.h>

#include "system/btf.h"
#include "system/map_watch.h"
#include "system/symbols.h"
#include "user/ids.h"
#include "user/samples.h"
#include "user/sleepers.h"
#include "user/stack_ids.h"
#include "user/stacks.h"
#include "user/watch.h"
#include "util/words.h"

/* The frames of so many stacks fit the buffer many times over. */
#define BATCH 64

/* A walk begins in the code that switches, at most this many frames within __schedule(). */
#define SWITCH_FRAMES 3

/*
 * On x86-64 a task's registers of user space lie at the end of its kernel stack, or two words
 * before that. A kprobe fetches these last words for both sizes that such a stack can have.
 */
#define LAST_WORDS	23
#define STACK_BYTES	16384
enum { REG_BP = 4, REG_IP = 16, REG_CS, REG_SP = 19, REG_SS, NR_REGS };
enum { USER32_CS = 0x23, USER_SS = 0x2b, USER_CS = 0x33 };

/**
 * struct sleeper - a task whose stack has been asked for
 * @pid: its id
 * @from: when the read of its file began
 * @until: when that ended
 * @is_walked: @stack comes from the kprobe
 * @has_switched: @stack comes from an event, and is final
 * @in_user: it has a user stack, which is wanted
 * @tgid: its process
 * @cs: its code segment, once that and the next three are known
 * @ip: its instruction pointer
 * @sp: its stack pointer
 * @bp: its frame pointer
 * @walk: of its user stack, or NULL
 * @walked: when that was made
 * @stack: the number of frames, and the frames
 */
struct sleeper {
	s32 pid;
	u64 from, until;
	bool is_walked, has_switched, in_user;
	s32 tgid;
	u64 cs, ip, sp, bp;
	struct walk *walk;
	u64 walked;
	unsigned long stack[SWITCH_FRAMES + HIST_DEEP_WORDS];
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

/* The sleeper whose file was being read when a kprobe made @record, or NULL. */
static struct sleeper *being_read(const struct record *record)
{
	for (size_t i = 0; i < nr_in_batch && record_pid(record) == own_pid; i++)
		if (record->time >= batch[i]->from && record->time <= batch[i]->until)
			return batch[i];
	return NULL;
}

static void hear_frame(void *data, const struct record *record)
{
	struct sleeper *sleeper = being_read(record);

	if (!sleeper || sleeper->has_switched)
		return;
	if (!sleeper->is_walked)
		sleeper->stack[0] = 0;
	sleeper->is_walked = true;
	if (sleeper->stack[0] + 1 < countof(sleeper->stack))
		sleeper->stack[++sleeper->stack[0]] = watch_number(data, record, 0);
}

static void hear_registers(void *data, const struct record *record)
{
	struct sleeper *sleeper = being_read(record);

	for (int place = 0; sleeper && !sleeper->cs && place < 4; place++) {
		u64 regs[NR_REGS];
		u16 cs;

		memcpy(regs, watch_bytes(data, record, place / 2) +
			     place % 2 * (LAST_WORDS - NR_REGS) * sizeof(u64), sizeof(regs));
		cs = regs[REG_CS];
		if ((cs != USER_CS && cs != USER32_CS) || (u16)regs[REG_SS] != USER_SS)
			continue;
		sleeper->cs = cs;
		sleeper->ip = regs[REG_IP];
		sleeper->sp = regs[REG_SP];
		sleeper->bp = regs[REG_BP];
	}
}

static void hear_switch(void *data, const struct record *record)
{
	struct sleeper *sleeper = find(record_pid(record));
	unsigned long stack[HIST_DEEP_WORDS];

	if (sleeper && sleeper->in_user) {
		free(sleeper->walk);
		sleeper->walk = samples_walk(record);
		sleeper->walked = record->time;
	}
	if (!record->depth)
		return;
	stack_of_record(record, stack, HIST_DEEP_WORDS - 1);
	switch_frame = stack[0] ? stack[1] : switch_frame;
	if (!sleeper)
		return;
	memcpy(sleeper->stack, stack, (1 + stack[0]) * sizeof(*stack));
	sleeper->has_switched = true;
}

static struct watch frames = { { .name = "frame", .hear = hear_frame }, { { "at", 4 } } };

static struct watch registers = {
	{ .name = "registers", .hear = hear_registers },
	{ { "usual", LAST_WORDS * sizeof(u64) }, { "large", LAST_WORDS * sizeof(u64) } },
};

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

/* Without the probe, the user stacks of the tasks that sleep already are lost. */
static void probe_registers(void)
{
#ifdef __x86_64__
	static bool has_tried;
	int stack = has_tried ? -1 : btf_offset("task_struct.stack");
	int last = STACK_BYTES - LAST_WORDS * sizeof(u64);
	const char *fetch;

	has_tried = true;
	btf_forget();
	if (stack < 0)
		return;
	fetch = textf("(+%d($arg1)):x64[%d]", stack, LAST_WORDS);
	watch_start_probe(&registers, "stack_trace_save_tsk",
			  textf("usual=+%d%s large=+%d%s", last, fetch, last + STACK_BYTES, fetch));
#endif
}

void sleepers_read(const struct proc_thread *thread, s32 pid, bool in_user)
{
	autofree char *text = NULL;
	struct sleeper *sleeper = must_zalloc(1, sizeof(*sleeper));

	if (!sleepers)
		begin();
	if (in_user && !watch_is_on(&registers))
		probe_registers();
	if (nr_in_batch == BATCH)
		reader_sync(run_reader);
	*sleeper = (struct sleeper){
		pid, local_clock(), U64_MAX, .in_user = in_user && !thread->is_kernels,
		.tgid = thread->tgid,
	};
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

/* If the task runs meanwhile, its next switch brings a walk that replaces this one. */
static void walk_one(const void *node, VISIT visit, int depth)
{
	struct sleeper *sleeper = *(struct sleeper *const *)node;
	u64 now = local_clock();
	struct walk *walk;

	if ((visit != postorder && visit != leaf) || !sleeper->in_user || !sleeper->cs)
		return;
	walk = walk_of_process(sleeper->tgid, sleeper->ip, sleeper->sp, sleeper->bp,
			       sleeper->cs == USER32_CS);
	reader_lock(run_reader);
	if (!sleeper->walked) {
		swap(sleeper->walk, walk);
		sleeper->walked = now;
	}
	reader_unlock(run_reader);
	free(walk);
}

void sleepers_walk(void)
{
	if (!watch_is_on(&registers))
		return;
	reader_sync(run_reader);
	map_watch_update();
	twalk(sleepers, walk_one);
}

u64 sleepers_user_stack(s32 pid, struct hist_stacks *stacks)
{
	const struct sleeper *sleeper = find(pid);

	return sleeper && sleeper->in_user ?
		stack_id_with(stacks, NULL, sleeper->walk, sleeper->walked) : HIST_NO_STACK;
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
	stack[0] = min_t(u64, sleeper->stack[0] + 1 - first, HIST_DEEP_WORDS - 1);
	memcpy(stack + 1, sleeper->stack + first, stack[0] * sizeof(*stack));
}

static void free_sleeper(void *sleeper)
{
	free(((struct sleeper *)sleeper)->walk);
	free(sleeper);
}

void sleepers_forget(void)
{
	if (!sleepers)
		return;
	watch_stop(&switches);
	tdestroy(sleepers, free_sleeper);
	sleepers = NULL;
	nr_in_batch = 0;
}
