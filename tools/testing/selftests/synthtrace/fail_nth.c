// SPDX-License-Identifier: GPL-2.0
/*
 * Serves lines of "N FILE [TEXT]": appends TEXT to FILE, or else reads FILE,
 * while the Nth allocation that this needs fails. The answer is a sum of the
 * values below, a space, what was read, and a NUL.
 *
 * The allocations of open() count only if FAIL_IN_OPEN is in the environment.
 *
 * It is one process, because a fork costs the debug kernel more than a command.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { CALL_FAILED = 1, FEWER_ALLOCATIONS = 2 };

static char line[4096], text[1 << 16];

static void serve(int knob, const char *nth, const char *file, const char *command)
{
	int reading = strstr(file, "hist_drain") ? O_RDWR : O_RDONLY;
	int flags = command ? O_WRONLY | O_APPEND : reading;
	int in_open = !!getenv("FAIL_IN_OPEN"), fd = in_open ? -1 : open(file, flags);
	char left[16] = "";
	ssize_t size;

	if ((!in_open && fd < 0) || write(knob, nth, strlen(nth)) < 0)
		err(1, "%s", file);

	if (in_open)
		fd = open(file, flags);
	size = command ? write(fd, command, strlen(command)) : read(fd, text, sizeof(text));

	if (pread(knob, left, sizeof(left) - 1, 0) < 0 || write(knob, "0", 1) < 0)
		err(1, "fail-nth");
	close(fd);
	printf("%d %.*s%c", (size < 0 ? CALL_FAILED : 0) | (atoi(left) ? FEWER_ALLOCATIONS : 0),
	       command || size < 0 ? 0 : (int)size, text, '\0');
	fflush(stdout);
}

int main(void)
{
	int knob = open("/proc/thread-self/fail-nth", O_RDWR);

	/* A page fault must not be what takes the failure. */
	if (knob < 0 || mlockall(MCL_CURRENT))
		err(1, "fail-nth");
	while (fgets(line, sizeof(line), stdin)) {
		const char *nth = strtok(line, " ");
		const char *file = strtok(NULL, "\n ");

		if (!file)
			errx(1, "wanted N FILE [TEXT]");
		serve(knob, nth, file, strtok(NULL, "\n"));
	}
	return 0;
}
