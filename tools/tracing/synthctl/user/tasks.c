// SPDX-License-Identifier: GPL-2.0
/*
 * The table of tasks. Events name a task for a while after it has begun to exit, so it is kept
 * until EXITS_KEPT others have followed it.
 */
#include "user/states.h"
#include "user/tasks.h"
#include "user/trail.h"
#include "util/util.h"

#define EXITS_KEPT 4096

struct task *task_buckets[TASK_BUCKETS];

static LIST_HEAD(exited);
static unsigned int nr_exited;

static void free_task(struct task *task)
{
	struct task **place = &task_buckets[(u32)task->pid % TASK_BUCKETS];

	while (*place != task)
		place = &(*place)->next;
	*place = task->next;
	list_del(&task->threads);
	task_revive(task);
	states_drop(task);
	trail_free(task->trail);
	free(task);
}

struct task *task_new(s32 pid)
{
	struct task **bucket = &task_buckets[(u32)pid % TASK_BUCKETS];
	struct task *earlier = task_find(pid), *task = must(malloc(sizeof(*task)));
	static u64 identities;

	*task = (struct task){
		.pid = pid, .tgid = -1, .uid = NO_UID, .identity = ++identities,
		.reuses_id = earlier, .syscall = -1,
	};
	if (earlier)
		free_task(earlier);
	task->next = *bucket;
	INIT_LIST_HEAD(&task->threads);
	INIT_LIST_HEAD(&task->gone);
	*bucket = task;
	return task;
}

/* @comm need not end within its 16 bytes. */
void task_set_comm(struct task *task, const char *comm)
{
	memset(task->comm, 0, COMM_SIZE);
	memcpy(task->comm, comm, strnlen(comm, COMM_SIZE - 1));
}

/* Makes @task a thread of the process of @sibling, or with NULL the first of its own. */
void task_join(struct task *task, struct task *sibling)
{
	task->tgid = sibling ? sibling->tgid : task->pid;
	task->verdict = UNJUDGED;
	if (!sibling || sibling == task)
		return;
	list_del(&task->threads);
	list_add(&task->threads, &sibling->threads);
}

void task_exit(struct task *task)
{
	if (task_has_exited(task))
		return;
	list_add_tail(&task->gone, &exited);
	if (++nr_exited > EXITS_KEPT)
		free_task(list_first_entry(&exited, struct task, gone));
}

void task_revive(struct task *task)
{
	nr_exited -= task_has_exited(task);
	list_del_init(&task->gone);
}

void tasks_visit(void (*visit)(struct task *task, void *data), void *data)
{
	for (size_t i = 0; i < TASK_BUCKETS; i++)
		for (struct task *task = task_buckets[i]; task; task = task->next)
			visit(task, data);
}

void tasks_forget(void)
{
	for (size_t i = 0; i < TASK_BUCKETS; i++) {
		for (struct task *next, *task = task_buckets[i]; task; task = next) {
			next = task->next;
			free_task(task);
		}
	}
}
