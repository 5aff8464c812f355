// SPDX-License-Identifier: GPL-2.0
/*
 * The event task_census. A module cannot take the lock of a run queue to hold a task still. So
 * a probe on sched_switch makes a CPU wait if it is about to run the task that is being reported.
 */
#include <linux/mm.h>
#include <trace/events/sched.h>

#include "../common/census.h"
#include "../common/follow.h"
#include "../common/task_info.h"
#include "instance_files.h"
#include "own_events.h"

/* The layout is that of include/trace/events/hist_census.h. @stack locates @frames. */
struct record {
	struct hist_record_header header;
	char prev_comm[TASK_COMM_LEN];
	pid_t prev_pid;
	int prev_prio;
	long prev_state;
	char next_comm[TASK_COMM_LEN];
	pid_t next_pid;
	int next_prio;
	u64 round;
	unsigned int task_cpu;
	u32 stack;
	u64 stack_id, user_stack_id;
	unsigned long frames[1 + HIST_MAX_STACK_DEPTH];
};

static const struct hist_record_field fields[] = {
	HIST_OWN_STRING(record, 16, prev_comm),
	HIST_OWN_NUMBER(record, pid_t, prev_pid),
	HIST_OWN_NUMBER(record, int, prev_prio),
	HIST_OWN_NUMBER(record, long, prev_state),
	HIST_OWN_STRING(record, 16, next_comm),
	HIST_OWN_NUMBER(record, pid_t, next_pid),
	HIST_OWN_NUMBER(record, int, next_prio),
	HIST_OWN_NUMBER(record, u64, round),
	HIST_OWN_NUMBER(record, unsigned int, task_cpu),
	{ "stack", "__data_loc unsigned long[]", offsetof(struct record, stack), sizeof(u32),
	  .is_stack = true },
	HIST_OWN_NUMBER(record, u64, stack_id),
	HIST_OWN_NUMBER(record, u64, user_stack_id),
};

/* There is one census at a time, under the lock of commands. */
static struct task_struct *held;
/* The task that the CPU has chosen last. It may not be marked on_cpu yet. */
static DEFINE_PER_CPU(struct task_struct *, chosen);

static void wait_for_report(void *unused, bool preempt, struct task_struct *prev,
			    struct task_struct *next, unsigned int prev_state)
{
	raw_cpu_write(chosen, next);
	/* Pairs with hist_census_hold(): it sees the choice, or we see that it holds the task. */
	smp_mb();
	smp_cond_load_acquire(&held, VAL != next);
}

static const struct hist_follower followers[] = {
	HIST_FOLLOWER(sched_switch, wait_for_report, INT_MAX),
	{}
};

/* The module leaves only the iterator of a tracepoint out of a stack. */
bool hist_stacks_begin_in_schedule(const struct hist_switch_site *site)
{
	return true;
}

/* An interrupt might need the run queue of a CPU that waits for us, so there must be none. */
void hist_census_hold(struct hist_census *census, struct task_struct *task)
{
	guard(irqsave)();
	guard(preempt_notrace)();
	/* Pairs with smp_mb() in wait_for_report(). */
	smp_store_mb(held, task);
	if (READ_ONCE(per_cpu(chosen, task_cpu(task))) != task) {
		/* A task that has just been left behind is still on its CPU for a moment. */
		smp_rmb();
		if (!hist_task_on_cpu(task)) {
			/* Pairs with finish_task(), which comes after the task's last steps. */
			smp_rmb();
			hist_census_report(census, task);
		}
	}
	/* Pairs with smp_cond_load_acquire() in wait_for_report(). */
	smp_store_release(&held, NULL);
}

void hist_census_fire(const struct hist_census *census, struct task_struct *task, long state,
		      const unsigned long *stack)
{
	size_t bytes = (1 + stack[0]) * sizeof(*stack);
	struct record record = {
		.prev_pid = task->pid,
		.prev_prio = task->prio,
		.prev_state = state,
		.next_pid = task->pid,
		.next_prio = task->prio,
		.round = census->round,
		.task_cpu = task_cpu(task),
		.stack = bytes << 16 | offsetof(struct record, frames),
		.stack_id = census->stack_id,
		.user_stack_id = census->user_stack.id,
	};

	hist_task_copy_comm(record.prev_comm, task->comm);
	memcpy(record.next_comm, record.prev_comm, TASK_COMM_LEN);
	memcpy(record.frames, stack, bytes);
	hist_own_fire_at(census->site->home, &record, 0, _RET_IP_);
}

static int take_census(struct hist_census *census)
{
	unsigned int cpu;
	int err;

	for_each_possible_cpu(cpu)
		WRITE_ONCE(per_cpu(chosen, cpu), NULL);
	err = hist_follow(followers, NULL);
	if (err)
		return err;
	/* A switch that began without the probe has interrupts off, so it is over after this. */
	kick_all_cpus_sync();
	err = hist_census_take(census);
	hist_unfollow(followers, NULL);
	return err;
}

int hist_census_file_write(const struct hist_where *place, char *text, size_t size)
{
	struct hist_census census;
	struct hist_site *site;
	u64 round;
	int err = kstrtou64(text, 0, &round);

	if (err)
		return err;
	site = hist_site_look_up(place->instance, HIST_OWN_SYSTEM, hist_census_event.name);
	if (IS_ERR(site))
		return PTR_ERR(site);
	if (list_empty(&site->listeners))
		return 0;
	err = hist_census_open(&census, site, round);
	if (err)
		return err;
	err = take_census(&census);
	hist_census_close(&census);
	return err;
}

struct hist_own_event hist_census_event = {
	"task_census", fields, ARRAY_SIZE(fields), NULL, NULL,
	__stringify("round=%llu comm=%s pid=%d prio=%d state=%s%s cpu=%u", REC->round,
		    REC->prev_comm, REC->prev_pid, REC->prev_prio,
		    __print_symbolic(REC->prev_state & 255, { 0, "R" }, { 1, "S" }, { 2, "D" },
				     { 4, "T" }, { 8, "t" }, { 16, "X" }, { 32, "Z" }, { 64, "P" },
				     { 128, "I" }),
		    REC->prev_state & 256 ? "+" : "", REC->task_cpu),
};
