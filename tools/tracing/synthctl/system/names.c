// SPDX-License-Identifier: GPL-2.0
/* Names for devices, system calls, softirqs, symbols, cgroups and tasks. */
#include <glob.h>
#include <inttypes.h>
#include <limits.h>
#include <unistd.h>

#include "system/cgroups.h"
#include "system/names.h"
#include "system/returns.h"
#include "system/symbols.h"
#include "system/syscalls.h"
#include "util/words.h"

#define CACHE_SIZE	8191

/* Is set if the numbers are those of a recording. */
static const char *(*recorded_comm)(int pid);

void names_use_recording(const char *(*comm)(int pid))
{
	recorded_comm = comm;
}

static void devices_visit(name_visitor visit, void *data)
{
	glob_t links = {};

	if (!recorded_comm)
		glob("/sys/dev/block/*:*", GLOB_NOSORT, NULL, &links);
	for (size_t i = 0; i < links.gl_pathc; i++) {
		char *minor, target[PATH_MAX] = "";
		uint64_t major = strtoul(basename(links.gl_pathv[i]), &minor, 10);

		if (readlink(links.gl_pathv[i], target, sizeof(target) - 1) > 0)
			visit(major << MINOR_BITS | strtoul(minor + 1, NULL, 10), basename(target),
			      data);
	}
	globfree(&links);
}

static char *device_name(uint64_t dev)
{
	char numbers[32], link[64], target[PATH_MAX] = "";

	snprintf(numbers, sizeof(numbers), "%u:%u", (uint32_t)dev >> MINOR_BITS,
		 (uint32_t)dev & ((1U << MINOR_BITS) - 1));
	snprintf(link, sizeof(link), "/sys/dev/block/%s", numbers);
	if (recorded_comm || readlink(link, target, sizeof(target) - 1) <= 0)
		return must_copy(numbers);
	return must_copy(basename(target));
}

static const char *const softirqs[] = {
	"HI", "TIMER", "NET_TX", "NET_RX", "BLOCK", "IRQ_POLL", "TASKLET", "SCHED", "HRTIMER",
	"RCU",
};

static char *softirq_name(uint64_t vector)
{
	return vector < countof(softirqs) ? must_copy(softirqs[vector]) :
					    must_format("%" PRIu64, vector);
}

static void softirqs_visit(name_visitor visit, void *data)
{
	for (size_t i = 0; i < countof(softirqs); i++)
		visit(i, softirqs[i], data);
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
	const struct symbol *symbol = symbol_at(address);

	return symbol ? must_copy(symbol->name) : must_format("0x%" PRIx64, address);
}

static char *cgroup_name(uint64_t id)
{
	return must_copy(recorded_comm ? NULL : cgroup_path(id)) ?:
	       must_format("cgroup %" PRIu64, id);
}

static char *task_entry(uint64_t tid, const char *file, int delimiter, const char *prefix)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%" PRIu64 "/%s", tid, file);
	return recorded_comm ? NULL : read_entry(path, delimiter, prefix);
}

static char *task_comm(uint64_t tid)
{
	if (tid && recorded_comm)
		return must_copy(recorded_comm(tid) ?: "<...>");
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

/* Each returns a new string, or NULL for a number without a name or a task that has gone. */
static char *(*const finders[])(uint64_t id) = {
	[NAME_DEVICE] = device_name,
	[NAME_SYSCALL] = syscall_name,
	[NAME_SOFTIRQ] = softirq_name,
	[NAME_SYMBOL] = symbol_name,
	[NAME_CGROUP] = cgroup_name,
	[NAME_ADDRESS] = address_name,
	[NAME_RETURN] = return_name,
	[NAME_TASK_COMM] = task_comm,
	[NAME_TASK_TGID] = task_tgid,
	[NAME_TASK_CGROUP] = task_cgroup,
};

/* Goes through all that there is to name. @naming is one of those up to NAME_CGROUP. */
void names_visit(enum naming naming, name_visitor visit, void *data)
{
	static void (*const visitors[])(name_visitor visit, void *data) = {
		[NAME_DEVICE] = devices_visit,
		[NAME_SYSCALL] = syscalls_visit,
		[NAME_SOFTIRQ] = softirqs_visit,
		[NAME_SYMBOL] = symbols_visit_functions,
		[NAME_CGROUP] = cgroups_visit,
	};

	visitors[naming](visit, data);
}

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
	return known->name ?: naming >= NAME_TASK_COMM ? "(exited)" : NULL;
}
