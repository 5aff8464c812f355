// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded into synthctl, this makes the Nth change to tracefs fail, where N is
 * $REFUSE. With $REFUSE_BY_KILL set, the process is killed there instead.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <linux/magic.h>
#include <unistd.h>

static bool refuse(void)
{
	const char *wanted = getenv("REFUSE");
	static long changes;

	if (!wanted || ++changes != strtol(wanted, NULL, 10))
		return false;
	if (getenv("REFUSE_BY_KILL"))
		raise(SIGKILL);
	errno = ENOMEM;
	return true;
}

ssize_t write(int fd, const void *data, size_t size)
{
	struct statfs fs;

	if (!fstatfs(fd, &fs) && fs.f_type == TRACEFS_MAGIC && refuse())
		return -1;
	return syscall(SYS_write, fd, data, size);
}

int mkdir(const char *path, mode_t mode)
{
	return refuse() ? -1 : mkdirat(AT_FDCWD, path, mode);
}
