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
#define FROM_CENSUS	"common_pid=prev_pid common_cpu=task_cpu common_stacktrace=stack " \
			KERNEL_STACK_ID "=stack_id " USER_STACK_ID "=user_stack_id"

/* The state of a new task is 0, which min() gives the field's sign. */
#define AS_PREV		"prev_pid=pid prev_comm=comm prev_prio=prio prev_state=min(0,pid)"
#define FROM_NEW_TASK	AS_PREV " next_pid=pid next_comm=comm next_prio=prio common_pid=pid " \
			USER_STACK_ID "=0"

/* Another task may hand a request to its device, and its code has no part in the request. */
#define IF_SUBMITTER	USER_STACK_ID "=" USER_STACK_ID \
			"*(1-min(1,max(pid-common_pid,common_pid-pid)))"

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

static const struct column_source call[] = {
	{ "function", "function", AT_START },
	{}
};

/* These are the flags of contention_begin, in which 1 says that a mutex is still spinning. */
#define FUTEX "256"
static const struct label lock_kinds[] = {
	{ 0, "semaphore" }, { 2, "rwsem-read" }, { 4, "rwsem-write" }, { 8, "rtmutex" },
	{ 10, "rwsem-read" }, { 12, "rwsem-write" }, { 18, "rwsem-read" }, { 20, "rwsem-write" },
	{ 32, "mutex" }, { 33, "mutex" }, { 256, "futex" },
	{}
};

/* A bit for each operation of futex() that waits: 0, 6, 9, 11 and 13. */
#define FUTEX_WAITS "10817"

static const struct column_source lock[] = {
	{ "lock", "address", AT_START, .flags = COLUMN_HEX },
	{ "kind", "kind", AT_START, .labels = lock_kinds },
	{ "caller", "site", AT_START, .field = STACK_ID_RESULT, .is_caller = true },
	{}
};

static const struct label file_operations[] = {
	{ FILE_READ, "read" }, { FILE_WRITE, "write" }, { FILE_OPEN, "open" },
	{ FILE_FSYNC, "fsync" },
	{}
};

static const struct column_source file_access[] = {
	{ "file", "file", AT_START },
	{ "op", "op", AT_START, .labels = file_operations },
	{ "inode", "inode", AT_START },
	{}
};

static const struct label fault_kinds[] = { { 0, "minor" }, { 1, "major" }, {} };

static const struct column_source fault[] = {
	/* A fault that had to wait is tried again, and the kernel then counts it as major. */
	{ "kind", "major", .formula = "max(%s,%s)", UNSIGNED_RESULT, .labels = fault_kinds,
	  .with = "tried" },
	{ "address", "address", AT_START, .flags = COLUMN_HEX },
	{}
};

static const struct label reclaim_kinds[] = {
	{ 1, "direct" }, { 2, "cgroup" }, { 3, "node" }, { 4, "compaction" },
	{}
};

/* One kind can run within another, so the kind is part of the key. */
#define RECLAIM(event, kind, stand_ins, ...) \
	{ event, "common_pid", .identity = #kind, NULL, stand_ins, __VA_ARGS__ }
#define RECLAIM_BEGIN(event, kind, ...)	RECLAIM(event "_begin", kind, "kind=" #kind, __VA_ARGS__)
#define RECLAIM_END(event, kind, ...)	RECLAIM(event "_end", kind, NULL, __VA_ARGS__)

static const struct column_source reclaim[] = {
	{ "kind", "kind", AT_START, .labels = reclaim_kinds },
	{ "pages", "nr_reclaimed" },
	{}
};

/* A connection leaves TCP's state 2, SYN_SENT, for one of these. */
static const struct label outcomes[] = {
	{ 1, "connected" }, { 3, "connected" }, { 7, "failed" },
	{}
};

static const struct column_source connection[] = {
	{ "peer", "daddr_v6", AT_START, .formula = "ip(%1$s@0,%1$s@8)", IP_RESULT },
	{ "port", "dport", AT_START },
	{ "outcome", "newstate", .labels = outcomes },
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
		.cancels = { { "sched:sched_wakeup", "pid", .guard = "only(on_cpu(pid))" } },
		.ends = { { "sched:sched_switch", "next_pid" } },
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
		.ends = { { "sched:sched_switch", "next_pid" } },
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
		.starts = { { "synthtrace:io_issue", "id", .stand_ins = IF_SUBMITTER } },
		.ends = { { "synthtrace:io_done", "id" } },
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
		.cancels = { { "sched:sched_process_exit", .identity = "task()" } },
		.ends = { { "raw_syscalls:sys_exit", .identity = "task()" } },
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
		.ends = { { "irq:irq_handler_exit", "common_cpu" } },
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
		.ends = { { "irq:softirq_exit", "common_cpu" } },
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
		.cancels = {
			{ "timer:hrtimer_cancel", "hrtimer" },
			/* Some callers learn that their deadline has passed, and no timer runs. */
			{ "timer:hrtimer_start_expired", "hrtimer", .is_optional = true },
		},
		.ends = { { "timer:hrtimer_expire_entry", "hrtimer", .time = "now" } },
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
		.ends = { { "sched:sched_switch", "next_pid" } },
		.clip = { CENSUS, "next_pid", "round == " CENSUS_LAST, .stand_ins = FROM_CENSUS },
		.task = "prev_pid",
		.task_at_start = true,
		.always_ends = true,
		.columns = sleeping_task,
		.by = "comm,stack",
		.context = "pid,comm,cpu",
	},
	{
		.name = "function",
		.operand = "NAME",
		.summary = "the calls of a function: NAME in the kernel, or FILE:NAME",
		.advice = "a call that the compiler has inlined cannot be seen",
		.prepare = prepare_function,
		.starts = { { .key = "common_pid" } },
		.ends = { { .key = "common_pid" } },
		.always_ends = true,
		.columns = call,
		.by = "function",
		.context = "function,pid,comm,ret",
	},
	{
		.name = "lock",
		.summary = "the wait for a futex, or for a mutex or rwsem of the kernel",
		.advice = "a lock that is free at once makes no event",
		.prepare = prepare_lock,
		.starts = {
			{ "lock:contention_begin", "common_pid", "flags & 32 || !(flags & 1)",
			  .identity = "0+lock_addr", NULL,
			  "kind=0+flags address=0+lock_addr site=" KERNEL_STACK_ID },
			{ "raw_syscalls:sys_enter", "common_pid", .identity = "0",
			  "only(bit(" FUTEX_WAITS ",args@8))", "kind=" FUTEX " address=args@0" },
		},
		.ends = {
			{ "lock:contention_end", "common_pid", .identity = "0+lock_addr" },
			{ "raw_syscalls:sys_exit", "common_pid", .identity = "0" },
		},
		.always_ends = true,
		/* A mutex begins again each time that it changes between spinning and sleeping. */
		.from_first = true,
		.has_open_keys = true,
		.columns = lock,
		.by = "kind,lock,caller",
		.context = "kind,lock,pid,comm",
	},
	{
		.name = "file",
		.summary = "a read, write, open or fsync of a regular file",
		.advice = "latency fault sees the files that are mapped",
		.watches = "reads, writes, opens and fsyncs of regular files",
		.prepare = prepare_file,
		/* Type 8 is that of a regular file. */
		.starts = { { "kprobe:vfs_read", "common_pid", .guard = "unless(type-8)" } },
		.ends = { { "kretprobe:vfs_read", "common_pid" } },
		.always_ends = true,
		.has_open_keys = true,
		.columns = file_access,
		.by = "file,op",
		.context = "file,op,pid,comm,ret",
	},
	{
		.name = "fault",
		.summary = "a page fault, minor or major",
		.watches = "page faults",
		.prepare = prepare_fault,
		/* One that may not wait is given up instead of being tried again. */
		.starts = { { "kprobe:handle_mm_fault", "common_pid", "nowait == 0" } },
		/* So is one that a signal interrupts. */
		.cancels = {
			{ "signal:signal_deliver", "common_pid" },
			{ "sched:sched_process_exit", "common_pid" },
		},
		.ends = { { "kretprobe:handle_mm_fault", "common_pid", "retry == 0" } },
		.always_ends = true,
		.from_first = true,
		.columns = fault,
		.by = "comm,kind",
		.context = "kind,pid,comm,address",
	},
	{
		.name = "reclaim",
		.summary = "a task's own reclaim or compaction of memory",
		.advice = "a task reclaims only when the machine or its cgroup is short of memory",
		.starts = {
			RECLAIM_BEGIN("vmscan:mm_vmscan_direct_reclaim", 1, false),
			RECLAIM_BEGIN("vmscan:mm_vmscan_memcg_reclaim", 2, true),
			RECLAIM_BEGIN("vmscan:mm_vmscan_node_reclaim", 3, true),
			/* That thread compacts in the background, and nobody waits for it. */
			RECLAIM_BEGIN("compaction:mm_compaction", 4, true,
				      .filter = "!(COMM ~ \"kcompactd*\")"),
		},
		.ends = {
			RECLAIM_END("vmscan:mm_vmscan_direct_reclaim", 1, false),
			RECLAIM_END("vmscan:mm_vmscan_memcg_reclaim", 2, true),
			RECLAIM_END("vmscan:mm_vmscan_node_reclaim", 3, true),
			RECLAIM("compaction:mm_compaction_end", 4, "nr_reclaimed=0", true),
		},
		.always_ends = true,
		.columns = reclaim,
		.by = "comm,kind",
		.context = "kind,pid,comm,pages",
	},
	{
		.name = "connect",
		.summary = "from a TCP connect until the peer has answered, or it has failed",
		.starts = {
			{ "sock:inet_sock_set_state", "skaddr", "newstate == 2 && protocol == 6" },
		},
		.ends = {
			{ "sock:inet_sock_set_state", "skaddr", "oldstate == 2 && protocol == 6" },
		},
		.subject = OF_STARTER,
		.task_at_start = true,
		.always_ends = true,
		.has_open_keys = true,
		.columns = connection,
		.by = "peer,port,outcome",
		.context = "peer,port,outcome,pid,comm",
		.losses = BOTH_LOSSES,
	},
	{}
};
