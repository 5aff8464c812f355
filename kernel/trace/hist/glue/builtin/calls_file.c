// SPDX-License-Identifier: GPL-2.0
/* The file hist_calls in tracefs. */
#include <linux/seq_file.h>

#include "../common/callees.h"
#include "command_file.h"

/* Here hist_emit() asks the running task. */
void hist_callee_begin_record(void *record)
{
}

const struct hist_command_file hist_calls_file = {
	HIST_COMMAND_FOPS, hist_callees_show, hist_callees_write, hist_callees_clear,
};
