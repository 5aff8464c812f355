// SPDX-License-Identifier: GPL-2.0
/* Stacks grow down, so a call has ended if its thread has since been above its frame. */
#include <sys/param.h>

#include "run/calls.h"
#include "run/tasks.h"

/* Returns 0 if the thread is on a CPU. Otherwise the file ends with "SP PC". */
static uint64_t stack_pointer(pid_t task)
{
	autofree char *path = must_format("/proc/%d/syscall", task);
	FILE *file = fopen(path, "re");
	char line[256], *last;

	if (!file)
		return 0;
	last = fgets(line, sizeof(line), file) ? strrchr(line, ' ') : NULL;
	fclose(file);
	if (!last)
		return 0;
	*last = '\0';
	return strtoull(strrchr(line, ' ') ?: "", NULL, 16);
}

static uint64_t height_now(const struct call *call)
{
	autofree char *id = must_format("%d", call->task);

	if (call->task <= 0)
		return 0;
	if (!task_is_running(id, false))
		return UINT64_MAX;
	return call->frame ? stack_pointer(call->task) : 0;
}

static int by_task_then_youngest(const void *left, const void *right)
{
	const struct call *a = left, *b = right;

	return (a->task > b->task) - (a->task < b->task) ?:
	       (a->since < b->since) - (a->since > b->since);
}

/* Leaves in @calls only those that are known to have ended by now. */
void calls_keep_ended(struct calls *calls)
{
	uint64_t highest = 0;
	size_t kept = 0;
	pid_t task = 0;

	qsort(calls->at, calls->nr, sizeof(*calls->at), by_task_then_youngest);
	for (size_t i = 0; i < calls->nr; i++) {
		struct call call = calls->at[i];

		if (call.task != task)
			highest = height_now(&call);
		task = call.task;
		if (task > 0 && call.frame < highest)
			calls->at[kept++] = call;
		highest = MAX(highest, call.frame);
	}
	calls->nr = kept;
}

/* Is @call among those that calls_keep_ended() has left? */
bool calls_have(const struct calls *calls, struct call call)
{
	return calls->nr &&
	       bsearch(&call, calls->at, calls->nr, sizeof(call), by_task_then_youngest);
}
