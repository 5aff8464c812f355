// SPDX-License-Identifier: GPL-2.0
/* The file hist_calls in tracefs. */
#include <linux/seq_file.h>

#include "../common/callees.h"
#include "command_file.h"

/* Here hist_emit() describes the running task, and applies each instance's filter of pids. */
void hist_callee_begin_record(void *record)
{
}

bool hist_callee_ignores_task(const struct hist_callee *callee)
{
	return false;
}

const struct hist_command_file hist_calls_file = {
	HIST_COMMAND_FOPS, hist_callees_show, hist_callees_write, hist_callees_clear,
};
