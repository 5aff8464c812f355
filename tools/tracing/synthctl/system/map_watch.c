// SPDX-License-Identifier: GPL-2.0
/*
 * A perf event that counts nothing still reports each fork, exec, exit and executable mapping.
 * A thread reads those reports at once, because a file is best opened while its process lives.
 */
#include <dirent.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/sysmacros.h>
#include <time.h>
#include <unistd.h>

#include "system/jit_map.h"
#include "system/map_watch.h"
#include "system/mappings.h"
#include "system/perf_rings.h"
#include "util/error.h"
#include "util/util.h"

/* A process that starts and ends takes about 700 bytes. */
#define RING_BYTES	(256 * 1024)
#define MAX_GENERATIONS	16

struct mmap_record {
	struct perf_event_header header;
	uint32_t pid, tid;
	uint64_t start, length, offset;
	uint32_t major, minor;
	uint64_t inode, generation;
	uint32_t protection, flags;
	char path[];
};

/* Of a fork or an exit. The record of an exec begins with @pid too. */
struct task_record {
	struct perf_event_header header;
	uint32_t pid, parent;
};

/* Protects the reading of @rings, @heard_until, and the table of mapped_file.c. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct perf_rings rings;
/* For each ring, the time of its latest record. */
static uint64_t *heard_until;
static struct perf_watch reader;

static uint64_t monotonic_ns(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

static pid_t living_ancestor(pid_t pid, uint64_t time)
{
	for (int i = 0; pid && i < MAX_GENERATIONS; i++) {
		pid = mappings_parent(pid, time);
		if (pid && !kill(pid, 0))
			break;
	}
	return pid;
}

static void add_mapping(struct mapped_file *seen, struct mapping *mapping, uint64_t time)
{
	if (seen->inode || !strcmp(seen->path, VDSO_PATH))
		mapping->file = mapped_file_get(seen, mapping, living_ancestor(seen->pid, time),
						time);
	if ((!mapping->file && *seen->path != '[') || skip_prefix(seen->path, "/memfd:"))
		jit_map_expect(seen->pid);
	mappings_add(seen->pid, time, mapping);
}

/* A line is "START-END rwxp OFFSET MAJOR:MINOR INODE PATH". */
static void scan_line(pid_t pid, char *line, uint64_t time)
{
	struct mapped_file seen = { .pid = pid };
	struct mapping mapping = { strtoull(line, &line, 16) };
	unsigned int major;

	if (*line != '-')
		return;
	mapping.end = strtoull(line + 1, &line, 16);
	if (strnlen(line, 6) < 6 || line[3] != 'x')
		return;
	mapping.offset = strtoull(line + 6, &line, 16);
	major = strtoul(line, &line, 16);
	seen.device = makedev(major, strtoul(line + !!*line, &line, 16));
	seen.inode = strtoull(line, &line, 10);
	seen.path = skip_blanks(line);
	add_mapping(&seen, &mapping, time);
}

/* Once the first thread of a process has ended, only the others show its mappings. */
static char *read_maps(pid_t pid)
{
	autofree char *path = must_format("/proc/%d/task", pid);
	DIR *threads = opendir(path);
	char *text = NULL;

	for (struct dirent *entry; threads && (!text || !*text) && (entry = readdir(threads));) {
		autofree char *maps = must_format("%s/maps", entry->d_name);

		free(text);
		text = *entry->d_name == '.' ? NULL : read_at(dirfd(threads), maps, false);
	}
	if (threads)
		closedir(threads);
	return text;
}

static void scan_process(pid_t pid)
{
	uint64_t time = monotonic_ns();
	autofree char *text = read_maps(pid);

	if (!text || !*text)
		return;
	mappings_exec(pid, time);
	for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
		scan_line(pid, line, time);
}

static void scan(void)
{
	DIR *proc = opendir("/proc");

	if (!proc)
		return;
	for (struct dirent *entry; (entry = readdir(proc));) {
		pid_t pid = strtol(entry->d_name, NULL, 10);

		if (pid > 0)
			scan_process(pid);
	}
	closedir(proc);
}

static void hear_mmap(struct mmap_record *record, uint64_t time)
{
	struct mapping mapping = { record->start, record->start + record->length, record->offset };
	struct mapped_file seen = {
		record->path, makedev(record->major, record->minor), record->inode,
		.pid = record->pid,
	};

	add_mapping(&seen, &mapping, time);
}

/* A process outside our pid namespace has the pid 0. A new thread is its own parent. */
static void hear(struct perf_event_header *header, uint64_t time)
{
	const struct task_record *task = (const struct task_record *)header;

	if (!task->pid)
		return;
	if (header->type == PERF_RECORD_MMAP2)
		hear_mmap((struct mmap_record *)header, time);
	else if (header->type == PERF_RECORD_COMM && header->misc & PERF_RECORD_MISC_COMM_EXEC)
		mappings_exec(task->pid, time);
	else if (header->type == PERF_RECORD_FORK && task->pid != task->parent)
		mappings_fork(task->pid, time, task->parent);
	else if (header->type == PERF_RECORD_EXIT)
		mappings_exit(task->pid, time);
}

/*
 * Returns the time from which records may have been lost, or 0. The kernel says so only with the
 * next record, which may be long in coming, so a buffer that was nearly full counts as well.
 */
static uint64_t read_ring(size_t cpu)
{
	const struct perf_event_mmap_page *page = rings.at[cpu].page;
	struct perf_event_header *header;
	uint64_t lost_since = 0;
	bool was_full = false;

	while (page) {
		was_full |= page->data_head - page->data_tail > RING_BYTES - 2 * PATH_MAX;
		header = perf_ring_take(&rings.at[cpu]);
		if (!header)
			break;
		if (header->type == PERF_RECORD_LOST) {
			lost_since = lost_since ?: heard_until[cpu];
		} else {
			heard_until[cpu] = ((uint64_t *)((char *)header + header->size))[-1];
			hear(header, heard_until[cpu]);
		}
		free(header);
	}
	return lost_since ?: was_full ? heard_until[cpu] : 0;
}

void map_watch_update(void)
{
	pthread_mutex_lock(&lock);
	for (size_t cpu = 0; cpu < rings.nr; cpu++) {
		uint64_t lost_since = read_ring(cpu);

		if (!lost_since)
			continue;
		scan();
		heard_until[cpu] = monotonic_ns();
		mappings_lose(lost_since, heard_until[cpu]);
	}
	pthread_mutex_unlock(&lock);
}

/* Each mapped file stays open. */
static void allow_many_files(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit))
		return;
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
}

int map_watch_start(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_DUMMY,
		.mmap = 1, .mmap2 = 1, .comm = 1, .comm_exec = 1, .task = 1,
		.sample_type = PERF_SAMPLE_TIME, .sample_id_all = 1,
		.use_clockid = 1, .clockid = CLOCK_MONOTONIC,
		.watermark = 1, .wakeup_watermark = 1,
	};

	if (reader.is_on)
		return 0;
	allow_many_files();
	if (perf_rings_open(&rings, &attr, RING_BYTES))
		return fail("cannot follow what processes map: perf_event_open: %m");
	heard_until = must_zalloc(rings.nr, sizeof(*heard_until));
	for (size_t i = 0; i < rings.nr; i++)
		heard_until[i] = monotonic_ns();
	scan();
	if (!perf_watch_start(&reader, &rings, 1, map_watch_update))
		return 0;
	set_last_error("cannot follow what processes map: %m");
	perf_rings_close(&rings);
	free(heard_until);
	return -1;
}

void map_watch_stop(void)
{
	if (!reader.is_on)
		return;
	perf_watch_stop(&reader);
	map_watch_update();
	pthread_mutex_lock(&lock);
	perf_rings_close(&rings);
	pthread_mutex_unlock(&lock);
	free(heard_until);
}
