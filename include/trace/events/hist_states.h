/* SPDX-License-Identifier: GPL-2.0 */
/* Only kernel/trace/hist/glue/builtin/states_file.c fires this event, and directly. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM synthtrace

#if !defined(_TRACE_HIST_STATES_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_HIST_STATES_H

#include <linux/sched.h>
#include <linux/tracepoint.h>

#ifndef _TRACE_HIST_STATES_VALUES
#define _TRACE_HIST_STATES_VALUES
/* Each string fills its field. A stack is an id in the file hist_stacks. */
struct task_time_values {
	u64 time, culprit_cgroup;
	s64 syscall;
	const char *culprit, *wait, *state;
	pid_t culprit_pid;
	bool is_open;
	u64 stack, user_stack, waker_stack;
};
#endif

TRACE_EVENT(task_time,
	    TP_PROTO(const struct task_struct *task, const struct task_time_values *values),
	    TP_ARGS(task, values),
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
	    TP_fast_assign(__entry->time = values->time;
			   __entry->culprit_cgroup = values->culprit_cgroup;
			   __entry->syscall = values->syscall;
			   memcpy(__entry->comm, task->comm, sizeof(__entry->comm));
			   memcpy(__entry->culprit, values->culprit, sizeof(__entry->culprit));
			   memcpy(__entry->wait, values->wait, sizeof(__entry->wait));
			   memcpy(__entry->state, values->state, sizeof(__entry->state));
			   __entry->pid = task->pid;
			   __entry->culprit_pid = values->culprit_pid;
			   __entry->is_open = values->is_open;
			   __entry->stack = values->stack;
			   __entry->user_stack = values->user_stack;
			   __entry->waker_stack = values->waker_stack;),
	    TP_printk("comm=%s pid=%d state=%s wait=%s culprit=%s culprit_pid=%d time=%llu",
		      __entry->comm, __entry->pid, __entry->state, __entry->wait, __entry->culprit,
		      __entry->culprit_pid, __entry->time));

#endif /* _TRACE_HIST_STATES_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE hist_states
#include <trace/define_trace.h>
