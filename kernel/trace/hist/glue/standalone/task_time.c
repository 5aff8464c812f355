// SPDX-License-Identifier: GPL-2.0
/* Describes the record of synthtrace:task_time. */
#include "task_time.h"

#define AT(member) offsetof(struct hist_task_time, member)

const struct hist_record_field hist_task_time_fields[HIST_TASK_TIME_FIELDS] = {
	{ "time", "u64", AT(time), sizeof(u64) },
	{ "culprit_cgroup", "u64", AT(culprit_cgroup), sizeof(u64) },
	{ "syscall", "s64", AT(syscall), sizeof(s64), true },
	{ "comm", "char[16]", AT(comm), HIST_COMM_SIZE },
	{ "culprit", "char[16]", AT(culprit), HIST_COMM_SIZE },
	{ "wait", "char[8]", AT(wait), HIST_WAIT_SIZE },
	{ "state", "char[12]", AT(state), HIST_STATE_SIZE },
	{ "pid", "pid_t", AT(pid), sizeof(int), true },
	{ "culprit_pid", "pid_t", AT(culprit_pid), sizeof(int), true },
	{ "is_open", "int", AT(is_open), sizeof(int), true },
	{ "stack", "u64", AT(stacks[HIST_KERNEL_STACK]), sizeof(u64) },
	{ "user_stack", "u64", AT(stacks[HIST_USER_STACK]), sizeof(u64) },
	{ "waker_stack", "u64", AT(stacks[HIST_WAKER_STACK]), sizeof(u64) },
};
