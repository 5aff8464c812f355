// SPDX-License-Identifier: GPL-2.0
/*
 * reload MODULE CYCLES LINE...: loads the module, mounts it, carries out each LINE, and unloads it
 * with all that still set up; so many times, and every other time with perf_only=1. A LINE is
 * "FILE TEXT", which appends TEXT, or "FILE", which reads a histogram until it has a hit.
 *
 * reload MODULE: loads the module while its first allocation fails, then its second, and so on.
 * Prints how many there were, and how many of them made the load fail.
 *
 * It is one process, because a fork costs the debug kernel more than a command.
 */
#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MOUNT_POINT	"/sys/kernel/synthtrace"
#define MAX_READS	3000

static void *image;
static size_t image_size;

static bool load(const char *parameters)
{
	return !syscall(SYS_init_module, image, image_size, parameters);
}

static void unload(void)
{
	if (syscall(SYS_delete_module, "synthtrace", O_NONBLOCK))
		err(1, "unloading");
}

static void wait_for_hit(int file, const char *path)
{
	static char text[1 << 16];

	for (int i = 0; i < MAX_READS; i++) {
		ssize_t size = pread(file, text, sizeof(text) - 1, 0);

		if (size < 0)
			err(1, "%s", path);
		text[size] = '\0';
		if (strstr(text, "hitcount: "))
			return;
		usleep(20000);
	}
	errx(1, "%s has no hit", path);
}

static void carry_out(const char *line)
{
	const char *text = strchr(line, ' ');
	char path[256];
	int file;

	snprintf(path, sizeof(path), MOUNT_POINT "/%.*s", (int)strcspn(line, " "), line);
	file = open(path, text ? O_WRONLY | O_APPEND : O_RDONLY);
	if (file < 0 || (text && write(file, text + 1, strlen(text + 1)) < 0))
		err(1, "%s", line);
	if (!text)
		wait_for_hit(file, path);
	close(file);
}

static void cycle(long number, char **lines)
{
	if (!load(number % 2 ? "perf_only=1" : "") ||
	    mount("none", MOUNT_POINT, "synthtrace", 0, NULL))
		err(1, "load number %ld", number);
	while (*lines)
		carry_out(*lines++);
	if (umount(MOUNT_POINT))
		err(1, "unmounting");
	unload();
}

static void fail_each_allocation(void)
{
	int knob = open("/proc/thread-self/fail-nth", O_RDWR), nth = 0, refusals = 0;
	char text[16];

	if (knob < 0 || mlockall(MCL_CURRENT))
		err(1, "fail-nth");
	do {
		bool loaded;

		if (write(knob, text, snprintf(text, sizeof(text), "%d", ++nth)) < 0)
			err(1, "fail-nth");
		loaded = load("");
		if (pread(knob, text, 1, 0) < 0 || write(knob, "0", 1) < 0)
			err(1, "fail-nth");
		if (loaded)
			unload();
		refusals += !loaded;
		if (!access(MOUNT_POINT, F_OK))
			errx(1, "allocation %d left the mount point behind", nth);
	} while (*text == '0');
	printf("%d %d\n", nth - 1, refusals);
}

int main(int argc, char **argv)
{
	int file = argc > 1 ? open(argv[1], O_RDONLY) : -1;
	struct stat status;

	if (file < 0 || fstat(file, &status))
		err(1, "the module");
	image_size = status.st_size;
	image = mmap(NULL, image_size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, file, 0);
	if (image == MAP_FAILED)
		err(1, "%s", argv[1]);
	if (argc == 2)
		fail_each_allocation();
	for (long i = 0; argc > 2 && i < strtol(argv[2], NULL, 10); i++)
		cycle(i, argv + 3);
	return 0;
}
