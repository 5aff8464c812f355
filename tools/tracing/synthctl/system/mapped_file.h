/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The files that processes have mapped as code. Each is opened as soon as its mapping is seen,
 * so that it can still be read after its process, its name or its mount namespace has gone.
 */
#ifndef SYSTEM_MAPPED_FILE_H
#define SYSTEM_MAPPED_FILE_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

/**
 * struct mapped_file - one version of a file
 * @path: as its process sees it
 * @device: as the kernel reports it for mappings, which is not always what stat() says
 * @inode: likewise
 * @fd: the open file, or -1 if it could not be found
 * @status: of @fd when it was opened
 * @pid: the first process that was seen to map it
 * @binary: belongs to binary.c
 */
struct mapped_file {
	char *path;
	dev_t device;
	uint64_t inode;
	int fd;
	struct stat status;
	pid_t pid;
	struct binary *binary;
};

/**
 * struct mapping - a range of executable memory
 * @start: its first address
 * @end: the address after its last
 * @offset: of @start in @file
 * @file: NULL for anonymous memory
 */
struct mapping {
	uint64_t start, end, offset;
	struct mapped_file *file;
};

#define VDSO_PATH "[vdso]"

/*
 * Returns the file of @mapping, of which @seen has the first three members and the pid. If that
 * process has gone, the file is sought where @ancestor sees it. @time is when it was mapped.
 */
struct mapped_file *mapped_file_get(const struct mapped_file *seen, const struct mapping *mapping,
				    pid_t ancestor, uint64_t time);

/* Whether somebody has written to the file since it was opened. */
bool mapped_file_has_changed(const struct mapped_file *file);

/* Opens a regular file for reading. A FIFO or a device in its place is not opened at all. */
int open_regular(int folder, const char *path, int flags, struct stat *status);

#endif /* SYSTEM_MAPPED_FILE_H */
