// SPDX-License-Identifier: GPL-2.0
/* The files of /proc/PID/task/TID. */
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "user/proc.h"
#include "util/util.h"

/* The fields of stat, numbered as in proc(5). */
enum {
	STAT_STATE = 3, STAT_PARENT, STAT_FLAGS = 9, STAT_USER = 14, STAT_SYSTEM,
	STAT_PRIORITY = 18, STAT_START = 22, STAT_CPU = 39, NR_STAT_FIELDS
};

#define PF_IO_WORKER	0x10
#define PF_WQ_WORKER	0x20
#define PF_FORKNOEXEC	0x40
#define PF_KTHREAD	0x200000

/* /proc counts priorities from the first that is not real-time. */
#define MAX_RT_PRIO	100

/* Each letter stands for one bit of prev_state, from the lowest. R has none. */
#define STATE_LETTERS	"SDTtXZPI"

char *proc_text(const struct proc_thread *thread, const char *file)
{
	autofree char *path = must_format("/proc/%d/task/%d/%s", thread->tgid, thread->pid, file);

	return read_text(path);
}

/* /proc adds to a worker's name what it is working on. A rescuer's name has a dash of its own. */
static void set_name(struct proc_thread *thread, const char *name, u64 flags)
{
	size_t length = strlen(name);

	if ((flags & PF_WQ_WORKER) && strstarts(name, "kworker/") && !strstarts(name, "kworker/R"))
		length = strcspn(name, "+-");
	memset(thread->comm, 0, COMM_SIZE);
	memcpy(thread->comm, name, min_t(size_t, length, COMM_SIZE - 1));
}

/* /proc gives the time of birth on the clock that goes on during a suspend. */
static u64 to_monotonic(u64 since_boot)
{
	struct timespec boot;
	u64 suspended;

	clock_gettime(CLOCK_BOOTTIME, &boot);
	suspended = max(boot.tv_sec * NSEC_PER_SEC + boot.tv_nsec - (s64)local_clock(), 0);
	return since_boot - min(since_boot, suspended);
}

bool proc_read_thread(struct proc_thread *thread)
{
	autofree char *text = proc_text(thread, "stat");
	char *name = text ? strchr(text, '(') : NULL, *at = name ? strrchr(name, ')') : NULL;
	s64 fields[NR_STAT_FIELDS] = {};
	const char *letter;

	if (!at || strlen(at) <= strlen(") R"))
		return false;
	*at = '\0';
	at += strlen(") ");
	letter = strchr(STATE_LETTERS, *at++);
	for (int i = STAT_PARENT; i < NR_STAT_FIELDS; i++)
		fields[i] = strtoll(at, &at, 10);
	set_name(thread, name + 1, fields[STAT_FLAGS]);
	thread->parent = fields[STAT_PARENT];
	thread->state = letter ? 1 << (strlen(STATE_LETTERS) - strlen(letter)) : 0;
	thread->prio = fields[STAT_PRIORITY] + MAX_RT_PRIO;
	thread->cpu = fields[STAT_CPU];
	thread->is_kernels = fields[STAT_FLAGS] & (PF_KTHREAD | PF_IO_WORKER);
	thread->has_execed = !(fields[STAT_FLAGS] & PF_FORKNOEXEC);
	thread->ticks = fields[STAT_USER] + fields[STAT_SYSTEM];
	thread->born = to_monotonic(fields[STAT_START] * PROC_TICK_NS);
	return true;
}

/* The next entry of a folder of tasks, or 0. */
static s32 next_id(DIR *folder)
{
	for (const struct dirent *entry; folder && (entry = readdir(folder));)
		if (isdigit(*entry->d_name))
			return strtol(entry->d_name, NULL, 10);
	return 0;
}

void proc_visit(void (*visit)(const struct proc_thread *thread, void *data), void *data)
{
	DIR *processes = opendir("/proc");

	for (struct proc_thread thread = {}; (thread.tgid = next_id(processes));) {
		autofree char *path = must_format("/proc/%d/task", thread.tgid);
		DIR *threads = opendir(path);

		while ((thread.pid = next_id(threads)))
			if (proc_read_thread(&thread))
				visit(&thread, data);
		if (threads)
			closedir(threads);
	}
	if (processes)
		closedir(processes);
}

/* The line has the real user, and then the effective one. The name before it is escaped. */
u32 proc_uid(const struct proc_thread *thread)
{
	autofree char *status = proc_text(thread, "status");
	const char *line = status ? strstr(status, "\nUid:\t") : NULL;
	const char *effective = line ? strchr(skip_prefix(line, "\nUid:\t"), '\t') : NULL;

	return effective ? strtoul(effective, NULL, 10) : NO_UID;
}

/*
 * The first entry of a program's auxiliary vector is a small type and a value that is not 0,
 * each in a word of the program's own size. Its executable might lie on a server that hangs.
 */
bool proc_is_compat(const struct proc_thread *thread)
{
	autofree char *path = must_format("/proc/%d/task/%d/auxv", thread->tgid, thread->pid);
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	u64 first = 0;

	if (fd < 0)
		return false;
	if (read(fd, &first, sizeof(first)) != sizeof(first))
		first = 0;
	close(fd);
	return sizeof(long) == sizeof(u64) && first > U32_MAX;
}

u32 proc_namespace(const char *link)
{
	autofree char *path = must_format("/proc/%s", link);
	struct stat namespace;

	return stat(path, &namespace) ? 0 : namespace.st_ino;
}
