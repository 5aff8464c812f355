/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the tracing core and the synthetic events call in the hist engine. Code outside this
 * folder includes no other header of the engine. glue/builtin defines the functions.
 *
 * An event is direct if nobody records it and all of its triggers are histograms that can do
 * without the ring buffer. Its record is then built in per-CPU scratch space. The
 * reservation of such a record has no buffer, and that is how the commit recognizes it.
 */
#ifndef _HIST_HOOK_H
#define _HIST_HOOK_H

#include <linux/trace_events.h>

#include "base/event.h"

/*
 * Marks the half of a hooked function that uses the ring buffer. We keep that half out of
 * line, so that a direct event does not pay for its prologue. But the core skips a fixed
 * number of frames in a stack trace, so the split must not add a frame. That takes a tail
 * call, which a build with frame pointers does not make. There the half stays inline.
 */
#if defined(CONFIG_HIST_SYNTHTRACE) && !defined(CONFIG_FRAME_POINTER)
#define __hist_long_way noinline
#else
#define __hist_long_way __always_inline
#endif

/* Works like trace_event_buffer_reserve(), but never puts the record in scratch space. */
void *trace_event_ring_reserve(struct trace_event_buffer *fbuffer,
			       struct trace_event_file *trace_file, unsigned long len);

void *hist_reserve(struct trace_event_buffer *reservation, struct trace_event_file *file,
		   unsigned long size);
void hist_commit(struct trace_event_buffer *reservation, unsigned long caller);

/* Returns whether the next record of this event may bypass the ring buffer. */
static inline bool hist_is_direct(struct trace_event_file *file)
{
	const unsigned long both = EVENT_FILE_FL_HIST_ONLY | EVENT_FILE_FL_SOFT_DISABLED;

	return IS_ENABLED(CONFIG_HIST_SYNTHTRACE) && !(~READ_ONCE(file->flags) & both);
}

/* Returns whether it may, whichever task is running. */
static inline bool hist_is_direct_for_all(struct trace_event_file *file)
{
	const unsigned long both = EVENT_FILE_FL_HIST_ONLY | EVENT_FILE_FL_SOFT_DISABLED;

	return IS_ENABLED(CONFIG_HIST_SYNTHTRACE) &&
	       (READ_ONCE(file->flags) & (both | EVENT_FILE_FL_PID_FILTER)) == both;
}

void hist_syscall_enter(struct trace_event_file *file, struct pt_regs *regs, int number);
void hist_syscall_exit(struct trace_event_file *file, struct pt_regs *regs, int number);

/* Returns whether @reservation came from hist_reserve(), and so needs hist_commit(). */
static inline bool hist_reserved_direct(const struct trace_event_buffer *reservation)
{
	return IS_ENABLED(CONFIG_HIST_SYNTHTRACE) && !reservation->buffer;
}

#ifdef CONFIG_HIST_SYNTHTRACE

extern const struct file_operations event_hist_json_fops;
extern const struct file_operations event_hist_drain_fops;
extern const struct file_operations event_hist_waiting_fops;

#define HIST_README								\
	"\n  hist trigger extensions (synthtrace)\n"				\
	"\t    hist_json  - beside 'hist': a line of JSON for each histogram\n"	\
	"\t    hist_drain - the same; if opened read-write, it also empties them\n"	\
	"\t    hist_waiting - the stored variables that no trigger has read yet\n"	\
	"\t    .min .max .avg       - a value's exact statistics\n"		\
	"\t    .p50 .p90 .p99 .p999 - a value's quantiles\n"			\
	"\t    .dist      - a value's whole distribution, in JSON\n"		\
	"\t    :other     - one extra row for the events that find no room\n"	\
	"\t    :nest      - the variables of one key form a stack\n"		\
	"\t    :first($a,$b)        - keep these from the first of repeated starts\n"	\
	"\t    :by(keys)  - the keys of the rows, which may be a start's variables\n"	\
	"\t    :norows    - only keep variables\n"				\
	"\t    :nonnegative(x)      - count an event as lost if x is below 0\n"	\
	"\t    :grow(n)   - let drains enlarge the table, up to n rows\n"	\
	"\t    :only(x) :unless(x)  - count an event only if x is not 0, or is\n"	\
	"\t    min(a,b) max(a,b) bit(a,n) ip(a,b) - calls in an expression\n"	\
	"\t    array@n    - the eight bytes at offset n of an array\n"		\
	"\t    tgid(p) uid(p) cgroup(p) comm(p) vpid(p) - of the task with id p\n"	\
	"\t    compat() task()      - in a 32-bit call; a number for this task\n"	\
	"\t    in_target(p)         - 1 if the instance's hist_target names it\n"	\
	"\t    on_cpu(p)            - 1 if it is running\n"			\
	"\t    blocker_comm(p,ns)   - who had the CPU longest while it waited\n"	\
	"\t    hist_census - a write fires task_census for each task off a CPU\n"	\
	"\t    hist_states - fires task_time for each stretch of a thread's time\n"	\
	"\t    hist_calls - emits synthetic events at a function's entry and return\n"	\
	"\t    .loglin    - a key in sixteen steps for each power of two\n"	\
	"\t    common_comm common_tgid common_cgroup - the current task's\n"	\
	"\t    common_user_stack    - its stack in user space, by frame pointers\n"	\
	"\t    kernel_stack_id() user_stack_id() full_stack_id() - see hist_stacks\n"	\
	"\t    lost       - counters in hist_json of what was not counted or paired\n"	\
	"\t    ERROR:     - 'hist' ends with why the last command was refused\n"

/**
 * struct hist_scope - what the histograms of an event share when it is not direct
 * @event: the event, with its time once a histogram has read the clock
 * @cause: the event whose action emitted this one, or NULL
 * @outer: the scope that was open on this CPU before, or NULL
 *
 * The core calls such an event's triggers one at a time. A scope lives on its stack
 * meanwhile, and each histogram finds it through a per-CPU pointer.
 */
struct hist_scope {
	struct hist_event event;
	struct hist_event *cause;
	struct hist_scope *outer;
};

void hist_scope_open(struct hist_scope *scope, const void *record, unsigned long caller);
void hist_scope_close(struct hist_scope *scope);

/* Until the function returns, the histograms that see @record share one time stamp. */
#define DEFINE_HIST_SCOPE(record)						\
	struct hist_scope hist_scope __cleanup(hist_scope_close);		\
	hist_scope_open(&hist_scope, record, _RET_IP_)

void *hist_direct_begin(struct trace_event_file *file, unsigned int size);
void hist_direct_end(struct trace_event_file *file, void *record);
void *hist_count_lost_record(struct trace_event_file *file);
bool hist_may_inject(struct trace_event_call *call, const void *record, int size);
void *hist_probe_for(struct trace_event_call *call);
bool hist_needs_no_comms(struct trace_event_file *file);
void hist_enabling_changed(struct trace_event_file *file);
void hist_triggers_changed(struct trace_event_file *file);
void hist_file_removed(struct trace_event_file *file);
void hist_instance_add_files(struct trace_array *instance, struct dentry *folder);
void hist_instance_removed(struct trace_array *instance);

#else

#define HIST_README ""
#define DEFINE_HIST_SCOPE(record) ((void)(record))

static inline void *hist_direct_begin(struct trace_event_file *file, unsigned int size)
{
	return NULL;
}

static inline void hist_direct_end(struct trace_event_file *file, void *record) { }
static inline void *hist_count_lost_record(struct trace_event_file *file) { return NULL; }

static inline bool hist_may_inject(struct trace_event_call *call, const void *record, int size)
{
	return true;
}

static inline void *hist_probe_for(struct trace_event_call *call)
{
	return call->class->probe;
}

static inline bool hist_needs_no_comms(struct trace_event_file *file)
{
	return false;
}

static inline void hist_enabling_changed(struct trace_event_file *file) { }
static inline void hist_triggers_changed(struct trace_event_file *file) { }
static inline void hist_file_removed(struct trace_event_file *file) { }
static inline void hist_instance_add_files(struct trace_array *instance, struct dentry *folder) { }
static inline void hist_instance_removed(struct trace_array *instance) { }

#endif /* CONFIG_HIST_SYNTHTRACE */

#endif /* _HIST_HOOK_H */
