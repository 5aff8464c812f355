/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The callees of the file hist_calls; see callees/line.h. Each has one kretprobe, whose two
 * handlers build the records themselves. That costs a fraction of two kprobe events, which
 * interpret their arguments and reach the module only through perf.
 */
#ifndef _HIST_CALLEES_H
#define _HIST_CALLEES_H

#include <linux/kprobes.h>

#include "../../../synth/def.h"
#include "../../callees/line.h"
#include "../../core/env.h"

/* sources.mk has the same condition. */
#if defined(CONFIG_KRETPROBES) && defined(CONFIG_HAVE_FUNCTION_ARG_ACCESS_API) && \
	defined(CONFIG_64BIT)
#define HIST_HAS_CALLEES
#endif

#define HIST_MAX_CALLEES 1024

/**
 * struct hist_callee - one probed function
 * @probe: its probe
 * @node: its place among all callees, oldest first
 * @instance: the instance whose file has it
 * @synths: the event of each moment, which it holds
 * @lost: how many events found no room in scratch space, or in a trace buffer
 * @line: what it does
 * @text: its line as it was written, to which @line points
 */
struct hist_callee {
	struct kretprobe probe;
	struct list_head node;
	struct hist_instance *instance;
	struct synth_def *synths[HIST_NR_MOMENTS];
	atomic64_t lost;
	struct hist_callee_line line;
	char text[];
};

/* callees.c. These need the lock of commands. */
int hist_callees_write(struct hist_instance *instance, char *text, struct hist_error *error);
void hist_callees_clear(struct hist_instance *instance);
void hist_callees_show(struct seq_file *m, struct hist_instance *instance);
unsigned int hist_callees_count(struct hist_instance *instance);

/* callee_events.c. The probe's data is a u64. */
int hist_callee_entered(struct kretprobe_instance *call, struct pt_regs *regs);
int hist_callee_returned(struct kretprobe_instance *call, struct pt_regs *regs);

/* The glue fills in what hist_emit() takes from the cause of an event, though this has none. */
void hist_callee_begin_record(void *record);

/* Returns whether the running task's call is to be left out, where hist_emit() would not do so. */
bool hist_callee_ignores_task(const struct hist_callee *callee);

#endif /* _HIST_CALLEES_H */
