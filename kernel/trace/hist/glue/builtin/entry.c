// SPDX-License-Identifier: GPL-2.0
/*
 * The ways by which an event reaches its histograms: straight from scratch space,
 * from the ring buffer, or as a synthetic event from the action that emits it.
 */
#include <asm/syscall.h>

#include "../../../synth/emit.h"
#include "../../../synth/synth.h"
#include "../../filter/filter.h"
#include "../common/scratch.h"
#include "entry.h"
#include "glue.h"

/* As many frames as stock leaves out of a stack, from the caller of the hook on */
#define SKIP_FROM_COMMIT	2
#define SKIP_FROM_TRIGGERS	3

/* A bit of a context that the masks of the preempt count leave free */
#define CONTEXT_IRQS_OFF	1

/**
 * struct emitter - an action while the synthetic event that it emits goes the long way
 * @event: the newest event of its chain, which has the count of emissions
 * @context: in which. An interrupt's events have nothing to do with it.
 * @cramped: its chain has only half of a stack
 */
struct emitter {
	struct hist_event *event;
	unsigned int context;
	bool cramped;
};

static DEFINE_PER_CPU(struct emitter *, last_emitter);
static DEFINE_PER_CPU(struct hist_scope *, last_scope);

/*
 * The preempt count does not show the first and last steps of an interrupt, in which it may
 * wake ksoftirqd, for one. Interrupts are off there, and were on in whatever it landed in.
 * The links of a chain all run in the state in which the chain began.
 */
static __always_inline unsigned int this_context(void)
{
	return (preempt_count() & (NMI_MASK | HARDIRQ_MASK | SOFTIRQ_OFFSET)) |
	       (irqs_disabled() ? CONTEXT_IRQS_OFF : 0);
}

/* Starts an event. One that an action emits shares the time and the stack of its cause. */
static __always_inline struct hist_event *open_event(struct hist_event *event, const void *record,
						     unsigned long anchor, unsigned int skip)
{
	struct emitter *emitter = raw_cpu_read(last_emitter);
	struct hist_event *cause;

	if (!emitter || emitter->context != this_context()) {
		*event = (struct hist_event){ record, .skip = skip, .anchor = anchor };
		return NULL;
	}
	cause = emitter->event;
	*event = *cause;
	event->record = record;
	event->stamp = 0;
	emitter->event = event;
	return cause;
}

static __always_inline void close_event(const struct hist_event *event, struct hist_event *cause)
{
	if (!cause)
		return;
	cause->emissions = event->emissions;
	raw_cpu_read(last_emitter)->event = cause;
}

static noinline void lose_event(const struct hist_trigger *trigger)
{
	hist_lose(hist_tally_of(&trigger->program), HIST_TOO_DEEP, 1);
}

/* @regs and all above it is free. The caller gives it back. */
static __always_inline void run_trigger(const struct hist_trigger *trigger,
					struct hist_event *event, void *regs)
{
	if (trigger->test && !hist_filter_match(trigger->test, event->record))
		return;
	if (hist_scratch_take(regs, trigger->program.regs_bytes))
		trigger->program.run(&trigger->program, event, regs);
	else
		lose_event(trigger);
}

static __always_inline void run_direct(struct trace_event_file *file, struct hist_event *event,
				       void *regs)
{
	struct event_trigger_data *data;

	list_for_each_entry_rcu(data, &file->triggers, list) {
		if (likely(hist_runs_direct(data)))
			run_trigger(data->private_data, event, regs);
	}
}

static __always_inline bool filters_tasks(struct trace_event_file *file)
{
	return unlikely(file->flags & EVENT_FILE_FL_PID_FILTER);
}

/**
 * hist_count_lost_record - count an event as lost, for which there was no room
 * @file: the event. Without a record no filter can be asked, so each histogram counts it.
 *
 * Return: NULL.
 */
noinline void *hist_count_lost_record(struct trace_event_file *file)
{
	struct event_trigger_data *data;

	guard(preempt_notrace)();
	list_for_each_entry_rcu(data, &file->triggers, list) {
		if (hist_is_trigger(data) && !READ_ONCE(data->paused))
			lose_event(data->private_data);
	}
	return NULL;
}

static noinline void *refuse_record(struct trace_event_file *file)
{
	preempt_enable_notrace();
	return hist_count_lost_record(file);
}

static __always_inline void *reserve(struct trace_event_buffer *reservation,
				     struct trace_event_file *file, unsigned long size)
{
	u64 *header;

	preempt_disable_notrace();
	header = hist_scratch_top();
	/* The size of a user event is the user's to choose. */
	if (unlikely(size > HIST_SCRATCH_BYTES) ||
	    !hist_scratch_take(header, sizeof(*header) + ALIGN(size, sizeof(*header))))
		return refuse_record(file);
	/* Some callers ask ring_buffer_event_data(), which finds the record after this. */
	*header = 0;
	reservation->buffer = NULL;
	reservation->event = (struct ring_buffer_event *)header;
	reservation->trace_file = file;
	reservation->entry = header + 1;
	return hist_start_record(reservation->entry, file);
}

static noinline void *reserve_for_some_tasks(struct trace_event_buffer *reservation,
					     struct trace_event_file *file, unsigned long size)
{
	return trace_event_ignore_this_pid(file) ? NULL : reserve(reservation, file, size);
}

/**
 * hist_reserve - get space for an event that only feeds histograms
 * @reservation: is filled in, with no buffer
 * @file: the event
 * @size: of its record
 *
 * Preemption stays off until hist_commit() or hist_discard().
 *
 * Return: the record, or NULL.
 */
void *hist_reserve(struct trace_event_buffer *reservation, struct trace_event_file *file,
		   unsigned long size)
{
	if (filters_tasks(file))
		return reserve_for_some_tasks(reservation, file, size);
	return reserve(reservation, file, size);
}

/**
 * hist_discard - give back the space from hist_reserve()
 * @event: that of the reservation
 */
void hist_discard(struct ring_buffer_event *event)
{
	hist_scratch_return(event);
	preempt_enable_notrace();
}

static noinline void run_in_chain(struct trace_event_file *file, const void *record,
				  unsigned long anchor, unsigned int skip)
{
	struct hist_event event, *cause = open_event(&event, record, anchor, skip);

	run_direct(file, &event, hist_scratch_top());
	close_event(&event, cause);
}

static __always_inline void run_record(struct trace_event_file *file, const void *record,
				       unsigned long caller)
{
	struct hist_event event __uninitialized;

	/* An event probe on a synthetic event comes this way. */
	if (unlikely(raw_cpu_read(last_emitter))) {
		run_in_chain(file, record, caller, SKIP_FROM_COMMIT);
		return;
	}
	hist_event_begin(&event, record, caller, SKIP_FROM_COMMIT);
	run_direct(file, &event, hist_scratch_top());
}

static noinline void commit_to_all(struct trace_event_buffer *reservation, unsigned long caller)
{
	run_record(reservation->trace_file, reservation->entry, caller);
	hist_scratch_return(reservation->event);
	preempt_enable_notrace();
}

/**
 * hist_commit - run the histograms of an event from hist_reserve()
 * @reservation: has its record
 * @caller: the return address of trace_event_buffer_commit()
 */
void hist_commit(struct trace_event_buffer *reservation, unsigned long caller)
{
	struct hist_scratch_frame *frame = hist_scratch_top();
	const struct hist_trigger *sole;

	if (!hist_file_sole(reservation->trace_file, &sole) ||
	    unlikely(raw_cpu_read(last_emitter) ||
		     !hist_scratch_take(frame->regs, sole->program.regs_bytes))) {
		commit_to_all(reservation, caller);
		return;
	}
	hist_event_begin(&frame->event, reservation->entry, caller, SKIP_FROM_COMMIT);
	if (!sole->test || hist_filter_match(sole->test, frame->event.record))
		sole->program.run(&sole->program, &frame->event, frame->regs);
	hist_scratch_return(reservation->event);
	preempt_enable_notrace();
}

/**
 * hist_run_all_probed - do the rest of hist_run_probed(), whatever triggers there are
 * @file: the event
 * @record: is complete
 * @caller: the return address of the probe
 * @space: the scratch space from here on is given back
 */
void hist_run_all_probed(struct trace_event_file *file, void *record, unsigned long caller,
			 void *space)
{
	struct hist_event event __uninitialized;

	hist_event_begin(&event, record, caller, HIST_SKIP_FROM_PROBE);
	run_direct(file, &event, hist_scratch_top());
	hist_scratch_return(space);
}

#ifdef CONFIG_FTRACE_SYSCALLS

/* These records are small enough for the stack. On exit there is one value, the result. */
static __always_inline void run_syscall(struct trace_event_file *file, struct pt_regs *regs,
					int number, bool is_exit, unsigned long caller)
{
	struct {
		struct trace_entry header;
		int number;
		unsigned long values[6];
	} record __uninitialized;
	void *top = hist_scratch_top();

	BUILD_BUG_ON(offsetof(typeof(record), values) !=
		     offsetof(struct syscall_trace_enter, args));
	BUILD_BUG_ON(offsetof(typeof(record), values) != offsetof(struct syscall_trace_exit, ret));
	hist_start_record(&record.header, file);
	record.number = number;
	if (is_exit)
		record.values[0] = syscall_get_return_value(current, regs);
	else
		syscall_get_arguments(current, regs, record.values);
	run_record(file, &record, caller);
	hist_scratch_return(top);
}

/**
 * hist_syscall_enter - run the histograms of the entry to a system call
 * @file: the event, for which hist_is_direct_for_all() holds
 * @regs: the task's registers
 * @number: that of the system call
 *
 * Context: preemption is off.
 */
noinline void hist_syscall_enter(struct trace_event_file *file, struct pt_regs *regs, int number)
{
	run_syscall(file, regs, number, false, _RET_IP_);
}

/**
 * hist_syscall_exit - do the same for the return from a system call
 * @file: the event
 * @regs: the task's registers
 * @number: that of the system call
 */
noinline void hist_syscall_exit(struct trace_event_file *file, struct pt_regs *regs, int number)
{
	run_syscall(file, regs, number, true, _RET_IP_);
}

#endif /* CONFIG_FTRACE_SYSCALLS */

/**
 * hist_direct_begin - get space for a synthetic event that only feeds histograms
 * @file: the event
 * @size: of its record, a multiple of eight
 *
 * Context: preemption is off.
 * Return: the record; or NULL, and the event must take the usual way.
 */
void *hist_direct_begin(struct trace_event_file *file, unsigned int size)
{
	void *record = hist_scratch_top();

	if (!hist_is_direct(file) || !hist_scratch_take(record, size))
		return NULL;
	return hist_start_record(record, file);
}

/**
 * hist_direct_end - run the histograms of a synthetic event
 * @file: the event
 * @record: from hist_direct_begin(), and filled in
 */
void hist_direct_end(struct trace_event_file *file, void *record)
{
	if (!filters_tasks(file) || !trace_event_ignore_this_pid(file))
		run_in_chain(file, record, _RET_IP_, 0);
	hist_scratch_return(record);
}

/*
 * An NMI's stack is half the size. A softirq shares its own with the interrupts, and the last
 * steps of an interrupt may run on the stack of whatever it landed in.
 */
static bool is_cramped(const struct emitter *outer, unsigned int context)
{
	if (outer && outer->context == context)
		return outer->cramped;
	if (in_nmi())
		return true;
	return outer && (outer->context == SOFTIRQ_OFFSET ||
			 (outer->context | CONTEXT_IRQS_OFF) == context);
}

static noinline bool emit_to_all(struct hist_event *event, struct synth_def *synth, void *draft)
{
	struct emitter *outer = raw_cpu_read(last_emitter);
	struct emitter emitter = { event, this_context(), is_cramped(outer, this_context()) };
	/* This way takes twice the stack of the short one. */
	u8 links = emitter.cramped ? 2 : 1;
	u64 *args = hist_scratch_top();
	bool delivered;

	if (!hist_scratch_take(args, synth->nr_fields * sizeof(*args)))
		return false;
	synth_read_draft(args, synth, draft);
	/* An interrupt must find it complete. */
	barrier();
	raw_cpu_write(last_emitter, &emitter);
	event->links += links;
	delivered = synth_emit(synth, args);
	event->links -= links;
	raw_cpu_write(last_emitter, outer);
	hist_scratch_return(args);
	return delivered;
}

/**
 * hist_emit - emit a synthetic event for an action
 * @event: whose time the synthetic event shares
 * @synth: the synthetic event
 * @draft: its record
 *
 * The short way is for an event that goes to histograms in one instance and nowhere else. They
 * read the draft as it is, and the synthetic event borrows @event.
 *
 * Return: false if it is lost, past a limit.
 */
bool hist_emit(struct hist_event *event, struct synth_def *synth, void *draft)
{
	const void *own_record = event->record;
	struct trace_event_file *file;
	u32 own_stamp = event->stamp;
	void *top;

	if (unlikely(event->links >= HIST_MAX_LINKS || event->emissions == HIST_MAX_EMISSIONS))
		return false;
	event->emissions++;
	file = synth_sole_listener(synth);
	if (unlikely(!file || !hist_is_direct_for_all(file)))
		return emit_to_all(event, synth, draft);

	event->record = hist_start_record(draft, file);
	event->stamp = 0;
	event->links++;
	top = hist_scratch_top();
	run_direct(file, event, top);
	hist_scratch_return(top);
	event->links--;
	event->stamp = own_stamp;
	event->record = own_record;
	return true;
}

/**
 * hist_scope_open - note that the triggers of an event in a ring buffer begin
 * @scope: on the caller's stack
 * @record: the event's, and then preemption is off; or NULL
 * @caller: the return address of event_triggers_call()
 */
void hist_scope_open(struct hist_scope *scope, const void *record, unsigned long caller)
{
	scope->event.record = record;
	if (!record)
		return;
	scope->cause = open_event(&scope->event, record, caller, SKIP_FROM_TRIGGERS);
	scope->outer = raw_cpu_read(last_scope);
	raw_cpu_write(last_scope, scope);
}

/**
 * hist_scope_close - note that those triggers have ended
 * @scope: as for hist_scope_open()
 */
void hist_scope_close(struct hist_scope *scope)
{
	if (!scope->event.record)
		return;
	close_event(&scope->event, scope->cause);
	raw_cpu_write(last_scope, scope->outer);
}

/**
 * hist_trigger_fire - run one histogram for an event in a ring buffer
 * @data: its trigger
 * @buffer: not used
 * @record: the event's; NULL while the trigger is being added or removed
 * @unused: not used
 */
void hist_trigger_fire(struct event_trigger_data *data, struct trace_buffer *buffer, void *record,
		       struct ring_buffer_event *unused)
{
	void *regs;

	if (!record)
		return;
	regs = hist_scratch_top();
	run_trigger(data->private_data, &raw_cpu_read(last_scope)->event, regs);
	hist_scratch_return(regs);
}
