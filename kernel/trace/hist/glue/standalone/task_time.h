/* SPDX-License-Identifier: GPL-2.0 */
/* The record of synthtrace:task_time. The layout is that of include/trace/events/hist_states.h. */
#ifndef _HIST_TASK_TIME_H
#define _HIST_TASK_TIME_H

#include <linux/string.h>

#include "../../states/state.h"
#include "../common/scratch.h"
#include "site.h"

#define HIST_TASK_TIME_NAME	"task_time"
#define HIST_TASK_TIME_FIELDS	13
#define HIST_TASK_TIME_FORMAT									\
	"\"comm=%s pid=%d state=%s wait=%s culprit=%s culprit_pid=%d time=%llu\", REC->comm, "	\
	"REC->pid, REC->state, REC->wait, REC->culprit, REC->culprit_pid, REC->time"

struct hist_task_time {
	struct hist_record_header header;
	u64 time, culprit_cgroup;
	s64 syscall;
	char comm[HIST_COMM_SIZE], culprit[HIST_COMM_SIZE];
	char wait[HIST_WAIT_SIZE], state[HIST_STATE_SIZE];
	int pid, culprit_pid, is_open;
	u64 stacks[HIST_NR_STACKS];
};

extern const struct hist_record_field hist_task_time_fields[HIST_TASK_TIME_FIELDS];

/*
 * Builds a record at the top of scratch space, which the caller gives back. The header is left to
 * the caller. Returns NULL if there is no room. @comm has 16 bytes.
 */
static __always_inline struct hist_record_header *
hist_task_time_record(int pid, const char *comm, const struct hist_stretch *stretch)
{
	struct hist_task_time *record = hist_scratch_top();
	const char *state = hist_state_names[stretch->state];

	/* A fortified memcpy() would check this index at each event. */
	OPTIMIZER_HIDE_VAR(state);
	if (!hist_scratch_take(record, sizeof(*record)))
		return NULL;
	record->time = stretch->time;
	record->culprit_cgroup = stretch->cgroup;
	record->syscall = stretch->syscall;
	memcpy(record->comm, comm, sizeof(record->comm));
	memcpy(record->culprit, stretch->culprit->comm, sizeof(record->culprit));
	memcpy(record->wait, stretch->wait, sizeof(record->wait));
	memcpy(record->state, state, sizeof(record->state));
	record->pid = pid;
	record->culprit_pid = stretch->culprit->pid;
	record->is_open = stretch->is_open;
	memcpy(record->stacks, stretch->stacks, sizeof(record->stacks));
	return &record->header;
}

#endif /* _HIST_TASK_TIME_H */
