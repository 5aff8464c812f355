// SPDX-License-Identifier: GPL-2.0
/*
 * The functions that stand before the probes of the busiest events. Those of wakeups and switches
 * turn bystanders away, as core/gate.h describes. The others build the small record of a direct
 * event themselves, which saves the core's calls to reserve and to commit it.
 *
 * The core skips a fixed number of frames in a stack trace, so each must reach the event's own
 * probe by a tail call. A build with frame pointers makes none, and does without them.
 */
#include <linux/interrupt.h>
#include <linux/rculist.h>

#include "../../core/gate.h"
#include "../common/scratch.h"
#include "entry.h"
#include "glue.h"

/* The probe of the class of @file, which has the type of the function @front */
#define OWN_PROBE(front, file) ((typeof(front) *)(file)->event_call->class->probe)

/* The offsets of the pids in the records */
static u16 woken_at, prev_at, next_at;

static __always_inline bool selects(struct trace_event_file *file, struct list_head *node)
{
	struct event_trigger_data *data = list_entry(node, struct event_trigger_data, list);

	return node != &file->triggers && (data->flags & HIST_TRIGGER_DIRECT) &&
	       hist_gate_selects(data->private_data);
}

/* A start is its event's first trigger, or the last if it only passes the event on. */
static __always_inline bool may_ignore(struct trace_event_file *file)
{
	struct list_head *first, *last;

	if (!hist_is_direct_for_all(file))
		return false;
	first = rcu_dereference_sched(list_next_rcu(&file->triggers));
	if (selects(file, first))
		return true;
	last = rcu_dereference_sched(list_tail_rcu(&file->triggers));
	return last != first && selects(file, last);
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

/* These two are apart, so that an event without such a trigger saves no register. */
static noinline void sift_wakeup(void *data, struct task_struct *task)
{
	struct trace_event_file *file = data;
	pid_t pid = task->pid;

	if (!ignores(file, (struct hist_glimpse){ { woken_at, woken_at }, { pid, pid } }))
		OWN_PROBE(sift_wakeup, file)(file, task);
}

static noinline void sift_switch(void *data, bool preempt, struct task_struct *prev,
				 struct task_struct *next, unsigned int prev_state)
{
	struct trace_event_file *file = data;

	if (!ignores(file, (struct hist_glimpse){ { prev_at, next_at }, { prev->pid, next->pid } }))
		OWN_PROBE(sift_switch, file)(file, preempt, prev, next, prev_state);
}

static void gate_wakeup(void *data, struct task_struct *task)
{
	struct trace_event_file *file = data;

	if (may_ignore(file))
		sift_wakeup(file, task);
	else
		OWN_PROBE(gate_wakeup, file)(file, task);
}

static void gate_switch(void *data, bool preempt, struct task_struct *prev,
			struct task_struct *next, unsigned int prev_state)
{
	struct trace_event_file *file = data;

	if (may_ignore(file))
		sift_switch(file, preempt, prev, next, prev_state);
	else
		OWN_PROBE(gate_switch, file)(file, preempt, prev, next, prev_state);
}

/* Each event of an interrupt handler or a softirq has one or two fields of 32 bits. */
struct irq_record {
	struct trace_entry header;
	u32 first, second;
	char text[];
};

/* Returns false if the event must go to its own probe. */
static __always_inline bool take_record(struct trace_event_file *file, struct irq_record *record,
					size_t text_bytes)
{
	return likely(hist_is_direct_for_all(file) &&
		      hist_scratch_take(record, ALIGN(sizeof(*record) + text_bytes, sizeof(u64))));
}

static void hear_softirq(void *data, unsigned int vector)
{
	struct irq_record *record = hist_scratch_top();
	struct trace_event_file *file = data;

	if (!take_record(file, record, 0)) {
		OWN_PROBE(hear_softirq, file)(file, vector);
		return;
	}
	record->first = vector;
	hist_run_probed(file, record, _RET_IP_, record, 0);
}

static void hear_irq_entry(void *data, int irq, struct irqaction *action)
{
	const char *name = action->name ?: EVENT_NULL_STR;
	struct irq_record *record = hist_scratch_top();
	struct trace_event_file *file = data;
	size_t size = strlen(name) + 1;

	if (!take_record(file, record, size)) {
		OWN_PROBE(hear_irq_entry, file)(file, irq, action);
		return;
	}
	record->first = irq;
	record->second = size << 16 | offsetof(struct irq_record, text);
	memcpy(record->text, name, size);
	hist_run_probed(file, record, _RET_IP_, record, 0);
}

static void hear_irq_exit(void *data, int irq, struct irqaction *action, int result)
{
	struct irq_record *record = hist_scratch_top();
	struct trace_event_file *file = data;

	if (!take_record(file, record, 0)) {
		OWN_PROBE(hear_irq_exit, file)(file, irq, action, result);
		return;
	}
	record->first = irq;
	record->second = result;
	hist_run_probed(file, record, _RET_IP_, record, 0);
}

/* The first argument of io_issue and of io_done is their record, which needs no copy. */
static void hear_io(void *data, void *record, u64 now)
{
	struct trace_event_file *file = data;

	if (hist_is_direct_for_all(file))
		hist_run_probed(file, record, _RET_IP_, hist_scratch_top(), now);
	else
		OWN_PROBE(hear_io, file)(file, record, now);
}

/* @last names the last field of an event, which must lie at @offset as the function expects. */
static const struct builder {
	const char *event;
	void *function;
	const char *last;
	int offset;
} builders[] = {
	{ "softirq_entry", hear_softirq, "vec", offsetof(struct irq_record, first) },
	{ "softirq_exit", hear_softirq, "vec", offsetof(struct irq_record, first) },
	{ "irq_handler_entry", hear_irq_entry, "name", offsetof(struct irq_record, second) },
	{ "irq_handler_exit", hear_irq_exit, "ret", offsetof(struct irq_record, second) },
};

static bool suits(const struct builder *builder, struct trace_event_call *call)
{
	/* The newest field is the first of the list. */
	const struct ftrace_event_field *last =
		list_first_entry_or_null(trace_get_fields(call), struct ftrace_event_field, link);

	return !strcmp(call->tp->name, builder->event) && last &&
	       !strcmp(last->name, builder->last) && last->offset == builder->offset &&
	       last->size == sizeof(u32);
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
	if (!strcmp(call->class->system, "synthtrace") && str_has_prefix(name, "io_"))
		return hear_io;
	for (size_t i = 0; i < ARRAY_SIZE(builders); i++) {
		if (suits(&builders[i], call))
			return builders[i].function;
	}
	return call->class->probe;
}
