// SPDX-License-Identifier: GPL-2.0
/*
 * A tool is usually started after the hang. So /proc is asked beforehand which threads are
 * in a system call, and one that has not had a CPU since is still in that call. Without a
 * target only uninterruptible waits are taken, as every idle daemon is in some call.
 */
#include <elf.h>
#include <fcntl.h>
#include <glob.h>
#include <unistd.h>

#include "run/blocked.h"
#include "run/cells.h"
#include "run/clock.h"
#include "run/open.h"
#include "run/tasks.h"
#include "system/syscalls.h"

/**
 * struct call - a thread in a system call
 * @tid: the thread
 * @id: the call's number, as the column "syscall" has it
 * @switches: how often the thread had left a CPU
 */
struct call {
	pid_t tid;
	uint64_t id;
	uint64_t switches;
};

struct blocked {
	const struct measurement *m;
	uint64_t since;
	struct call *calls;
	size_t nr;
};

static char *read_task(pid_t tid, const char *file)
{
	autofree char *path = must_format("/proc/%d/%s", tid, file);

	return read_text(path);
}

/* How often a thread in one of @states has left a CPU; 0 if it is in another or has gone. */
static uint64_t switches_of(pid_t tid, const char *states)
{
	autofree char *status = read_task(tid, "status");
	const char *at = status ? strstr(status, "\nState:\t") : NULL;
	uint64_t switches = 0;

	if (!at || !strchr(states, at[strlen("\nState:\t")]))
		return 0;
	while ((at = strstr(at, "_ctxt_switches:"))) {
		at += strlen("_ctxt_switches:");
		switches += strtoull(at, NULL, 10);
	}
	return switches;
}

/* A kernel thread has no program, and makes no calls. */
static bool find_call(struct call *call)
{
	autofree char *path = must_format("/proc/%d/exe", call->tid);
	autofree char *text = read_task(call->tid, "syscall");
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	unsigned char ident[EI_NIDENT];
	struct num id;
	bool found;

	if (fd < 0)
		return false;
	found = read(fd, ident, sizeof(ident)) == sizeof(ident) && text &&
		num_parse(text, 10, &id) && !id.negative;
	close(fd);
	if (found)
		call->id = id.bits + (sizeof(long) > 4 && ident[EI_CLASS] == ELFCLASS32 ?
				      SYSCALL_COMPAT : 0);
	return found;
}

/* Call this before any trigger is set. NULL if @m has no use for it. */
struct blocked *blocked_find(const struct measurement *m)
{
	struct blocked *blocked;
	glob_t threads = {};

	if (!m->open.lists_blocked || m->options->input)
		return NULL;
	blocked = must_zalloc(1, sizeof(*blocked));
	blocked->m = m;
	glob("/proc/[0-9]*/task/[0-9]*", GLOB_NOSORT, NULL, &threads);
	for (size_t i = 0; i < threads.gl_pathc; i++) {
		const char *path = threads.gl_pathv[i];
		struct call call = { strtol(strrchr(path, '/') + 1, NULL, 10) };

		if (!target_has(&m->target, strtol(path + strlen("/proc/"), NULL, 10), call.tid))
			continue;
		call.switches = switches_of(call.tid, m->target.is_set ? "SD" : "D");
		if (!call.switches || !find_call(&call))
			continue;
		blocked->calls = must_grow(blocked->calls, blocked->nr, sizeof(call));
		blocked->calls[blocked->nr++] = call;
	}
	globfree(&threads);
	blocked->since = now();
	return blocked;
}

static void describe(const struct measurement *m, struct tracked *open, const struct call *call)
{
	for (size_t i = 0; i < m->open.columns.nr; i++) {
		const struct column_source *source = &m->open.columns.at[i];

		if (source->naming == NAME_SYSCALL)
			save_shown(m, open, source, cell_number(num_uint(call->id)));
		else if (!strcmp(source->field_name, "common_pid"))
			save_shown(m, open, source, cell_number(num_int(call->tid)));
	}
}

/* Adds the calls that still wait to the open waits. Their age counts from blocked_find(). */
void blocked_add_open(const struct blocked *blocked, struct result *result)
{
	uint64_t age = blocked ? now() - blocked->since : 0;
	size_t listed = 0;

	for (size_t i = 0; blocked && i < blocked->nr; i++) {
		const struct call *call = &blocked->calls[i];

		if (switches_of(call->tid, "SD") != call->switches)
			continue;
		if (listed++ < MAX_OPEN_WAITS)
			describe(blocked->m, result_add_open(result, age), call);
		else
			result->nr_open_more++;
	}
}

void blocked_free(struct blocked *blocked)
{
	if (blocked)
		free(blocked->calls);
	free(blocked);
}
