// SPDX-License-Identifier: GPL-2.0
/* A "start" only takes effect when the engine starts, as a trigger does. */
#include <hist/glue/standalone/task_time.h>

#include "system/syscalls.h"
#include "user/blocker.h"
#include "user/calls.h"
#include "user/cpus.h"
#include "user/facts.h"
#include "user/formats.h"
#include "user/sites.h"
#include "user/sleepers.h"
#include "user/stack_ids.h"
#include "user/states.h"
#include "user/target.h"
#include "user/trail.h"
#include "util/util.h"

/* No event of the kernel has this number. */
#define TASK_TIME_ID	0xfffb

/**
 * struct followed - a thread that is followed
 * @thread: its state. It comes first.
 * @task: whose it is
 * @stack: if trails are kept, its kernel stack, which then has no id
 */
struct followed {
	struct hist_thread thread;
	struct task *task;
	struct shared_stack *stack;
};

const struct hist_states_request *states_asked;
struct hist_stacks *states_stacks;
bool trails_are_kept;
struct hist_rule_cache state_rules;

static struct hist_site *site;

/* Records before @sight_from are not used. Until one has been, no thread is in sight. */
static u64 sight_from = U64_MAX;
static bool has_sight;

/* The time, the CPU and the task of what is happening. */
static struct record cause;
static s32 cause_pid;

void states_describe(struct hist_site *own)
{
	own->id = TASK_TIME_ID;
	own->fields = hist_task_time_fields;
	own->nr_fields = HIST_TASK_TIME_FIELDS;
	own->print_format = HIST_TASK_TIME_FORMAT;
}

struct hist_site *states_site(void)
{
	return site;
}

bool states_want(s32 pid)
{
	return states_asked && pid > 0 &&
	       (trails_are_kept || !target_is_set() || target_includes(pid));
}

bool states_take(const struct record *record)
{
	cause.time = record->time;
	cause.cpu = record->cpu;
	cause_pid = record_pid(record);
	has_sight |= record->time >= sight_from;
	return record->time >= sight_from;
}

static void report(struct hist_thread *thread, const struct hist_stretch *stretch)
{
	s32 pid = container_of(thread, struct followed, thread)->task->pid;
	struct hist_record_header *header = hist_task_time_record(pid, facts_comm(pid), stretch);

	if (!header) {
		hist_site_lose(site, HIST_TOO_DEEP, 1);
		return;
	}
	*header = (struct hist_record_header){ TASK_TIME_ID, .common_pid = cause_pid };
	cause.data = header;
	site_run(site, &cause);
	hist_scratch_return(header);
}

static void leave_mark(struct hist_thread *thread, const struct hist_stretch *stretch)
{
	const struct followed *followed = container_of(thread, struct followed, thread);
	const struct task *task = followed->task;
	struct mark mark = mark_of(stretch, task->trail->end);

	memcpy(mark.comm, facts_comm(task->pid), COMM_SIZE);
	mark.pid = task->pid;
	mark.cpu = task->cpu;
	mark.phase = stretch->state == HIST_STATE_UNKNOWN ? HIST_OUT_OF_SIGHT : thread->phase;
	mark.goes_on = mark.phase == HIST_QUEUED && mark.end < thread->since;
	trail_add(task->trail, mark,
		  stretch->stacks[HIST_KERNEL_STACK] ? followed->stack->frames : NULL);
}

void states_keep_stack(struct hist_thread *thread, const unsigned long *stack)
{
	struct followed *followed = container_of(thread, struct followed, thread);
	struct shared_stack *old = followed->stack;

	if (trails_are_kept) {
		followed->stack = shared_stack_get(stack);
		shared_stack_put(old);
		thread->stacks[HIST_KERNEL_STACK] = true;
	} else if (states_asked->stacks[HIST_KERNEL_STACK]) {
		thread->stacks[HIST_KERNEL_STACK] = stack_id_in_kernel(states_stacks, stack);
	}
}

static struct hist_thread *add_thread(struct task *task)
{
	struct followed *followed = must_zalloc(1, sizeof(*followed));

	followed->task = task;
	hist_thread_prepare(&followed->thread, trails_are_kept ? leave_mark : report,
			    states_asked->stacks);
	if (trails_are_kept)
		task->trail = trail_resume(task->trail, cause.time);
	return &followed->thread;
}

struct hist_thread *states_join(struct task *task, const struct hist_departure *departure)
{
	if (likely(task->thread) || !states_want(task->pid))
		return task->thread;
	task->thread = add_thread(task);
	hist_thread_begin(task->thread, departure, cause.time);
	return task->thread;
}

void states_drop(struct task *task)
{
	if (task->thread)
		shared_stack_put(container_of(task->thread, struct followed, thread)->stack);
	free(task->thread);
	task->thread = NULL;
}

static void drop(struct task *task, void *unused)
{
	states_drop(task);
}

void states_leave(struct task *task)
{
	if (task->thread)
		hist_thread_leave(task->thread, NULL, cause.time);
	states_drop(task);
}

struct hist_departure states_departure(const struct task *task, const unsigned long *stack)
{
	struct hist_departure departure = {
		.rule = stack ? hist_sleeper_rule(&state_rules, stack) : NULL,
		.is_stalled = task->stalls,
		.syscall = task->syscall,
	};

	if (task->syscall >= 0 && task->is_compat)
		departure.syscall += SYSCALL_COMPAT;
	if (stack && task->has_futex)
		departure.rule = hist_futex_rule(departure.rule, task->futex_op, task->futex_word);
	return departure;
}

static void join_placed(struct task *task, void *unused)
{
	unsigned long stack[HIST_DEEP_WORDS] = {}, depth;
	struct hist_departure departure;
	struct hist_thread *thread;

	if (!task_is_placed(task) || !states_want(task->pid))
		return;
	if (task->state == STATE_ON_CPU) {
		states_join(task, NULL);
	} else if (!(task->state & STATE_GONE)) {
		sleepers_stack(task->pid, stack);
		depth = stack[0];
		hist_shallow(stack);
		departure = states_departure(task, task_is_queued(task) ? NULL : stack);
		thread = states_join(task, &departure);
		stack[0] = depth;
		states_keep_stack(thread, stack);
		if (states_asked->stacks[HIST_USER_STACK])
			thread->stacks[HIST_USER_STACK] =
				sleepers_user_stack(task->pid, states_stacks);
	}
}

void states_begin(u64 time)
{
	if (!states_asked)
		return;
	sight_from = time;
	has_sight = true;
	cause.time = time;
	tasks_visit(join_placed, NULL);
}

void states_cut(struct task *task, u64 now)
{
	struct hist_thread *thread = task->thread;

	hist_thread_cut(thread, blocker_shares(task, now, hist_thread_queued_for(thread, now)),
			now);
}

/* The last switch of a task that has exited may have been lost. */
static void cut_task(struct task *task, void *unused)
{
	if (task->thread && task->thread->phase == HIST_OUT_OF_SIGHT && task_has_exited(task))
		states_drop(task);
	else if (task->thread)
		states_cut(task, cause.time);
}

static void visit_now(void (*visit)(struct task *task, void *unused))
{
	if (!run_reader)
		return;
	cause = (struct record){ reader_time(run_reader) };
	cause_pid = 0;
	tasks_visit(visit, NULL);
}

/* What is known up to the gap is reported first, or it would become unknown too. */
static void lose_sight(struct task *task, void *unused)
{
	calls_forget(task);
	if (!task->thread || task->thread->phase == HIST_OUT_OF_SIGHT)
		return;
	cut_task(task, NULL);
	if (task->thread)
		hist_thread_lose_sight(task->thread);
}

void states_note_gap(u64 until)
{
	if (until <= sight_from)
		return;
	if (has_sight)
		visit_now(lose_sight);
	has_sight = false;
	sight_from = until;
}

void states_keep_trails(void)
{
	static const struct hist_states_request with_stacks = {
		HIST_STATES_START, .stacks[HIST_KERNEL_STACK] = true,
	};

	states_asked = &with_stacks;
	trails_are_kept = true;
}

void states_stop(void)
{
	if (trails_are_kept)
		states_asked = NULL;
	trails_are_kept = false;
	sight_from = U64_MAX;
}

static int ask(const struct hist_where *place, const struct hist_states_request *request)
{
	static struct hist_states_request kept;
	struct hist_site *own = hist_site_look_up(place->instance, OWN_SYSTEM, HIST_TASK_TIME_NAME);

	if (IS_ERR(own))
		return PTR_ERR(own);
	if (states_asked || run_reader)
		return -EBUSY;
	states_stacks = hist_states_have_stacks(request) ? hist_stacks_get(place->instance) : NULL;
	if (IS_ERR(states_stacks))
		return PTR_ERR(states_stacks);
	kept = *request;
	states_asked = &kept;
	site = own;
	site->holds++;
	return 0;
}

int states_file_truncate(const struct hist_where *place)
{
	if (!site)
		return 0;
	visit_now(cut_task);
	visit_now(drop);
	sight_from = U64_MAX;
	states_asked = NULL;
	if (states_stacks)
		hist_stacks_put(states_stacks);
	site->holds--;
	site = NULL;
	return 0;
}

int states_file_write(const struct hist_where *place, char *text, size_t size)
{
	autofree char *command = must_copy(text);
	struct hist_states_request request;

	if (hist_states_parse(text, &request)) {
		hist_log(place->instance, "hist_states", HIST_STATES_USAGE, strim(command), 0);
		return -EINVAL;
	}
	if (request.verb == HIST_STATES_START)
		return ask(place, &request);
	if (request.verb == HIST_STATES_STOP)
		return states_file_truncate(place);
	visit_now(cut_task);
	return states_asked ? 0 : -ENOENT;
}

void states_file_show(struct seq_file *m, const struct hist_where *place)
{
	hist_states_print(m, states_asked ?: &(struct hist_states_request){ HIST_STATES_STOP });
}
