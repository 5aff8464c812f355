// SPDX-License-Identifier: GPL-2.0
/* The source that reads a trace.dat. None can be opened yet. */
#include <stddef.h>

#include "record/recording.h"

struct reader *recording_reader(void)
{
	return NULL;
}

void recording_scan(struct listener *listener)
{
}

const char *recording_comm(int pid)
{
	return NULL;
}
