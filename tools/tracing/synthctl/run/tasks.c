// SPDX-License-Identifier: GPL-2.0
/* Watching the target's threads in /proc. A stock kernel is told of each; see plan/marks.c. */
#include <dirent.h>
#include <limits.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "plan/target.h"
#include "run/tasks.h"
#include "system/cgroups.h"
#include "system/names.h"

static void admit(pid_t tid)
{
	kill(tid, 0);
}

static void expel(pid_t tid)
{
	syscall(SYS_tkill, tid, 0);
}

/* The next entry of a folder of tasks, or 0. */
static pid_t next_task(DIR *folder)
{
	uint64_t id;

	for (struct dirent *entry; folder && (entry = readdir(folder));)
		if (parse_unsigned(entry->d_name, INT32_MAX, &id))
			return id;
	return 0;
}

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
		return true;
	below = skip_prefix(name_of(NAME_TASK_CGROUP, tid),
			    skip_prefix(target->cgroup, cgroup_mount()));
	return below && (!*below || *below == '/');
}

/* Is thread @tid of process @pid in the target now? COMMAND has no thread before it starts. */
bool target_has(const struct target *target, pid_t pid, pid_t tid)
{
	autofree char *process = must_format("%d", pid), *thread = must_format("%d", tid);

	if (words_have(&target->pids, process) || words_have(&target->tids, thread))
		return true;
	return !target->is_set || (target_changes(target) && belongs(target, tid));
}

/* Returns how many of its threads belong. */
static size_t scan_process(const struct target *target, pid_t pid)
{
	size_t members = 0;
	char path[32];
	DIR *threads;

	snprintf(path, sizeof(path), "/proc/%d/task", pid);
	threads = opendir(path);
	for (pid_t tid; (tid = next_task(threads));) {
		if (tid != getpid() && belongs(target, tid)) {
			admit(tid);
			members++;
		} else {
			expel(tid);
		}
	}
	if (threads)
		closedir(threads);
	return members;
}

static pid_t to_id(const char *digits)
{
	return strtol(digits, NULL, 10);
}

/*
 * Brings the kernel up to date. Its triggers follow forks, moves between cgroups
 * and changes of user by themselves; repeated scans catch what has no event, such
 * as a set-uid program or a clone into another cgroup. Returns the number of threads.
 */
size_t target_scan(const struct target *target)
{
	DIR *processes = target_changes(target) ? opendir("/proc") : NULL;
	size_t members = target->tids.nr;

	names_expire();
	for (pid_t pid; (pid = next_task(processes));)
		members += scan_process(target, pid);
	if (processes)
		closedir(processes);
	for (size_t i = 0; i < target->pids.nr; i++)
		members += scan_process(target, to_id(target->pids.at[i]));
	for (size_t i = 0; i < target->tids.nr; i++)
		admit(to_id(target->tids.at[i]));
	return members;
}

/* The same once, as shell lines. */
void target_print_scan(const struct target *target)
{
	if (target->is_user)
		printf("kill -0 $(ps -L -o tid= -u %u)\n", target->uid);
	if (target->cgroup)
		printf("kill -0 $(find %s -name cgroup.threads -exec cat {} +)\n",
		       shell_quoted(target->cgroup));
	for (size_t i = 0; i < target->pids.nr; i++)
		printf("kill -0 $(ls /proc/%s/task)\n", target->pids.at[i]);
	if (target->tids.nr)
		printf("kill -0 %s\n", words_join(&target->tids, " "));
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

/* Were tasks named with -p or -t, and have all of those ended? */
bool target_has_ended(const struct target *target)
{
	for (size_t i = 0; i < target->pids.nr; i++)
		if (task_is_running(target->pids.at[i], true))
			return false;
	for (size_t i = 0; i < target->tids.nr; i++)
		if (task_is_running(target->tids.at[i], false))
			return false;
	return target->pids.nr || target->tids.nr;
}
