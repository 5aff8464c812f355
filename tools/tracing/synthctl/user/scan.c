// SPDX-License-Identifier: GPL-2.0
/* After a gap, a scan also works out which births, execs and exits were missed. */
#include "user/groups.h"
#include "user/ids.h"
#include "user/needs.h"
#include "user/proc.h"
#include "user/scan.h"
#include "util/util.h"

/* A task whose birth was missed, and the thread or process from which it descends. */
struct stray {
	s32 pid, creator;
};

/**
 * struct scan - one pass over /proc
 * @needs: which facts are read
 * @is_first: no event can have been missed
 * @began: when it began
 * @process_is_compat: as found for the first thread of the process that is being visited
 * @strays: the tasks that turned out to be new, or those that were not found
 * @nr_strays: how many they are
 */
struct scan {
	unsigned int needs;
	bool is_first;
	u64 began;
	bool process_is_compat;
	struct stray *strays;
	size_t nr_strays;
};

static void add_stray(struct scan *scan, s32 pid, s32 creator)
{
	scan->strays = must_grow(scan->strays, scan->nr_strays, sizeof(*scan->strays));
	scan->strays[scan->nr_strays++] = (struct stray){ pid, creator };
}

/* An entry may be that of an earlier task with the same id, or have been made for an event. */
static struct task *find_or_adopt(struct scan *scan, const struct proc_thread *thread, s32 pid)
{
	s32 creator = thread->pid == thread->tgid ? thread->parent : thread->tgid;
	struct task *task = task_get(pid);

	if (task->noticed && thread->born <= task->noticed + 2 * PROC_TICK_NS)
		return task;
	if (task->noticed) {
		s32 vpid = task->vpid;

		task = task_new(pid);
		task->vpid = vpid;
	}
	task->noticed = local_clock();
	if (!scan->is_first)
		add_stray(scan, pid, id_from_proc(creator));
	return task;
}

static void take_thread(const struct proc_thread *thread, void *data)
{
	s32 pid = id_from_proc(thread->pid), tgid = id_from_proc(thread->tgid);
	struct scan *scan = data;
	struct task *task;

	if (pid < 0 || tgid < 0)
		return;
	task = find_or_adopt(scan, thread, pid);
	task_join(task, pid == tgid ? NULL : task_get(tgid));
	task_set_comm(task, thread->comm);
	if (scan->needs & NEED_UIDS)
		task_set_uid(task, proc_uid(thread));
	if ((scan->needs & NEED_COMPAT) && pid == tgid)
		scan->process_is_compat = proc_is_compat(thread);
	task->is_compat = scan->process_is_compat;
	task->is_member |= task->joins_at_exec && thread->has_execed;
	task->scanned = local_clock();
}

/* A stray's creator may be a stray too, and come later. */
static void hand_down_membership(const struct scan *scan)
{
	for (bool changed = true; changed;) {
		changed = false;
		for (size_t i = 0; i < scan->nr_strays; i++) {
			struct task *task = task_find(scan->strays[i].pid);
			const struct task *creator = task_find(scan->strays[i].creator);

			if (task && creator && creator->is_member && !task->is_member) {
				task->is_member = true;
				changed = true;
			}
		}
	}
}

/* In a container, /proc does not show the tasks outside it. */
static void note_if_missing(struct task *task, void *data)
{
	struct scan *scan = data;

	if (task->pid && task->scanned < scan->began && !task_has_exited(task) &&
	    (!ids_are_nested || task->vpid))
		add_stray(scan, task->pid, 0);
}

static void bury_missing(struct scan *scan)
{
	tasks_visit(note_if_missing, scan);
	for (size_t i = 0; i < scan->nr_strays; i++)
		task_exit(task_get(scan->strays[i].pid));
}

static void forget_strays(struct scan *scan)
{
	free(scan->strays);
	scan->strays = NULL;
	scan->nr_strays = 0;
}

void scan_tasks(unsigned int needs, bool is_first)
{
	struct scan scan = { needs, is_first, local_clock() };

	proc_visit(take_thread, &scan);
	if (needs & NEED_CGROUPS)
		groups_scan();
	hand_down_membership(&scan);
	forget_strays(&scan);
	bury_missing(&scan);
	forget_strays(&scan);
}
