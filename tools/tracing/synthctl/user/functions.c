// SPDX-License-Identifier: GPL-2.0
/* The functions that triggers can call, and the fields that describe the current task. */
#include <arpa/inet.h>

#include "system/syscalls.h"
#include "user/blocker.h"
#include "user/cpus.h"
#include "user/facts.h"
#include "user/ids.h"
#include "user/sites.h"
#include "user/stack_ids.h"
#include "user/target.h"
#include "util/util.h"

static const struct task *task_or_unknown(s64 pid)
{
	static const struct task unknown = { .tgid = -1, .uid = NO_UID };

	return task_find(pid) ?: &unknown;
}

const char *hist_task_comm(void)
{
	return facts_comm(record_pid(running));
}

u64 hist_task_tgid(void)
{
	return task_or_unknown(record_pid(running))->tgid;
}

u64 hist_task_cgroup(void)
{
	return task_or_unknown(record_pid(running))->cgroup;
}

/* As the kernel spells it. The name lasts until the next call. */
const char *hist_syscall_name(u64 number)
{
	autofree char *plain = syscall_name(number);
	static char name[64];

	snprintf(name, sizeof(name), "sys_%s", plain);
	return name;
}

static void call_tgid(void *state, const u64 *args, u64 *result)
{
	*result = task_or_unknown(args[0])->tgid;
}

static void call_uid(void *state, const u64 *args, u64 *result)
{
	*result = task_or_unknown(args[0])->uid;
}

static void call_cgroup(void *state, const u64 *args, u64 *result)
{
	*result = task_or_unknown(args[0])->cgroup;
}

static void call_comm(void *state, const u64 *args, u64 *result)
{
	memcpy(result, facts_comm(args[0]), COMM_SIZE);
}

static void call_vpid(void *state, const u64 *args, u64 *result)
{
	*result = id_to_ours(args[0]);
}

static void call_in_target(void *state, const u64 *args, u64 *result)
{
	*result = target_includes(args[0]);
}

/* The task that causes an event is running, unless the event is its own switch. */
static void call_on_cpu(void *state, const u64 *args, u64 *result)
{
	const struct task *task = task_find(args[0]);

	*result = (task && task_is_on_cpu(task)) ||
		  ((s64)args[0] == record_pid(running) &&
		   last_switches[running->cpu].time != running->time);
}

static void call_compat(void *state, const u64 *args, u64 *result)
{
	*result = task_or_unknown(record_pid(running))->is_compat;
}

static void call_syscall_nr(void *state, const u64 *args, u64 *result)
{
	*result = args[0] + (task_or_unknown(record_pid(running))->is_compat ? SYSCALL_COMPAT : 0);
}

static void call_task(void *state, const u64 *args, u64 *result)
{
	*result = task_get(record_pid(running))->identity;
}

static void call_blocker_comm(void *state, const u64 *args, u64 *result)
{
	const char *comm = blocker_of(running, args[0], args[1])->holder.comm;

	memset(result, 0, COMM_SIZE);
	memcpy(result, comm, strnlen(comm, COMM_SIZE - 1));
}

static void call_blocker_pid(void *state, const u64 *args, u64 *result)
{
	*result = blocker_of(running, args[0], args[1])->holder.pid;
}

static void call_blocker_prio(void *state, const u64 *args, u64 *result)
{
	*result = blocker_of(running, args[0], args[1])->holder.prio;
}

static void call_blocker_time(void *state, const u64 *args, u64 *result)
{
	*result = blocker_of(running, args[0], args[1])->time;
}

static void call_throttled_by(void *state, const u64 *args, u64 *result)
{
	*result = blocker_of(running, args[0], args[1])->cgroup;
}

static void call_ip(void *state, const u64 *args, u64 *result)
{
	struct in6_addr address;

	memcpy(&address, args, sizeof(address));
	memset(result, 0, HIST_IP_SIZE);
	if (IN6_IS_ADDR_V4MAPPED(&address))
		inet_ntop(AF_INET, &address.s6_addr32[3], (char *)result, HIST_IP_SIZE);
	else
		inet_ntop(AF_INET6, &address, (char *)result, HIST_IP_SIZE);
}

#define FUNCTION(name, nr_args, type) { #name, nr_args, HIST_TYPE_##type, .call = call_##name }

static const struct hist_function functions[] = {
	FUNCTION(tgid, 1, S64),
	FUNCTION(uid, 1, U64),
	FUNCTION(cgroup, 1, U64),
	FUNCTION(comm, 1, COMM),
	FUNCTION(vpid, 1, S64),
	FUNCTION(in_target, 1, S64),
	FUNCTION(on_cpu, 1, S64),
	FUNCTION(compat, 0, S64),
	FUNCTION(syscall_nr, 1, S64),
	FUNCTION(task, 0, U64),
	FUNCTION(ip, 2, IP),
	FUNCTION(blocker_comm, 2, COMM),
	FUNCTION(blocker_pid, 2, S64),
	FUNCTION(blocker_prio, 2, S64),
	FUNCTION(blocker_time, 2, S64),
	FUNCTION(throttled_by, 2, U64),
};

const struct hist_function *hist_function_find(const char *name)
{
	for (size_t i = 0; i < countof(functions); i++)
		if (!strcmp(functions[i].name, name))
			return &functions[i];
	for (const struct hist_function *function = stack_functions; function->name; function++)
		if (!strcmp(function->name, name))
			return function;
	return NULL;
}
