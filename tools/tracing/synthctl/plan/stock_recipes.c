// SPDX-License-Identifier: GPL-2.0
/*
 * The recipes that differ on a stock kernel, whose triggers can neither ask a task
 * anything nor use the events of our own. The others are as in recipes.c.
 */
#include <sys/syscall.h>

#include "plan/recipe.h"

#define QUOTE(text)	#text
#define STRING(macro)	QUOTE(macro)

static const struct column_source waiting_task[] = {
	{ "pid", "next_pid" },
	{ "comm", "next_comm" },
	{ "prio", "next_prio" },
	{ "cpu", "common_cpu" },
	{ "blocker", "prev_comm" },
	{ "blocker_pid", "prev_pid" },
	{ "blocker_prio", "prev_prio" },
	{}
};

static const struct column_source sleeping_task[] = {
	{ "pid", "next_pid" },
	{ "comm", "next_comm" },
	{ "prio", "next_prio" },
	{ "state", "prev_state", AT_START },
	{}
};

static const struct column_source request[] = {
	{ "device", "dev", AT_END, NAME_DEVICE },
	{ "op", "rwbs" },
	{}
};

static const struct column_source system_call[] = {
	/* From the entry, because rt_sigreturn leaves with -1. */
	{ "syscall", "id", AT_START, NAME_SYSCALL },
	{}
};

static const struct column_source timer[] = {
	{ "function", "function", AT_END, NAME_SYMBOL },
	{}
};

const struct recipe stock_recipes[] = {
	{
		.name = "wakeup",
		.starts = {
			{ "sched:sched_waking", "pid" },
			{ "sched:sched_wakeup_new", "pid" },
		},
		/* Woken before it left the CPU: its next preemption must not look like a wait. */
		.cancel = { "sched:sched_switch", "prev_pid", STILL_RUNNABLE },
		.end = { "sched:sched_switch", "next_pid" },
		.columns = waiting_task,
		.by = "pid,comm",
		.context = "pid,comm,cpu,blocker,blocker_pid,blocker_prio",
	},
	{
		.name = "runq",
		.starts = {
			{ "sched:sched_wakeup", "pid" },
			{ "sched:sched_wakeup_new", "pid" },
			/* Pid 0 is every CPU's idle task, and always runnable. */
			{ "sched:sched_switch", "prev_pid", "prev_pid != 0 && " STILL_RUNNABLE },
		},
		.end = { "sched:sched_switch", "next_pid" },
		.columns = waiting_task,
		.by = "pid,comm",
		.context = "pid,comm,cpu,blocker,blocker_pid,blocker_prio",
	},
	{
		.name = "block",
		/* A flush has no sectors, and completes twice under other keys. */
		.starts = { { "block:block_rq_issue", "dev,sector", "nr_sector > 0" } },
		.end = { "block:block_rq_complete", "dev,sector", "nr_sector > 0" },
		.subject = OF_STARTER,
		.ignores_command = true,
		.task_at_start = true,
		.columns = request,
		.by = "device,op",
		.context = "device,op,sector,bytes,comm",
		.losses = BOTH_LOSSES,
		/* There each new sector takes a row for good. */
		.rows = 65536,
	},
	{
		.name = "syscall",
		/* These two never return, and the next child with the same pid would. */
		.starts = { { "raw_syscalls:sys_enter", "common_pid",
			      "id != " STRING(SYS_exit) " && id != " STRING(SYS_exit_group) } },
		.end = { "raw_syscalls:sys_exit", "common_pid" },
		.columns = system_call,
		.by = "syscall",
		.context = "syscall,pid,comm,ret",
	},
	{
		.name = "timer",
		/* A timer with slack may fire before "expires", but not before this. */
		.starts = { { "timer:hrtimer_start", "hrtimer", .time = "softexpires" } },
		.end = { "timer:hrtimer_expire_entry", "hrtimer", .time = "now" },
		.subject = OF_STARTER,
		.ignores_command = true,
		.task_at_start = true,
		.restarts = true,
		.columns = timer,
		.by = "function",
		.context = "function,cpu,pid",
	},
	{
		.name = "offcpu",
		/* The states S and D, without idle kernel workers and exits. */
		.starts = { { "sched:sched_switch", "prev_pid", "prev_state & 3" } },
		.end = { "sched:sched_switch", "next_pid" },
		.task_at_start = true,
		.columns = sleeping_task,
		.by = "comm,stack",
		.context = "pid,comm,cpu",
	},
	{}
};
