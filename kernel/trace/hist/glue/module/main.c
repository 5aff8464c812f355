// SPDX-License-Identifier: GPL-2.0
/* Loads and unloads synthtrace.ko, the hist engine for a kernel without our patches. */
#include <linux/module.h>
#include <linux/tracepoint.h>

#include "../../core/env.h"
#include "../common/frames.h"
#include "counters.h"
#include "doubt.h"
#include "fields.h"
#include "fs.h"
#include "syscalls.h"
#include "tap.h"

#if !defined(CONFIG_EVENT_TRACING) || !defined(CONFIG_PERF_EVENTS)
#error "synthtrace needs a kernel with CONFIG_EVENT_TRACING and CONFIG_PERF_EVENTS"
#endif

/*
 * The parts start in this order and end in the opposite one. Either function may be NULL. The
 * file system comes last, because users reach all else through it, and its end removes all
 * that they have set up.
 */
static const struct part {
	int (*init)(void);
	void (*exit)(void);
} parts[] = {
	{ hist_check_field_layout },
	{ hist_taps_init, hist_taps_exit },
	{ hist_syscalls_init },
	{ hist_frames_init, hist_frames_exit },
	{ hist_counters_init, hist_counters_exit },
	{ NULL, hist_doubt_exit },
	{ hist_fs_init, hist_fs_exit },
};

static void end_parts(size_t count)
{
	while (count--) {
		if (parts[count].exit)
			parts[count].exit();
	}
}

static int __init synthtrace_init(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		int err = parts[i].init ? parts[i].init() : 0;

		if (err) {
			end_parts(i);
			return err;
		}
	}
	return 0;
}
module_init(synthtrace_init);

static void __exit synthtrace_exit(void)
{
	end_parts(ARRAY_SIZE(parts));
}
module_exit(synthtrace_exit);

void hist_sync(void)
{
	hist_wait_for_probes();
}

MODULE_DESCRIPTION("Hist triggers that cost little and count what they lose");
MODULE_LICENSE("GPL");
MODULE_ALIAS_FS("synthtrace");
