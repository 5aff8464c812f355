// SPDX-License-Identifier: GPL-2.0
/*
 * Follows births, renamings, execs and exits. The events are switched on first, and /proc is
 * read after that, so no change can fall between the two.
 */
#include <sched.h>

#include "record/recording.h"
#include "user/facts.h"
#include "user/groups.h"
#include "user/ids.h"
#include "user/needs.h"
#include "user/scan.h"
#include "user/target.h"
#include "user/uids.h"
#include "user/watch.h"
#include "util/error.h"
#include "util/util.h"

#ifndef CLONE_INTO_CGROUP
#define CLONE_INTO_CGROUP BIT_ULL(33)
#endif

/* On x86, execve returns with its number in the table of the program that it has started. */
#define EXECVE_32	11
#define EXECVE_X32	(0x40000000 + 520)

/* The kernel calls this only while it loads a 32-bit program. */
#ifdef __aarch64__
#define COMPAT_LOADER "aarch32_setup_additional_pages"
#else
#define COMPAT_LOADER "set_personality_ia32"
#endif

static unsigned int needed;
static bool is_live, sees_renames;

static void inherit(struct task *task, struct task *creator, u64 flags)
{
	task_join(task, flags & CLONE_THREAD ? creator : NULL);
	task->uid = creator->uid;
	task->cgroup = creator->cgroup;
	task->is_compat = creator->is_compat;
	if ((flags & CLONE_INTO_CGROUP) && (needed & NEED_CGROUPS))
		groups_place_clone(task);
}

enum { NEW_PID, NEW_COMM, NEW_FLAGS };

static void hear_birth(void *data, const struct record *record)
{
	struct task *task = task_find(watch_number(data, record, NEW_PID)), *creator;
	u64 flags = watch_number(data, record, NEW_FLAGS);
	bool is_scanned = task && task->scanned >= record->time;

	if (!is_scanned)
		task = task_new(watch_number(data, record, NEW_PID));
	creator = task_get(record_pid(record));
	if (!is_scanned) {
		task->noticed = record->time;
		inherit(task, creator, flags);
	}
	if (!is_scanned && sees_renames)
		task_set_comm(task, watch_bytes(data, record, NEW_COMM));
	task->joins_at_exec = (flags & CLONE_THREAD) && creator->joins_at_exec;
	target_note_birth(task, creator);
}

/* A recording may have only this, which misses io_uring's threads and tells no thread apart. */
static void hear_fork(void *data, const struct record *record)
{
	struct task *task = task_new(watch_number(data, record, 0));

	target_note_birth(task, task_get(record_pid(record)));
}

enum { RENAMED, OLD_NAME, NEW_NAME };

static void hear_rename(void *data, const struct record *record)
{
	task_set_comm(task_get(watch_number(data, record, RENAMED)),
		      watch_bytes(data, record, NEW_NAME));
}

static void foresee_rename(void *data, const struct record *record)
{
	struct task *task = task_get(watch_number(data, record, RENAMED));

	if (!*task->comm)
		task_set_comm(task, watch_bytes(data, record, OLD_NAME));
}

/*
 * A thread that execs takes the id of its process's first thread, which has exited by then. The
 * new name and user have already been told under that id.
 */
static void hear_exec(void *data, const struct record *record)
{
	struct task *task = task_get(watch_number(data, record, 0));
	struct task *thread = task_find(watch_number(data, record, 1));

	if (thread && thread != task) {
		task_revive(task);
		swap(task->identity, thread->identity);
		task->is_member = thread->is_member;
		task_set_cgroup(task, thread->cgroup);
		task_exit(thread);
	}
	task->is_member |= task->joins_at_exec;
	task->is_compat = task->execs_compat;
	task->execs_compat = false;
	task->has_just_execed = true;
}

static void hear_exit(void *data, const struct record *record)
{
	task_exit(task_get(watch_number(data, record, 0)));
}

static void hear_compat_loader(void *data, const struct record *record)
{
	task_get(record_pid(record))->execs_compat = true;
}

static void hear_return(void *data, const struct record *record)
{
	struct task *task = task_find(record_pid(record));
	s64 call = watch_number(data, record, 0);

	if (!task || !task->has_just_execed)
		return;
	task->has_just_execed = false;
	task->is_compat = call == EXECVE_32 || call == EXECVE_X32;
}

#define TASK_EVENT(system, name, function) {						\
	system, name, .is_apart = true, .is_optional = true, .order = ORDER_TASKS,	\
	.hear = function,								\
}

/* Some kernels leave out the pid. Most tasks rename themselves. */
#define RENAME_FIELDS { { "pid", 4, true }, { "oldcomm", COMM_SIZE }, { "newcomm", COMM_SIZE } }

static struct watch births = {
	TASK_EVENT("task", "task_newtask", hear_birth),
	{ { "pid", 4 }, { "comm", COMM_SIZE }, { "clone_flags", 4 } },
};

static struct watch forks = {
	TASK_EVENT("sched", "sched_process_fork", hear_fork), { { "child_pid", 4 } },
};

static struct watch renames = { TASK_EVENT("task", "task_rename", hear_rename), RENAME_FIELDS };
static struct watch ahead = { TASK_EVENT("task", "task_rename", foresee_rename), RENAME_FIELDS };

static struct watch execs = {
	TASK_EVENT("sched", "sched_process_exec", hear_exec), { { "pid", 4 }, { "old_pid", 4 } },
};

static struct watch exits = {
	TASK_EVENT("sched", "sched_process_exit", hear_exit), { { "pid", 4 } },
};

static struct watch returns = {
	TASK_EVENT("raw_syscalls", "sys_exit", hear_return), { { "id", 4 } },
};

static struct watch compat_loader = { { .name = "compat", .hear = hear_compat_loader } };

static int watch_lives(void)
{
	if ((needed & NEED_NAMES) && watch_start(&renames))
		return -1;
	sees_renames = watch_is_on(&renames);
	return watch_start(&births) ?: watch_start(&execs) ?: watch_start(&exits);
}

static int start_recorded(void)
{
	if (needed & (NEED_UIDS | NEED_CGROUPS))
		return fail("a recording does not tell the %s of a task",
			    needed & NEED_UIDS ? "user" : "cgroup");
	births.listener.is_optional = !(needed & NEED_TGIDS);
	if (watch_lives() || (sees_renames && watch_scan_recording(&ahead)) ||
	    ((needed & NEED_COMPAT) && watch_start(&returns)))
		return -1;
	if (!(needed & NEED_DESCENT) || watch_is_on(&births))
		return 0;
	if (watch_start(&forks))
		return -1;
	if (!watch_is_on(&forks))
		warnx("the recording lacks task:task_newtask, so the target gets no new tasks");
	return 0;
}

static int start_live(void)
{
	if (watch_lives())
		return -1;
	if (ids_start() && target_is_set())
		return fail("a target needs the module, or the host's pid namespace: %s",
			    last_error());
	if (((needed & NEED_UIDS) && uids_start()) || ((needed & NEED_CGROUPS) && groups_start()))
		return -1;
	/* A kernel that has no such function runs no 32-bit program. */
	if (needed & NEED_COMPAT)
		watch_start_probe(&compat_loader, COMPAT_LOADER, "");
	reader_lock(run_reader);
	scan_tasks(needed, true);
	reader_unlock(run_reader);
	reader_sync(run_reader);
	return 0;
}

int facts_start(unsigned int needs)
{
	struct task *idle = task_new(0);

	needed = needs;
	is_live = reader_is_live(run_reader);
	idle->tgid = 0;
	idle->uid = 0;
	idle->cgroup = ROOT_GROUP;
	if (!(needs & ~NEED_STACK))
		return 0;
	return is_live ? start_live() : start_recorded();
}

void facts_stop(void)
{
	groups_stop();
	ids_stop();
	tasks_forget();
}

/* One scan makes up for all gaps that had ended before it began. */
u64 facts_recover(const struct gap *gap)
{
	static u64 began, ended;

	if (gap->until >= began) {
		began = local_clock();
		scan_tasks(needed, false);
		ended = local_clock();
	}
	return ended;
}

/* Without renamings, a recording has for each task only the name that trace-cmd prints. */
const char *facts_comm(s64 pid)
{
	static const char unknown[COMM_SIZE];
	struct task *task = task_find(pid);

	if (unlikely(!pid)) {
		static char idle[2 * COMM_SIZE];

		memset(idle, 0, sizeof(idle));
		sprintf(idle, "swapper/%u", hist_user_cpu);
		return idle;
	}
	if (likely(task && *task->comm))
		return task->comm;
	if (is_live || pid != (s32)pid || !recording_comm(pid))
		return unknown;
	task = task_get(pid);
	task_set_comm(task, recording_comm(pid));
	return task->comm;
}
