// SPDX-License-Identifier: GPL-2.0
/* The compiled probes of the two events that all system calls share. */
#define HIST_EVENTS "trace/events/syscalls.h"
#include "generate.h"

HIST_PROBE_SET(raw_syscalls,
	       HIST_PROBE(sys_enter),
	       HIST_PROBE(sys_exit));
