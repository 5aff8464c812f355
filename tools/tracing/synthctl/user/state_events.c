// SPDX-License-Identifier: GPL-2.0
/*
 * Tells the followed threads of switches, wakeups and reclaim, and follows what each CPU does in
 * place of its task. These watches run after cpus.c and blocker.c have seen the same record.
 */
#include "record/io_devices.h"
#include "user/blocker.h"
#include "user/cpus.h"
#include "user/facts.h"
#include "user/samples.h"
#include "user/stack_ids.h"
#include "user/stacks.h"
#include "user/state_events.h"
#include "user/states.h"
#include "user/trail.h"
#include "util/util.h"

/* In common_flags */
#define FLAG_HARDIRQ 8

static struct hist_context *contexts;
static s64 tick_irq = -1;
static struct io_devices devices;

/* For each CPU, if trails are kept. */
static struct trail **cpu_trails;

/* Puts the time since the CPU's last mark down to @pid, and to the handler on top of it. */
static void mark_cpu(unsigned int cpu, s32 pid, u64 now)
{
	const struct hist_interrupt *handler = hist_context_top(&contexts[cpu]);
	struct trail *trail = cpu_trails ? cpu_trails[cpu] : NULL;
	struct mark mark = { .end = now, .pid = pid, .cpu = cpu, .phase = HIST_ON_CPU };

	if (!trail || now <= trail->end)
		return;
	hist_user_cpu = cpu;
	mark.start = trail->end;
	mark.state = handler ? HIST_STATE_INTERRUPTED : HIST_STATE_RUNNING;
	memcpy(mark.comm, facts_comm(pid), COMM_SIZE);
	if (handler)
		memcpy(mark.culprit, handler->who.comm, COMM_SIZE);
	trail_add(trail, mark, NULL);
}

const struct trail *state_events_cpu_trail(unsigned int cpu, s32 pid, u64 now)
{
	mark_cpu(cpu, pid, now);
	return cpu_trails[cpu];
}

/* A thread's time on the CPU is added up across interrupts, but a trail needs each piece. */
static void settle(struct hist_thread *thread, unsigned int cpu, u64 now)
{
	hist_thread_settle(thread, &contexts[cpu], now);
	if (trails_are_kept)
		hist_thread_cut(thread, NULL, now);
}

void state_events_catch_up(struct task *task, u64 now)
{
	if (task->thread && task->thread->phase == HIST_ON_CPU)
		settle(task->thread, task->cpu, now);
	else if (task->thread)
		states_cut(task, now);
}

/* Gives the thread that has caused @record the stacks of its own that are wanted. */
static void keep_stacks(struct hist_thread *thread, const struct record *record,
			const unsigned long *kernel)
{
	states_keep_stack(thread, kernel);
	if (states_asked->stacks[HIST_USER_STACK])
		thread->stacks[HIST_USER_STACK] = stack_id_in_user(states_stacks, record);
}

static bool is_sleep(s64 state)
{
	return state & U8_MAX;
}

/* A task that has left the target is noticed here. */
static void leave_cpu(struct task *task, const struct record *record)
{
	struct hist_thread *thread = states_join(task, NULL);
	unsigned long stack[HIST_DEEP_WORDS];
	struct hist_departure departure;

	if (!thread)
		return;
	if (trails_are_kept)
		settle(thread, record->cpu, record->time);
	if ((task->state & STATE_GONE) || !states_want(task->pid)) {
		states_leave(task);
		return;
	}
	stack_of_record(record, stack, HIST_DEEP_WORDS - 1);
	keep_stacks(thread, record, stack);
	departure = states_departure(task, is_sleep(task->state) ? hist_shallow(stack) : NULL);
	hist_thread_leave(thread, &departure, record->time);
}

/* Some kernels report that a task sleeps although a signal keeps it runnable. It is never woken. */
static void get_cpu(struct task *task, u64 now)
{
	struct hist_thread *thread = task->thread;

	if (!thread) {
		states_join(task, NULL);
		return;
	}
	if (thread->phase == HIST_ASLEEP)
		thread->phase = HIST_QUEUED;
	hist_thread_arrive(thread, blocker_shares(task, now, hist_thread_queued_for(thread, now)),
			   now);
}

enum { PREV_PID, PREV_STATE, NEXT_PID };

static void hear_switch(void *data, const struct record *record)
{
	hist_context_switch(&contexts[record->cpu]);
	mark_cpu(record->cpu, record_pid(record), record->time);
	if (!states_take(record))
		return;
	leave_cpu(task_get(watch_number(data, record, PREV_PID)), record);
	get_cpu(task_get(watch_number(data, record, NEXT_PID)), record->time);
}

static bool has_stack(void *data, const struct record *record)
{
	return watch_number(data, record, PREV_PID) &&
	       (!states_asked || states_asked->stacks[HIST_KERNEL_STACK] ||
		is_sleep(watch_number(data, record, PREV_STATE)));
}

/* Returns NULL in a hardware interrupt, which has nothing to do with the current task. */
static const struct hist_holder *current_task(const struct record *record,
					      struct hist_holder *holder)
{
	if (((const struct record_common *)record->data)->flags & FLAG_HARDIRQ)
		return NULL;
	hist_user_cpu = record->cpu;
	holder->pid = record_pid(record);
	holder->prio = task_get(holder->pid)->prio;
	memcpy(holder->comm, facts_comm(holder->pid), COMM_SIZE);
	return holder;
}

static void hear_waking(void *data, const struct record *record)
{
	const struct task *task = task_find(watch_number(data, record, 0));
	unsigned long stack[HIST_DEEP_WORDS];
	struct hist_holder current;
	struct hist_waker waker;

	if (!task || !task->thread || task->pid == record_pid(record) || !states_take(record))
		return;
	stack_of_record(record, stack, HIST_DEEP_WORDS - 1);
	if (task->thread->keeps_waker)
		task->thread->stacks[HIST_WAKER_STACK] =
			stack_id_in_full(states_stacks, record, stack);
	hist_context_blame(&contexts[record->cpu], current_task(record, &current),
			   hist_waker_rule(&state_rules, hist_shallow(stack)), &waker);
	hist_thread_waking(task->thread, &waker);
	/* What the waker does from here on has no part in the wait. */
	if (trails_are_kept && task->thread->phase == HIST_ASLEEP)
		hist_thread_wake(task->thread, record->time);
}

static void hear_wakeup(void *data, const struct record *record)
{
	static const struct hist_departure queued = { .syscall = -1 };
	struct task *task = task_get(watch_number(data, record, 0));

	if (task->pid == record_pid(record) || !states_take(record))
		return;
	if (task->thread)
		hist_thread_wake(task->thread, record->time);
	else if (!task_is_on_cpu(task))
		states_join(task, &queued);
}

/* The thread that has caused @record, if it is followed. */
static struct hist_thread *running_thread(const struct record *record)
{
	return states_take(record) ? states_join(task_get(record_pid(record)), NULL) : NULL;
}

/* A thread that is not the first of its process goes on under the id of that one. */
static void hear_exec(void *data, const struct record *record)
{
	struct task *before = task_find(watch_number(data, record, 0));

	running_thread(record);
	if (before && before->pid != record_pid(record))
		states_leave(before);
}

/* Ends the running thread's stretch, and returns the context that the caller then changes. */
static struct hist_context *turn_to_handler(const struct record *record)
{
	struct hist_thread *thread = running_thread(record);

	if (thread)
		settle(thread, record->cpu, record->time);
	mark_cpu(record->cpu, record_pid(record), record->time);
	return &contexts[record->cpu];
}

/* Only the timers within arm64's tick count, as on x86, where the tick has no such handler. */
static void hear_irq(void *data, const struct record *record)
{
	autofree char *name = watch_string(data, record, 0);

	if (strcmp(name, "arch_timer"))
		hist_context_enter_irq(turn_to_handler(record), name);
	else
		tick_irq = watch_number(data, record, 1);
}

static void hear_softirq(void *data, const struct record *record)
{
	hist_context_enter_softirq(turn_to_handler(record), watch_number(data, record, 0));
}

static bool is_interrupt(const struct record *record, unsigned long *stack)
{
	if (states_asked->stacks[HIST_KERNEL_STACK])
		return stack_below_interrupt(record, stack);
	return ((const struct record_common *)record->data)->flags & FLAG_HARDIRQ;
}

/* The stack of a timer's interrupt shows where the thread was running. */
static void hear_timer(void *data, const struct record *record)
{
	struct hist_thread *thread = running_thread(record);
	const struct hist_context *context = &contexts[record->cpu];
	unsigned long stack[HIST_DEEP_WORDS];

	if (thread && thread->is_sampled && !context->depth && is_interrupt(record, stack)) {
		keep_stacks(thread, record, stack);
		hist_thread_sample(thread, context, record->time);
	}
	hist_context_enter_timer(turn_to_handler(record));
}

static void hear_handler_end(void *data, const struct record *record)
{
	hist_context_leave(turn_to_handler(record));
}

static void hear_irq_end(void *data, const struct record *record)
{
	if ((s64)watch_number(data, record, 0) != tick_irq)
		hear_handler_end(data, record);
}

static void hear_raise(void *data, const struct record *record)
{
	struct hist_holder current;

	hist_context_raise(&contexts[record->cpu], watch_number(data, record, 0),
			   current_task(record, &current));
}

static void hear_completion(void *data, const struct record *record)
{
	const struct io_device *device = io_device(&devices, watch_number(data, record, 0),
						   record->time);

	hist_context_complete(&contexts[record->cpu], device->name);
}

static void note_reclaim(const struct record *record, bool begins, u64 cgroup)
{
	struct hist_thread *thread = running_thread(record);

	if (thread)
		hist_thread_reclaim(thread, begins, cgroup, record->time);
}

static void hear_reclaim(void *data, const struct record *record)
{
	note_reclaim(record, true, 0);
}

static void hear_cgroup_reclaim(void *data, const struct record *record)
{
	note_reclaim(record, true, task_get(record_pid(record))->cgroup);
}

static void hear_reclaim_end(void *data, const struct record *record)
{
	note_reclaim(record, false, 0);
}

#define EVENT(system, name, function, ...) \
	{ system, name, .order = ORDER_STATES, .hear = function, __VA_ARGS__ }
#define DETAIL(...) EVENT(__VA_ARGS__, .is_optional = true)

static struct watch switches = {
	EVENT("sched", "sched_switch", hear_switch, .wants_stack = true, .passes = has_stack),
	{ { "prev_pid", 4 }, { "prev_state", 4 }, { "next_pid", 4 } },
};

static struct watch wakeups = { EVENT("sched", "sched_wakeup", hear_wakeup), { { "pid", 4 } } };

static struct watch timers = { DETAIL("timer", "hrtimer_expire_entry", hear_timer) };

/* A kernel may lack these too. The end of a thing comes before its beginning. */
static struct watch details[] = {
	{ DETAIL("sched", "sched_wakeup_new", hear_wakeup), { { "pid", 4 } } },
	{ EVENT("sched", "sched_waking", hear_waking, .is_optional = true, .wants_stack = true),
	  { { "pid", 4 } } },
	{ EVENT("sched", "sched_process_exec", hear_exec, .is_optional = true, .is_apart = true),
	  { { "old_pid", 4 } } },
	{ DETAIL("irq", "irq_handler_exit", hear_irq_end), { { "irq", 4 } } },
	{ DETAIL("irq", "irq_handler_entry", hear_irq), { { "name", ANY_STRING }, { "irq", 4 } } },
	{ DETAIL("irq", "softirq_exit", hear_handler_end) },
	{ DETAIL("irq", "softirq_entry", hear_softirq), { { "vec", 4 } } },
	{ DETAIL("irq", "softirq_raise", hear_raise), { { "vec", 4 } } },
	{ DETAIL("timer", "hrtimer_expire_exit", hear_handler_end) },
	{ DETAIL("block", "block_rq_complete", hear_completion), { { "dev", 4 } } },
	{ DETAIL("block", "block_bio_complete", hear_completion), { { "dev", 4 } } },
	{ DETAIL("vmscan", "mm_vmscan_direct_reclaim_end", hear_reclaim_end) },
	{ DETAIL("vmscan", "mm_vmscan_direct_reclaim_begin", hear_reclaim) },
	{ DETAIL("vmscan", "mm_vmscan_memcg_reclaim_end", hear_reclaim_end) },
	{ DETAIL("vmscan", "mm_vmscan_memcg_reclaim_begin", hear_cgroup_reclaim) },
	{ DETAIL("compaction", "mm_compaction_end", hear_reclaim_end) },
	{ DETAIL("compaction", "mm_compaction_begin", hear_reclaim) },
};

/* Each wait for a CPU in a trail is on one CPU, so that it can be divided again later. */
static void start_trails(void)
{
	reader_lock(run_reader);
	cpu_trails = must_zalloc(hist_user_cpus, sizeof(*cpu_trails));
	blockers_on_move = state_events_catch_up;
	reader_unlock(run_reader);
}

void state_events_begin(u64 time)
{
	for (unsigned int cpu = 0; cpu_trails && cpu < hist_user_cpus; cpu++)
		cpu_trails[cpu] = trail_resume(cpu_trails[cpu], time);
}

void state_events_want_samples(void)
{
	if (states_asked->stacks[HIST_USER_STACK]) {
		samples_want("sched", "sched_switch", "prev_pid != 0");
		samples_want("timer", "hrtimer_expire_entry", "common_pid != 0");
	}
	if (states_asked->stacks[HIST_WAKER_STACK] && reader_is_live(run_reader))
		samples_want("sched", "sched_waking", "common_pid != 0");
}

int state_events_start(void)
{
	bool wants_stacks = states_asked->stacks[HIST_KERNEL_STACK];

	contexts = must_zalloc(hist_user_cpus, sizeof(*contexts));
	io_devices_init(&devices, reader_is_live(run_reader), reader_time(run_reader));
	/* cpus.c has all switches recorded, so this filter only chooses those with a stack. */
	switches.listener.filter = wants_stacks ? "prev_pid != 0" :
						  "prev_pid != 0 && prev_state & 255";
	timers.listener.wants_stack = wants_stacks;
	if (trails_are_kept)
		start_trails();
	if (watch_start(&switches) || watch_start(&wakeups))
		return -1;
	for (size_t i = 0; i < countof(details); i++)
		watch_start(&details[i]);
	watch_start(&timers);
	return 0;
}

void state_events_stop(void)
{
	if (contexts)
		io_devices_free(&devices);
	for (unsigned int cpu = 0; cpu_trails && cpu < hist_user_cpus; cpu++)
		trail_free(cpu_trails[cpu]);
	free(cpu_trails);
	free(contexts);
	cpu_trails = NULL;
	contexts = NULL;
}

void state_events_note_gap(const struct gap *gap)
{
	if (!contexts || gap->is_apart)
		return;
	contexts[gap->cpu] = (struct hist_context){};
	if (cpu_trails && cpu_trails[gap->cpu])
		trail_resume(cpu_trails[gap->cpu], gap->until);
}
