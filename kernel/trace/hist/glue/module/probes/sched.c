// SPDX-License-Identifier: GPL-2.0
/* The compiled probes of the scheduler. */
#define HIST_EVENTS "trace/events/sched.h"
#include "generate.h"

#ifndef HIST_LEAVE_OUT

#define OFFSET_IN(class, field) offsetof(struct trace_event_raw_##class, field)

static __always_inline bool ignores_wakeup(const struct hist_tap *tap, pid_t pid)
{
	const u16 offset = OFFSET_IN(sched_wakeup_template, pid);

	return hist_tap_ignores(tap, (struct hist_glimpse){ { offset, offset }, { pid, pid } });
}

static __always_inline bool ignores_switch(const struct hist_tap *tap, pid_t prev, pid_t next)
{
	return hist_tap_ignores(tap, (struct hist_glimpse){
		{ OFFSET_IN(sched_switch, prev_pid), OFFSET_IN(sched_switch, next_pid) },
		{ prev, next },
	});
}

/* These two turn bystanders away first. The scheduler's locks keep preemption off. */
static void hist_gate_wakeup(void *tap, struct task_struct *task)
{
	if (!hist_tap_may_ignore(tap) || !ignores_wakeup(tap, task->pid))
		hear_sched_wakeup_template(tap, _RET_IP_, task);
}

static void hist_gate_switch(void *tap, bool preempt, struct task_struct *prev,
			     struct task_struct *next, unsigned int prev_state)
{
	if (!hist_tap_may_ignore(tap) || !ignores_switch(tap, prev->pid, next->pid))
		hear_sched_switch(tap, _RET_IP_, preempt, prev, next, prev_state);
}

static const struct hist_probe gated[] = {
	{ "sched_waking", hist_gate_wakeup, fields_sched_wakeup_template },
	{ "sched_wakeup", hist_gate_wakeup, fields_sched_wakeup_template },
	{ "sched_switch", hist_gate_switch, fields_sched_switch },
};

#endif

HIST_PROBE_SET(sched,
	       &gated[0], &gated[1], &gated[2],
	       HIST_PROBE(sched_wakeup_new),
	       HIST_PROBE(sched_migrate_task),
	       HIST_PROBE(sched_stat_runtime),
	       HIST_PROBE(sched_process_fork),
	       HIST_PROBE(sched_process_exec),
	       HIST_PROBE(sched_process_exit),
	       HIST_PROBE(sched_process_free));
