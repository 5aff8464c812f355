/* SPDX-License-Identifier: GPL-2.0 */
/* The record of synthtrace:task_time. The layout is that of include/trace/events/hist_states.h. */
#ifndef _HIST_TASK_TIME_H
#define _HIST_TASK_TIME_H

#include "../../states/state.h"
#include "site.h"

#define HIST_TASK_TIME_NAME	"task_time"
#define HIST_TASK_TIME_FIELDS	13
#define HIST_TASK_TIME_FORMAT									\
	"\"comm=%s pid=%d state=%s wait=%s culprit=%s culprit_pid=%d time=%llu\", REC->comm, "	\
	"REC->pid, REC->state, REC->wait, REC->culprit, REC->culprit_pid, REC->time"

extern const struct hist_record_field hist_task_time_fields[HIST_TASK_TIME_FIELDS];

/*
 * Builds a record at the top of scratch space, which the caller gives back. The header is left to
 * the caller. Returns NULL if there is no room. @comm has 16 bytes.
 */
struct hist_record_header *hist_task_time_record(int pid, const char *comm,
						 const struct hist_stretch *stretch);

#endif /* _HIST_TASK_TIME_H */
