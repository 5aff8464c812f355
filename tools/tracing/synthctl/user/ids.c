// SPDX-License-Identifier: GPL-2.0
/*
 * No file tells a task's id outside the reader's own namespace, so two kprobes read the ids out
 * of the kernel. One sees each new task. The other sees each task whose file status is read,
 * and we read them all.
 */
#include "system/btf.h"
#include "user/ids.h"
#include "user/proc.h"
#include "user/watch.h"
#include "util/words.h"

#define INITIAL_PID_NAMESPACE	0xeffffffc
#define PID_LIMIT		(1 << 22)

/* How many namespaces deep below the initial one ours may lie. */
#define LEVELS 4

/* The kernel's struct upid is an id and a pointer to its namespace. */
#define UPID_SIZE (2 * (int)sizeof(long))

enum { PID, DEPTH, FIRST_LEVEL };

bool ids_are_nested;

static u32 our_namespace, proc_of_namespace;
static bool are_known;

/* For each id of our namespace and of that of /proc, the id in events. Few pages are touched. */
static s32 *from_ours, *from_proc;

static void hear_ids(void *data, const struct record *record)
{
	struct task *task = task_get(watch_number(data, record, PID));
	int depth = min(watch_number(data, record, DEPTH), LEVELS);

	for (int level = 0; level < depth; level++) {
		u32 id = watch_number(data, record, FIRST_LEVEL + 2 * level) % PID_LIMIT;
		u32 namespace = watch_number(data, record, FIRST_LEVEL + 2 * level + 1);

		if (namespace == proc_of_namespace)
			from_proc[id] = task->pid;
		if (namespace == our_namespace) {
			from_ours[id] = task->pid;
			task->vpid = id;
		}
	}
}

#define IDS_WATCH(event) {								\
	{ .name = event, .hear = hear_ids },						\
	{ { "pid", 4 }, { "depth", 4 }, { "id1", 4 }, { "ns1", 4 }, { "id2", 4 },	\
	  { "ns2", 4 }, { "id3", 4 }, { "ns3", 4 }, { "id4", 4 }, { "ns4", 4 } },	\
}

static struct watch of_new = IDS_WATCH("ids_of_new"), of_old = IDS_WATCH("ids_of_old");

/* The levels beyond a task's depth are read too, which a kprobe can do safely. */
static const char *arguments(const char *task)
{
	const char *ids = btf_fetch(task, "task_struct.thread_pid"), *text;
	int numbers = btf_offset("pid.numbers"), inode = btf_offset("pid_namespace.ns.inum");

	if (!ids || numbers < 0 || inode < 0)
		return NULL;
	text = textf("pid=%s:s32 depth=%s:u32", btf_fetch(task, "task_struct.pid"),
		     btf_fetch(ids, "pid.level"));
	for (int level = 1; level <= LEVELS; level++) {
		int at = numbers + level * UPID_SIZE;

		text = textf("%s id%d=+%d(%s):u32 ns%d=+%d(+%d(%s)):u32", text, level, at, ids,
			     level, inode, at + UPID_SIZE / 2, ids);
	}
	return text;
}

static void show_to_probe(const struct proc_thread *thread, void *unused)
{
	free(proc_text(thread, "status"));
}

int ids_start(void)
{
	our_namespace = proc_namespace("self/ns/pid") ?: INITIAL_PID_NAMESPACE;
	proc_of_namespace = proc_namespace("1/ns/pid") ?: our_namespace;
	ids_are_nested = our_namespace != INITIAL_PID_NAMESPACE;
	if (!ids_are_nested)
		return 0;
	from_ours = must_zalloc(PID_LIMIT, sizeof(s32));
	from_proc = must_zalloc(PID_LIMIT, sizeof(s32));
	if (watch_start_probe(&of_new, "wake_up_new_task", arguments("$arg1")) ||
	    watch_start_probe(&of_old, "proc_pid_status", arguments("$arg4")))
		return -1;
	proc_visit(show_to_probe, NULL);
	reader_sync(run_reader);
	watch_stop(&of_old);
	are_known = true;
	return 0;
}

void ids_stop(void)
{
	free(from_ours);
	free(from_proc);
	from_ours = NULL;
	from_proc = NULL;
	ids_are_nested = false;
}

static s32 look_up(const s32 *table, s32 id)
{
	return id > 0 && id < PID_LIMIT && table[id] ? table[id] : -1;
}

s32 id_from_proc(s32 id)
{
	return ids_are_nested && proc_of_namespace != INITIAL_PID_NAMESPACE ?
		look_up(from_proc, id) : id;
}

s32 id_from_ours(s32 id)
{
	return ids_are_nested ? look_up(from_ours, id) : id;
}

/* Each task of our namespace has been seen, so any other has no id here. */
s64 id_to_ours(s64 pid)
{
	const struct task *task;

	if (!ids_are_nested || !pid)
		return pid;
	task = task_find(pid);
	return task && task->vpid ? task->vpid : are_known ? 0 : -1;
}
