// SPDX-License-Identifier: GPL-2.0
/* Finds the file behind a mapping, and makes sure that it is the one that was mapped. */
#include <fcntl.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <search.h>
#include <sys/vfs.h>
#include <time.h>
#include <unistd.h>

#include "system/mapped_file.h"
#include "util/util.h"

/* The latest version of each file, by device and inode. */
static void *files;

static int compare_files(const void *left, const void *right)
{
	const struct mapped_file *a = left, *b = right;

	return (a->inode > b->inode) - (a->inode < b->inode) ?:
	       (a->device > b->device) - (a->device < b->device);
}

int open_regular(int folder, const char *path, int flags, struct stat *status)
{
	int place = openat(folder, path, O_PATH | O_CLOEXEC | flags), fd = -1;
	char again[32];

	if (place < 0)
		return -1;
	snprintf(again, sizeof(again), "/proc/self/fd/%d", place);
	if (!fstat(place, status) && S_ISREG(status->st_mode))
		fd = open(again, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	close(place);
	return fd;
}

static int64_t ns_of(struct timespec time)
{
	return time.tv_sec * 1000000000LL + time.tv_nsec;
}

bool mapped_file_has_changed(const struct mapped_file *file)
{
	struct stat status;

	return fstat(file->fd, &status) || status.st_size != file->status.st_size ||
	       ns_of(status.st_mtim) != ns_of(file->status.st_mtim);
}

/* @time is of CLOCK_MONOTONIC. A change that seems to lie in the future is from another clock. */
static bool is_since(struct timespec change, uint64_t time)
{
	struct timespec real, monotonic;
	int64_t age;

	clock_gettime(CLOCK_MONOTONIC, &monotonic);
	clock_gettime(CLOCK_REALTIME, &real);
	age = ns_of(real) - ns_of(change);
	return age >= 0 && age < ns_of(monotonic) - (int64_t)time;
}

/* On these file systems stat() gives the device of a subvolume or of a layer. */
static bool has_other_devices(int fd)
{
	struct statfs system;

	return !fstatfs(fd, &system) &&
	       (system.f_type == BTRFS_SUPER_MAGIC || system.f_type == OVERLAYFS_SUPER_MAGIC);
}

/* A new file may have been given the inode of the one that was mapped, hence the time. */
static bool try_path(struct mapped_file *file, char *path, uint64_t time)
{
	const struct stat *status = &file->status;

	file->fd = open_regular(AT_FDCWD, path, 0, &file->status);
	free(path);
	if (file->fd < 0)
		return false;
	if (status->st_ino == file->inode &&
	    (status->st_dev == file->device || has_other_devices(file->fd)) &&
	    !is_since(status->st_nlink ? status->st_ctim : status->st_mtim, time))
		return true;
	close(file->fd);
	file->fd = -1;
	return false;
}

static bool find(struct mapped_file *file, const struct mapping *mapping, pid_t ancestor,
		 uint64_t time)
{
	return try_path(file, must_format("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, file->pid,
					  mapping->start, mapping->end), time) ||
	       try_path(file, must_format("/proc/%d/root%s", file->pid, file->path), time) ||
	       try_path(file, must_format("/proc/%d/root%s", ancestor, file->path), time) ||
	       try_path(file, must_copy(file->path), time);
}

struct mapped_file *mapped_file_get(const struct mapped_file *seen, const struct mapping *mapping,
				    pid_t ancestor, uint64_t time)
{
	struct mapped_file **known = tfind(seen, &files, compare_files), *file, found = *seen;

	if (known && (!seen->inode || ((*known)->fd >= 0 && !mapped_file_has_changed(*known))))
		return *known;
	found.fd = -1;
	if (seen->inode && !find(&found, mapping, ancestor, time) && known && (*known)->fd < 0 &&
	    !strcmp((*known)->path, seen->path))
		return *known;
	file = must_zalloc(1, sizeof(*file));
	*file = found;
	file->path = must_copy(seen->path);
	known = must(tsearch(file, &files, compare_files));
	*known = file;
	return file;
}
