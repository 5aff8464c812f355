/* SPDX-License-Identifier: GPL-2.0 */
/* Only kernel/trace/hist/glue/builtin/census_file.c fires this event, and directly. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM synthtrace

#if !defined(_TRACE_HIST_CENSUS_H) || defined(TRACE_HEADER_MULTI_READ)
#define _TRACE_HIST_CENSUS_H

#include <linux/sched.h>
#include <linux/tracepoint.h>

/* @stack has the number of frames and then the frames, like a synthetic event's stack. */
TRACE_EVENT(task_census,
	    TP_PROTO(u64 round, struct task_struct *task, long state, const unsigned long *stack,
		     u64 stack_id, u64 user_stack_id),
	    TP_ARGS(round, task, state, stack, stack_id, user_stack_id),
	    TP_STRUCT__entry(__array(char, prev_comm, TASK_COMM_LEN)
			     __field(pid_t, prev_pid)
			     __field(int, prev_prio)
			     __field(long, prev_state)
			     __array(char, next_comm, TASK_COMM_LEN)
			     __field(pid_t, next_pid)
			     __field(int, next_prio)
			     __field(u64, round)
			     __field(unsigned int, task_cpu)
			     __dynamic_array(unsigned long, stack, 1 + stack[0])
			     __field(u64, stack_id)
			     __field(u64, user_stack_id)),
	    TP_fast_assign(memcpy(__entry->prev_comm, task->comm, TASK_COMM_LEN);
			   memcpy(__entry->next_comm, __entry->prev_comm, TASK_COMM_LEN);
			   __entry->prev_pid = task->pid;
			   __entry->next_pid = task->pid;
			   __entry->prev_prio = task->prio;
			   __entry->next_prio = task->prio;
			   __entry->prev_state = state;
			   __entry->round = round;
			   __entry->task_cpu = task_cpu(task);
			   __entry->stack_id = stack_id;
			   __entry->user_stack_id = user_stack_id;
			   memcpy(__get_dynamic_array(stack), stack,
				  __get_dynamic_array_len(stack));),
	    TP_printk("round=%llu comm=%s pid=%d prio=%d state=%s%s cpu=%u",
		      __entry->round, __entry->prev_comm, __entry->prev_pid, __entry->prev_prio,
		      __print_symbolic(__entry->prev_state & (TASK_REPORT_MAX - 1),
				       { TASK_RUNNING, "R" },
				       { TASK_INTERRUPTIBLE, "S" },
				       { TASK_UNINTERRUPTIBLE, "D" },
				       { __TASK_STOPPED, "T" },
				       { __TASK_TRACED, "t" },
				       { EXIT_DEAD, "X" },
				       { EXIT_ZOMBIE, "Z" },
				       { TASK_PARKED, "P" },
				       { TASK_REPORT_IDLE, "I" }),
		      __entry->prev_state & TASK_REPORT_MAX ? "+" : "", __entry->task_cpu));

#endif /* _TRACE_HIST_CENSUS_H */

#undef TRACE_INCLUDE_FILE
#define TRACE_INCLUDE_FILE hist_census
#include <trace/define_trace.h>
