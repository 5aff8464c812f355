// SPDX-License-Identifier: GPL-2.0
/* Watching the target's threads in /proc. */
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "plan/target.h"
#include "run/tasks.h"
#include "system/cgroups.h"
#include "system/names.h"

static bool belongs(const struct target *target, pid_t tid)
{
	const char *below;
	struct stat owner;
	char path[32];

	if (target->is_user) {
		snprintf(path, sizeof(path), "/proc/%d", tid);
		return !stat(path, &owner) && owner.st_uid == target->uid;
	}
	if (!target->cgroup)
		return false;
	below = skip_prefix(name_of(NAME_TASK_CGROUP, tid),
			    skip_prefix(target->cgroup, cgroup_mount()));
	return below && (!*below || *below == '/');
}

/* Is thread @tid of process @pid in the target now? COMMAND has no thread before it starts. */
bool target_has(const struct target *target, pid_t pid, pid_t tid)
{
	autofree char *process = must_format("%d", pid), *thread = must_format("%d", tid);

	if (words_have(&target->pids, process) || words_have(&target->descendants, process) ||
	    words_have(&target->tids, thread))
		return true;
	return !target->is_set || belongs(target, tid);
}

/* A zombie has ended, unless it is the first thread of a process whose others go on. */
bool task_is_running(const char *id, bool whole_process)
{
	char path[PATH_MAX], line[128] = "";
	struct stat threads;
	const char *state;
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%s/stat", id);
	file = fopen(path, "re");
	if (!file)
		return false;
	state = fread(line, 1, sizeof(line) - 1, file) ? strrchr(line, ')') : NULL;
	fclose(file);
	if (state && !skip_prefix(state, ") Z"))
		return true;
	snprintf(path, sizeof(path), "/proc/%s/task", id);
	return whole_process && !stat(path, &threads) && threads.st_nlink > 3;
}

/* Have all the tasks ended that -p or -t named, or has the cgroup been removed? */
bool target_has_ended(const struct target *target)
{
	struct stat folder;

	if (target->cgroup)
		return stat(target->cgroup, &folder) || folder.st_ino != target->cgroup_id;
	for (size_t i = 0; i < target->pids.nr; i++)
		if (task_is_running(target->pids.at[i], true))
			return false;
	for (size_t i = 0; i < target->tids.nr; i++)
		if (task_is_running(target->tids.at[i], false))
			return false;
	return target->pids.nr || target->tids.nr;
}
