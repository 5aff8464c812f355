/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM fire

#if !defined(_FIRE_H) || defined(TRACE_HEADER_MULTI_READ)
#define _FIRE_H

#include <linux/tracepoint.h>

/* @one is always 1: as a key, it sends every CPU and context to one row. */
DECLARE_EVENT_CLASS(fire,
		    TP_PROTO(u32 context, u64 id, s64 value),
		    TP_ARGS(context, id, value),
		    TP_STRUCT__entry(__field(u32, one)
				     __field(u32, context)
				     __field(u64, id)
				     __field(s64, value)),
		    TP_fast_assign(__entry->one = 1;
				   __entry->context = context;
				   __entry->id = id;
				   __entry->value = value;),
		    TP_printk("context=%u id=%llu value=%lld",
			      __entry->context, __entry->id, __entry->value));

DEFINE_EVENT(fire, fire_begin,
	     TP_PROTO(u32 context, u64 id, s64 value),
	     TP_ARGS(context, id, value));

DEFINE_EVENT(fire, fire_end,
	     TP_PROTO(u32 context, u64 id, s64 value),
	     TP_ARGS(context, id, value));

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#include <trace/define_trace.h>
