/* SPDX-License-Identifier: GPL-2.0 */
/* Only kernel/trace/hist/glue/builtin/states_file.c fires this event, and directly. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM synthtrace

#if !defined(_TRACE_HIST_STATES_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_HIST_STATES_H

#include <linux/sched.h>
#include <linux/tracepoint.h>

struct trace_event_raw_task_time;

/* @record is complete but for its header. A stack is an id in the file hist_stacks. */
TRACE_EVENT(task_time,
	    TP_PROTO(const struct trace_event_raw_task_time *record),
	    TP_ARGS(record),
	    TP_STRUCT__entry(__field(u64, time)
			     __field(u64, culprit_cgroup)
			     __field(s64, syscall)
			     __array(char, comm, TASK_COMM_LEN)
			     __array(char, culprit, TASK_COMM_LEN)
			     __array(char, wait, 8)
			     __array(char, state, 12)
			     __field(pid_t, pid)
			     __field(pid_t, culprit_pid)
			     __field(int, is_open)
			     __field(u64, stack)
			     __field(u64, user_stack)
			     __field(u64, waker_stack)),
	    TP_fast_assign(const struct trace_entry header = __entry->ent;

			   *__entry = *record;
			   __entry->ent = header;),
	    TP_printk("comm=%s pid=%d state=%s wait=%s culprit=%s culprit_pid=%d time=%llu",
		      __entry->comm, __entry->pid, __entry->state, __entry->wait, __entry->culprit,
		      __entry->culprit_pid, __entry->time));

#endif /* _TRACE_HIST_STATES_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE hist_states
#include <trace/define_trace.h>
