// SPDX-License-Identifier: GPL-2.0
/* One look at /proc. */
#include <glob.h>
#include <limits.h>
#include <unistd.h>

#include "system/processes.h"

/* The kernel cuts the name of a task to this length. */
#define COMM_LENGTH 15

struct process {
	pid_t pid;
	pid_t parent;
	char comm[COMM_LENGTH + 1];
	bool is_named;
	bool is_ours;	/* synthctl, or one of its ancestors */
};

/* In the order of their pids. */
struct processes {
	struct process *at;
	size_t nr;
};

static int by_pid(const void *left, const void *right)
{
	const struct process *a = left, *b = right;

	return a->pid - b->pid;
}

/* A name may have brackets and blanks. A zombie counts only if other threads of it go on. */
static bool read_process(const char *folder, struct process *process)
{
	autofree char *path = must_format("%s/stat", folder), *stat = read_text(path);
	const char *name = stat ? strchr(stat, '(') : NULL, *end = name ? strrchr(name, ')') : NULL;
	struct words fields = words_split(end, " ");

	enum { STATE = 1, PARENT = 2, THREADS = 18 };

	if (!end || fields.nr <= THREADS ||
	    (*fields.at[STATE] == 'Z' && !strcmp(fields.at[THREADS], "1")))
		return false;
	*process = (struct process){ strtol(stat, NULL, 10), strtol(fields.at[PARENT], NULL, 10) };
	snprintf(process->comm, sizeof(process->comm), "%.*s", (int)(end - name - 1), name + 1);
	return true;
}

static struct processes read_processes(void)
{
	struct processes all = {};
	glob_t folders = {};

	glob("/proc/[0-9]*", GLOB_NOSORT, NULL, &folders);
	all.at = until_exit(calloc(folders.gl_pathc + 1, sizeof(*all.at)));
	for (size_t i = 0; i < folders.gl_pathc; i++)
		all.nr += read_process(folders.gl_pathv[i], &all.at[all.nr]);
	globfree(&folders);
	qsort(all.at, all.nr, sizeof(*all.at), by_pid);
	return all;
}

static struct process *find(const struct processes *all, pid_t pid)
{
	return bsearch(&(struct process){ pid }, all->at, all->nr, sizeof(*all->at), by_pid);
}

/* @name may also be the program's path. */
static bool runs_program(pid_t pid, const char *name)
{
	autofree char *link = must_format("/proc/%d/exe", pid);
	char path[PATH_MAX] = "", *deleted;

	if (readlink(link, path, sizeof(path) - 1) <= 0)
		return false;
	/* An upgrade has replaced it. */
	deleted = strstr(path, " (deleted)");
	if (deleted)
		*deleted = '\0';
	return !strcmp(path, name) || !strcmp(basename(path), name);
}

bool processes_called(const char *name, struct words *pids)
{
	struct processes all = read_processes();
	size_t before = pids->nr;

	for (const struct process *process = all.at; process < all.at + all.nr; process++)
		if (process->pid != getpid() &&
		    (!strncmp(process->comm, name, COMM_LENGTH) ||
		     runs_program(process->pid, name)))
			words_add(pids, textf("%d", process->pid));
	return pids->nr > before;
}

/* Pids that were used again while /proc was read could make a loop. */
static bool descends(const struct processes *all, const struct process *process)
{
	for (size_t steps = 0; process && steps < all->nr; steps++) {
		if (process->is_named)
			return true;
		process = find(all, process->parent);
	}
	return false;
}

struct words processes_below(const struct words *pids)
{
	struct processes all = read_processes();
	struct words below = {};
	struct process *process;

	for (size_t i = 0; i < pids->nr; i++) {
		process = find(&all, strtol(pids->at[i], NULL, 10));
		if (process)
			process->is_named = true;
	}
	for (process = find(&all, getpid()); process && !process->is_ours;
	     process = find(&all, process->parent))
		process->is_ours = true;
	for (process = all.at; process < all.at + all.nr; process++)
		if (!process->is_named && !process->is_ours && descends(&all, process))
			words_add(&below, textf("%d", process->pid));
	return below;
}
