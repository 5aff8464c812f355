// SPDX-License-Identifier: GPL-2.0
/*
 * fail_nth N FILE [TEXT]: appends TEXT to FILE, or else copies FILE to the
 * standard output, while the Nth allocation that this needs fails. The exit
 * status is a sum of the values below.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { CALL_FAILED = 1, FEWER_ALLOCATIONS = 2, BROKEN = 4 };

static char text[1 << 16];

int main(int argc, char **argv)
{
	int knob = open("/proc/thread-self/fail-nth", O_RDWR), fd;
	char left[16] = "";
	ssize_t size;

	if (argc < 3 || argc > 4)
		errx(BROKEN, "usage: fail_nth N FILE [TEXT]");
	fd = open(argv[2], argc == 4 ? O_WRONLY | O_APPEND : O_RDONLY);
	/* A page fault must not be what takes the failure. */
	if (fd < 0 || knob < 0 || mlockall(MCL_CURRENT) ||
	    write(knob, argv[1], strlen(argv[1])) < 0)
		err(BROKEN, "%s", argv[2]);

	size = argc == 4 ? write(fd, argv[3], strlen(argv[3])) : read(fd, text, sizeof(text));

	if (pread(knob, left, sizeof(left) - 1, 0) < 0 || write(knob, "0", 1) < 0)
		err(BROKEN, "fail-nth");
	if (argc == 3 && size > 0)
		fwrite(text, 1, size, stdout);
	return (size < 0 ? CALL_FAILED : 0) | (atoi(left) ? FEWER_ALLOCATIONS : 0);
}
