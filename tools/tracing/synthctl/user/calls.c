// SPDX-License-Identifier: GPL-2.0
/* The kernel's glue reads these facts from the task itself, when that leaves its CPU. */
#include <sys/syscall.h>

#include "user/calls.h"
#include "user/watch.h"
#include "util/util.h"

static void hear_entry(void *data, const struct record *record)
{
	task_get(record_pid(record))->syscall = watch_number(data, record, 0);
}

static void hear_return(void *data, const struct record *record)
{
	task_get(record_pid(record))->syscall = -1;
}

static void note_futex(struct task *task, u32 operation, u32 word)
{
	task->has_futex = true;
	task->futex_op = operation;
	task->futex_word = word;
}

static void hear_futex(void *data, const struct record *record)
{
	note_futex(task_get(record_pid(record)), watch_number(data, record, 0),
		   watch_number(data, record, 1));
}

static void hear_stall(void *data, const struct record *record)
{
	task_get(record_pid(record))->stalls++;
}

/* The stall may have begun before the run. */
static void hear_stall_end(void *data, const struct record *record)
{
	struct task *task = task_get(record_pid(record));

	task->stalls -= !!task->stalls;
}

static struct watch entries = {
	{ "raw_syscalls", "sys_enter", .is_optional = true, .hear = hear_entry }, { { "id", 4 } },
};

static struct watch returns = {
	{ "raw_syscalls", "sys_exit", .is_optional = true, .hear = hear_return },
};

/* The filter leaves out FUTEX_WAKE, which is half of all calls. */
static struct watch futexes = {
	{
		"syscalls", "sys_enter_futex", "op != 1 && op != 129", .is_optional = true,
		.hear = hear_futex,
	},
	{ { "op", 4 }, { "val", 4 } },
};

static struct watch stalls = { { .name = "stall", .hear = hear_stall }, .is_frequent = true };

static struct watch stall_ends = {
	{ .name = "stall_end", .hear = hear_stall_end }, .is_frequent = true,
};

void calls_start(bool needs_numbers)
{
	if (needs_numbers && !watch_start(&returns))
		watch_start(&entries);
	watch_start(&futexes);
	if (reader_is_live(run_reader) && !watch_start_probe(&stall_ends, "psi_memstall_leave", ""))
		watch_start_probe(&stalls, "psi_memstall_enter", "");
}

/* The file has the call's number and its arguments. Later events are delivered after this. */
void calls_read(const struct proc_thread *thread, s32 pid)
{
	autofree char *text = thread->is_kernels ? NULL : proc_text(thread, "syscall");
	struct task *task = task_get(pid);
	u64 words[4];
	char *at = text;

	if (!text || !isdigit(*text))
		return;
	for (size_t i = 0; i < countof(words); i++)
		words[i] = strtoull(at, &at, 0);
	if (watch_is_on(&entries))
		task->syscall = words[0];
	if (words[0] == SYS_futex && !task->is_compat)
		note_futex(task, words[2], words[3]);
}

void calls_forget(struct task *task)
{
	task->syscall = -1;
	task->has_futex = false;
	task->stalls = 0;
}
