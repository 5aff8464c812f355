// SPDX-License-Identifier: GPL-2.0
/* Names for devices, system calls, softirqs, symbols, cgroups and tasks. */
#include <event-parse.h>
#include <fts.h>
#include <inttypes.h>
#include <limits.h>
#include <mntent.h>
#include <unistd.h>

#include "system/names.h"
#include "util/words.h"

/* Of the kernel's own dev_t, which events carry. */
#define MINOR_BITS	20
#define CACHE_SIZE	8191

static char *device_name(uint64_t dev)
{
	char numbers[32], link[64], target[PATH_MAX] = "";

	snprintf(numbers, sizeof(numbers), "%u:%u", (uint32_t)dev >> MINOR_BITS,
		 (uint32_t)dev & ((1U << MINOR_BITS) - 1));
	snprintf(link, sizeof(link), "/sys/dev/block/%s", numbers);
	return must_copy(readlink(link, target, sizeof(target) - 1) > 0 ? basename(target) :
									  numbers);
}

static char *syscall_name(uint64_t id)
{
	for (const struct syscall_name *call = syscall_names; call->name; call++)
		if (call->id == id)
			return must_copy(call->name);
	return must_format("syscall_%" PRId64, (int64_t)id);
}

static char *softirq_name(uint64_t vector)
{
	static const char *const names[] = {
		"HI", "TIMER", "NET_TX", "NET_RX", "BLOCK", "IRQ_POLL", "TASKLET", "SCHED",
		"HRTIMER", "RCU",
	};

	return vector < countof(names) ? must_copy(names[vector]) : must_format("%" PRIu64, vector);
}

/* The first entry of a file that starts with @prefix, without it; or NULL. */
static char *read_entry(const char *path, int delimiter, const char *prefix)
{
	FILE *file = fopen(path, "re");
	char *line = NULL, *found = NULL;
	size_t size = 0;
	ssize_t length;

	if (!file)
		return NULL;
	while (!found && (length = getdelim(&line, &size, delimiter, file)) > 0) {
		if (line[length - 1] == '\n')
			line[length - 1] = '\0';
		found = must_copy(skip_prefix(line, prefix));
	}
	free(line);
	fclose(file);
	return found;
}

static char *symbol_name(uint64_t address)
{
	static struct tep_handle *symbols;

	if (!symbols) {
		char *all = read_entry("/proc/kallsyms", '\0', "");

		symbols = must(tep_alloc());
		tep_parse_kallsyms(symbols, all ?: "");
		free(all);
	}
	return must_copy(tep_find_function(symbols, address)) ?: must_format("0x%" PRIx64, address);
}

/* Where cgroup2 is mounted, or NULL. */
const char *cgroup_mount(void)
{
	static const char *folder;
	FILE *mounts = folder ? NULL : setmntent("/proc/self/mounts", "re");

	for (struct mntent *entry; mounts && !folder && (entry = getmntent(mounts));)
		if (!strcmp(entry->mnt_type, "cgroup2"))
			folder = textf("%s", entry->mnt_dir);
	if (mounts)
		endmntent(mounts);
	return folder;
}

/* A cgroup's id is the inode number of its folder. */
static char *cgroup_name(uint64_t id)
{
	char *name = NULL, *roots[] = { (char *)cgroup_mount(), NULL };
	int flags = FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT;
	FTS *walk = roots[0] ? fts_open(roots, flags, NULL) : NULL;
	const FTSENT *entry;

	while (walk && !name && (entry = fts_read(walk)))
		if (entry->fts_info == FTS_D && entry->fts_ino == id)
			name = must_copy(entry->fts_level ? skip_prefix(entry->fts_path,
									roots[0]) : "/");
	if (walk)
		fts_close(walk);
	return name ?: id == 1 ? must_copy("/") : must_format("cgroup %" PRIu64, id);
}

static char *task_entry(uint64_t tid, const char *file, int delimiter, const char *prefix)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%" PRIu64 "/%s", tid, file);
	return read_entry(path, delimiter, prefix);
}

static char *task_comm(uint64_t tid)
{
	return tid ? task_entry(tid, "comm", '\0', "") : must_copy("<idle>");
}

static char *task_tgid(uint64_t tid)
{
	return tid ? task_entry(tid, "status", '\n', "Tgid:\t") : must_copy("0");
}

static char *task_cgroup(uint64_t tid)
{
	return tid ? task_entry(tid, "cgroup", '\n', "0::") : must_copy("/");
}

/* Each returns a new string, or NULL for a task that has gone. */
static char *(*const finders[])(uint64_t id) = {
	[NAME_DEVICE] = device_name,
	[NAME_SYSCALL] = syscall_name,
	[NAME_SOFTIRQ] = softirq_name,
	[NAME_SYMBOL] = symbol_name,
	[NAME_CGROUP] = cgroup_name,
	[NAME_TASK_COMM] = task_comm,
	[NAME_TASK_TGID] = task_tgid,
	[NAME_TASK_CGROUP] = task_cgroup,
};

static uint64_t epoch;

/* Tasks change, and their ids are used again: look at each anew when it is next asked for. */
void names_expire(void)
{
	epoch++;
}

/* The name lasts until the next call. A task that has gone keeps the last one that was seen. */
const char *name_of(enum naming naming, uint64_t id)
{
	static struct known {
		enum naming naming;
		uint64_t id;
		uint64_t epoch;
		char *name;
	} cache[CACHE_SIZE];
	struct known *known = &cache[(id * countof(finders) + naming) % CACHE_SIZE];
	bool same = known->naming == naming && known->id == id;

	if (!same || (naming >= NAME_TASK_COMM && known->epoch != epoch)) {
		char *name = finders[naming](id);

		if (name || !same) {
			free(known->name);
			known->name = name;
		}
		*known = (struct known){ naming, id, epoch, known->name };
	}
	return known->name ?: "(exited)";
}
