// SPDX-License-Identifier: GPL-2.0
/* The standard investigations. */
#include "plan/recipe.h"

/* In sched_switch, pid 0 is a CPU's idle task, and the states 16 and 32 are a task's last. */
#define IS_TASK		"prev_pid != 0"
#define LIVES_ON	"!(prev_state & 48)"

/* The state 256 is a preemption in the kernel, and 0 one on the way to user mode, or a yield. */
#define STILL_RUNNABLE	"!(prev_state & 255)"

/* In common_flags, 8 is an interrupt and 16 a softirq. */
#define NOT_IN_INTERRUPT "!(common_flags & 24)"

#define FROM_PREV	"pid=prev_pid comm=prev_comm prio=prev_prio"
#define FROM_CENSUS	"common_pid=prev_pid common_cpu=task_cpu common_stacktrace=stack"

/* The state of a new task is 0, which min() gives the field's sign. */
#define AS_PREV		"prev_pid=pid prev_comm=comm prev_prio=prio prev_state=min(0,pid)"
#define FROM_NEW_TASK	AS_PREV " next_pid=pid next_comm=comm next_prio=prio common_pid=pid"

#define WAIT_CONTEXT "pid,comm,cpu,blocker,blocker_pid,blocker_prio,blocker_ns,throttled_by"

static const struct column_source waiting_task[] = {
	{ "pid", "next_pid" },
	{ "comm", "next_comm" },
	{ "prio", "next_prio" },
	{ "cpu", "common_cpu" },
	{ "blocker", "next_pid", .formula = "blocker_comm(%s,%s)", COMM_RESULT, true },
	{ "blocker_pid", "next_pid", .formula = "blocker_pid(%s,%s)", SIGNED_RESULT, true },
	{ "blocker_prio", "next_pid", .formula = "blocker_prio(%s,%s)", SIGNED_RESULT, true },
	{ "blocker_ns", "next_pid", .formula = "blocker_time(%s,%s)", SIGNED_RESULT, true,
	  .flags = COLUMN_NS },
	{ "throttled_by", "next_pid", AT_END, NAME_CGROUP, "throttled_by(%s,%s)", UNSIGNED_RESULT,
	  true, .is_optional = true },
	{}
};

static const struct column_source sleeping_task[] = {
	{ "pid", "prev_pid", AT_START },
	{ "comm", "prev_comm", AT_START },
	{ "prio", "prev_prio", AT_START },
	{ "cpu", "common_cpu", AT_START },
	{ "state", "prev_state", AT_START },
	{}
};

static const struct column_source request[] = {
	{ "device", "disk", AT_START },
	{ "op", "rwbs", AT_START },
	{ "cgroup", "cgroup", AT_START, NAME_CGROUP },
	{ "queue", "queue", AT_START, .flags = COLUMN_NS },
	{}
};

static const struct column_source system_call[] = {
	/* From the entry, because rt_sigreturn leaves with -1. */
	{ "syscall", "id", AT_START, NAME_SYSCALL },
	{}
};

static const struct column_source vector[] = {
	{ "softirq", "vec", AT_START, NAME_SOFTIRQ },
	{}
};

static const struct column_source timer[] = {
	{ "function", "function", AT_START, NAME_SYMBOL },
	{}
};

const struct recipe recipes[] = {
	{
		.name = "wakeup",
		.summary = "from a task's wakeup until it has a CPU",
		.advice = "latency runq also counts preemptions, and latency offcpu sleeps",
		.starts = {
			{ "sched:sched_waking", "pid" },
			{ "sched:sched_wakeup_new", "pid" },
		},
		/* A task that is woken before it has left its CPU does not wait. */
		.cancel = { "sched:sched_wakeup", "pid", .guard = "only(on_cpu(pid))" },
		.end = { "sched:sched_switch", "next_pid" },
		.task = "pid",
		.always_ends = true,
		.columns = waiting_task,
		.by = "pid,comm",
		.context = WAIT_CONTEXT,
	},
	{
		.name = "runq",
		.summary = "a runnable task's wait for a CPU, after a wakeup or a preemption",
		.advice = "latency offcpu shows where a task sleeps",
		.starts = {
			{ "sched:sched_wakeup", "pid", .guard = "unless(on_cpu(pid))" },
			{ "sched:sched_wakeup_new", "pid" },
			{ "sched:sched_switch", "prev_pid", STILL_RUNNABLE " && " IS_TASK,
			  .stand_ins = FROM_PREV },
			/* A task may have been starving since before the run. */
			{ CENSUS, "prev_pid", "round == " CENSUS_FIRST " && " STILL_RUNNABLE,
			  .stand_ins = FROM_PREV " " FROM_CENSUS },
		},
		.end = { "sched:sched_switch", "next_pid" },
		.task = "pid",
		.always_ends = true,
		.columns = waiting_task,
		.by = "pid,comm",
		.context = WAIT_CONTEXT,
	},
	{
		.name = "block",
		.revision = 1,
		.summary = "a block request's time on the device, and in the queue before",
		.advice = "latency syscall also sees what the page cache serves",
		.starts = { { "synthtrace:io_issue", "id" } },
		.end = { "synthtrace:io_done", "id" },
		.subject = OF_STARTER,
		.task = "pid",
		.ignores_command = true,
		.task_at_start = true,
		.always_ends = true,
		.columns = request,
		.by = "device,op",
		.context = "device,op,sector,bytes,pid,comm",
		.earlier = "queue",
		.losses = BOTH_LOSSES,
	},
	{
		.name = "syscall",
		.summary = "from the entry of a system call to its return",
		.advice = "latency offcpu shows where a task is stuck",
		/* The pid will not do, since execve changes that of a second thread. */
		.starts = { { "raw_syscalls:sys_enter", .identity = "task()" } },
		.cancel = { "sched:sched_process_exit", .identity = "task()" },
		.end = { "raw_syscalls:sys_exit", .identity = "task()" },
		.always_ends = true,
		.is_syscall = true,
		.columns = system_call,
		.by = "syscall",
		.context = "syscall,pid,comm,ret",
	},
	{
		.name = "irq",
		.summary = "the time in a device's interrupt handler",
		.advice = "pair can time the local timer and IPIs, which have no handler",
		.starts = { { "irq:irq_handler_entry", "common_cpu" } },
		.end = { "irq:irq_handler_exit", "common_cpu" },
		.subject = OF_NO_TASK,
		.ignores_command = true,
		.always_ends = true,
		.by = "irq,name",
		.context = "irq,name,cpu",
		.losses = BOTH_LOSSES,
	},
	{
		.name = "softirq",
		.summary = "the time in a softirq, with the interrupts that land in it",
		.starts = { { "irq:softirq_entry", "common_cpu" } },
		.end = { "irq:softirq_exit", "common_cpu" },
		.subject = OF_NO_TASK,
		.ignores_command = true,
		.always_ends = true,
		.columns = vector,
		.by = "softirq",
		.context = "softirq,cpu",
		.losses = BOTH_LOSSES,
	},
	{
		.name = "timer",
		.revision = 1,
		.summary = "how late a high-resolution timer expires",
		/* A timer with slack may fire before "expires", but not before this. */
		.starts = { { "timer:hrtimer_start", "hrtimer", .time = "softexpires" } },
		.cancel = { "timer:hrtimer_cancel", "hrtimer" },
		.end = { "timer:hrtimer_expire_entry", "hrtimer", .time = "now" },
		.subject = OF_STARTER,
		.ignores_command = true,
		.task_at_start = true,
		.is_deadline = true,
		.by_task = NOT_IN_INTERRUPT,
		.columns = timer,
		.by = "function",
		.context = "function,cpu,pid",
	},
	{
		.name = "offcpu",
		.revision = 1,
		.summary = "all of a task's time off the CPU, by kernel stack",
		.starts = {
			{ "sched:sched_switch", "prev_pid", IS_TASK " && " LIVES_ON },
			/* The waits that began before the run count from its beginning. */
			{ CENSUS, "prev_pid", "round == " CENSUS_FIRST, .stand_ins = FROM_CENSUS },
			/* A new task waits for its first turn. */
			{ "sched:sched_wakeup_new", "pid", .stand_ins = FROM_NEW_TASK },
		},
		.end = { "sched:sched_switch", "next_pid" },
		.clip = { CENSUS, "next_pid", "round == " CENSUS_LAST, .stand_ins = FROM_CENSUS },
		.task = "prev_pid",
		.task_at_start = true,
		.always_ends = true,
		.columns = sleeping_task,
		.by = "comm,stack",
		.context = "pid,comm,cpu",
	},
	{}
};
