// SPDX-License-Identifier: GPL-2.0
/* Describes and fills the record of synthtrace:task_time. */
#include <linux/string.h>

#include "../common/scratch.h"
#include "task_time.h"

struct record {
	struct hist_record_header header;
	u64 time, culprit_cgroup;
	s64 syscall;
	char comm[HIST_COMM_SIZE], culprit[HIST_COMM_SIZE];
	char wait[HIST_WAIT_SIZE], state[HIST_STATE_SIZE];
	int pid, culprit_pid, is_open;
	u64 stacks[HIST_NR_STACKS];
};

#define AT(member) offsetof(struct record, member)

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

struct hist_record_header *hist_task_time_record(int pid, const char *comm,
						 const struct hist_stretch *stretch)
{
	struct record *record = hist_scratch_top();

	if (!hist_scratch_take(record, sizeof(*record)))
		return NULL;
	record->time = stretch->time;
	record->culprit_cgroup = stretch->cgroup;
	record->syscall = stretch->syscall;
	memcpy(record->comm, comm, sizeof(record->comm));
	memcpy(record->culprit, stretch->culprit->comm, sizeof(record->culprit));
	memcpy(record->wait, stretch->wait, sizeof(record->wait));
	memcpy(record->state, hist_state_names[stretch->state], sizeof(record->state));
	record->pid = pid;
	record->culprit_pid = stretch->culprit->pid;
	record->is_open = stretch->is_open;
	memcpy(record->stacks, stretch->stacks, sizeof(record->stacks));
	return &record->header;
}
