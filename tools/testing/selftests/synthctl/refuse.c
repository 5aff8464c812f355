// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded into synthctl, this makes the Nth change to tracefs or to the module's files
 * fail, where N is $REFUSE. With $REFUSE_BY_KILL set, the process is killed there instead.
 * The file $REFUSE_LOG grows by a byte for each change. With $STOP_AT_INSTANCE set, the process
 * stops once it has made its first instance.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <linux/magic.h>
#include <unistd.h>

#define SYNTHTRACE_MAGIC 0x73796e74

static bool refuse(void)
{
	const char *wanted = getenv("REFUSE"), *log = getenv("REFUSE_LOG");
	static long changes;

	changes++;
	if (log && truncate(log, changes))
		abort();
	if (!wanted || changes != strtol(wanted, NULL, 10))
		return false;
	if (getenv("REFUSE_BY_KILL"))
		raise(SIGKILL);
	errno = ENOMEM;
	return true;
}

ssize_t write(int fd, const void *data, size_t size)
{
	struct statfs fs;

	if (!fstatfs(fd, &fs) && (fs.f_type == TRACEFS_MAGIC || fs.f_type == SYNTHTRACE_MAGIC) &&
	    refuse())
		return -1;
	return syscall(SYS_write, fd, data, size);
}

int mkdir(const char *path, mode_t mode)
{
	if (refuse() || mkdirat(AT_FDCWD, path, mode))
		return -1;
	if (getenv("STOP_AT_INSTANCE") && strstr(path, "/instances/")) {
		unsetenv("STOP_AT_INSTANCE");
		raise(SIGSTOP);
	}
	return 0;
}
