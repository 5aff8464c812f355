// SPDX-License-Identifier: GPL-2.0
/*
 * Stands before the probes of wakeups and switches, to turn bystanders away as core/gate.h
 * describes. The core skips a fixed number of frames in a stack trace, so each of these must end
 * in a tail call. A build with frame pointers makes none, and does without them.
 */
#include <linux/rculist.h>

#include "../../core/gate.h"
#include "glue.h"

/* The offsets of the pids in the records */
static u16 woken_at, prev_at, next_at;

static __always_inline bool may_ignore(struct trace_event_file *file)
{
	struct list_head *last = rcu_dereference_sched(list_tail_rcu(&file->triggers));
	struct event_trigger_data *data = list_entry(last, struct event_trigger_data, list);

	return hist_is_direct_for_all(file) && last != &file->triggers &&
	       (data->flags & HIST_TRIGGER_DIRECT) && hist_gate_selects(data->private_data);
}

static __always_inline bool ignores(struct trace_event_file *file, struct hist_glimpse glimpse)
{
	struct event_trigger_data *data;

	list_for_each_entry_rcu(data, &file->triggers, list) {
		if (!(data->flags & HIST_TRIGGER_DIRECT) ||
		    (!READ_ONCE(data->paused) && !hist_gate_is_shut(data->private_data, &glimpse)))
			return false;
	}
	hist_gates_turn_away(&glimpse);
	return true;
}

/* These two are apart because a variable whose address is taken prevents a tail call. */
static noinline bool ignores_wakeup(struct trace_event_file *file, pid_t pid)
{
	return ignores(file, (struct hist_glimpse){ { woken_at, woken_at }, { pid, pid } });
}

static noinline bool ignores_switch(struct trace_event_file *file, pid_t prev, pid_t next)
{
	return ignores(file, (struct hist_glimpse){ { prev_at, next_at }, { prev, next } });
}

static void gate_wakeup(void *data, struct task_struct *task)
{
	struct trace_event_file *file = data;
	typeof(gate_wakeup) *probe;

	if (may_ignore(file) && ignores_wakeup(file, task->pid))
		return;
	probe = file->event_call->class->probe;
	probe(data, task);
}

static void gate_switch(void *data, bool preempt, struct task_struct *prev,
			struct task_struct *next, unsigned int prev_state)
{
	struct trace_event_file *file = data;
	typeof(gate_switch) *probe;

	if (may_ignore(file) && ignores_switch(file, prev->pid, next->pid))
		return;
	probe = file->event_call->class->probe;
	probe(data, preempt, prev, next, prev_state);
}

static bool find_pid_field(struct trace_event_call *call, char *name, u16 *offset)
{
	struct ftrace_event_field *field = trace_find_event_field(call, name);

	if (field)
		*offset = field->offset;
	return field;
}

/**
 * hist_probe_for - choose what to put on an event's tracepoint
 * @call: the event
 *
 * Return: its class's probe, or a function that calls that.
 */
void *hist_probe_for(struct trace_event_call *call)
{
	const char *name = call->tp->name;

	if (IS_ENABLED(CONFIG_FRAME_POINTER) || call->module)
		return call->class->probe;
	if (!strcmp(name, "sched_switch") && find_pid_field(call, "prev_pid", &prev_at) &&
	    find_pid_field(call, "next_pid", &next_at))
		return gate_switch;
	if ((!strcmp(name, "sched_waking") || !strcmp(name, "sched_wakeup")) &&
	    find_pid_field(call, "pid", &woken_at))
		return gate_wakeup;
	return call->class->probe;
}
