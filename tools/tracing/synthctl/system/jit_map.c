// SPDX-License-Identifier: GPL-2.0
/* The file is in the process's own /tmp, and has its pid in its own namespace. */
#include <fcntl.h>
#include <pthread.h>
#include <search.h>
#include <time.h>
#include <unistd.h>

#include "system/jit_map.h"
#include "system/mapped_file.h"
#include "util/util.h"

#define MAX_LINE 4096

/* The field of /proc/PID/stat with the time of birth, counted from the end of the name. */
#define BIRTH_FIELD 20

struct jit_function {
	uint64_t start, size;
	char *name;
};

/**
 * struct jit_map - the file of one process
 * @pid: in our namespace
 * @own_pid: in its own
 * @folder: its /tmp, or AT_FDCWD if it ended too soon and ours has to do
 * @owner: its user, or -1 if that is not known
 * @born: a file that is older was left by another process with the pid
 * @read_until: the file only grows, and this much of it is in @functions
 * @in_long_line: that is within a line, of which the rest is to be ignored
 * @functions: in the order of the file
 * @nr: how many
 */
struct jit_map {
	pid_t pid, own_pid;
	int folder;
	uid_t owner;
	time_t born;
	off_t read_until;
	bool in_long_line;
	struct jit_function *functions;
	size_t nr;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *maps;

static int compare_pids(const void *left, const void *right)
{
	return *(const pid_t *)left - *(const pid_t *)right;
}

/* A process that has gone already was born a moment ago. The result errs on the early side. */
static time_t birth_of(pid_t pid)
{
	autofree char *path = must_format("/proc/%d/stat", pid);
	autofree char *text = read_text(path);
	const char *field = text ? strrchr(text, ')') : NULL;
	struct timespec uptime;

	for (int i = 0; field && i < BIRTH_FIELD; i++)
		field = strchr(field + 1, ' ');
	if (!field || clock_gettime(CLOCK_BOOTTIME, &uptime))
		return time(NULL) - 2;
	return time(NULL) - 2 - uptime.tv_sec + strtoull(field, NULL, 10) / sysconf(_SC_CLK_TCK);
}

static void locate(struct jit_map *map)
{
	autofree char *path = must_format("/proc/%d/status", map->pid);
	autofree char *folder = must_format("/proc/%d/root", map->pid);
	autofree char *text = read_text(path);
	char *pids = text ? strstr(text, "\nNSpid:") : NULL;
	char *uids = text ? strstr(text, "\nUid:") : NULL;
	int root = open(folder, O_PATH | O_CLOEXEC);

	if (root < 0)
		return;
	map->folder = openat(root, "tmp", O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	close(root);
	if (map->folder < 0)
		map->folder = AT_FDCWD;
	if (uids)
		map->owner = strtoul(strchr(strchr(uids, '\t') + 1, '\t'), NULL, 10);
	if (pids) {
		*strchrnul(pids + 1, '\n') = '\0';
		map->own_pid = strtol(strrchr(pids, '\t'), NULL, 10);
	}
}

void jit_map_expect(pid_t pid)
{
	struct jit_map *map;

	pthread_mutex_lock(&lock);
	if (!tfind(&pid, &maps, compare_pids)) {
		map = must_zalloc(1, sizeof(*map));
		*map = (struct jit_map){ pid, pid, AT_FDCWD, -1, birth_of(pid) };
		locate(map);
		must(tsearch(map, &maps, compare_pids));
	}
	pthread_mutex_unlock(&lock);
}

/* A line is "START SIZE NAME", with the numbers in hexadecimal. */
static void add_line(struct jit_map *map, char *line)
{
	struct jit_function function = { strtoull(line, &line, 16) };

	function.size = strtoull(line, &line, 16);
	trim_end(line);
	if (!function.size || *line != ' ')
		return;
	function.name = must_copy(skip_blanks(line));
	map->functions = must_grow(map->functions, map->nr, sizeof(function));
	map->functions[map->nr++] = function;
}

/* Anybody can write to /tmp, so the file must be of the process's user or of root. */
static FILE *open_news(const struct jit_map *map)
{
	autofree char *path = must_format("%sperf-%d.map", map->folder == AT_FDCWD ? "/tmp/" : "",
					  map->own_pid);
	struct stat status;
	int fd = open_regular(map->folder, path, O_NOFOLLOW, &status);

	if (fd < 0)
		return NULL;
	if (status.st_size > map->read_until && status.st_mtime >= map->born &&
	    (!status.st_uid || status.st_uid == map->owner) &&
	    lseek(fd, map->read_until, SEEK_SET) >= 0)
		return must(fdopen(fd, "r"));
	close(fd);
	return NULL;
}

/*
 * A line that has no end yet is left for the next time. One that is too long is cut at once, or an
 * endless one would be read again for each address.
 */
static void read_news(struct jit_map *map)
{
	FILE *file = open_news(map);
	char line[MAX_LINE];
	size_t length = 0;

	if (!file)
		return;
	for (int c; (c = getc_unlocked(file)) > 0;) {
		line[length++] = c;
		if (c != '\n' && length < sizeof(line) - 1)
			continue;
		line[length] = '\0';
		if (!map->in_long_line)
			add_line(map, line);
		map->in_long_line = c != '\n';
		map->read_until += (off_t)length;
		length = 0;
	}
	fclose(file);
}

/* The last line about an address is the one that counts. */
const char *jit_map_name(pid_t pid, uint64_t address)
{
	const char *name = NULL;
	struct jit_map **map;

	pthread_mutex_lock(&lock);
	map = tfind(&pid, &maps, compare_pids);
	if (map)
		read_news(*map);
	for (size_t i = map ? (*map)->nr : 0; !name && i--;)
		if (address - (*map)->functions[i].start < (*map)->functions[i].size)
			name = (*map)->functions[i].name;
	pthread_mutex_unlock(&lock);
	return name;
}
