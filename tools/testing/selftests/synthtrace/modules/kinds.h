/* SPDX-License-Identifier: GPL-2.0 */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM kinds

#if !defined(_KINDS_H) || defined(TRACE_HEADER_MULTI_READ)
#define _KINDS_H

#include <linux/tracepoint.h>

/*
 * A trace of these events is the sum of their bits, which tells which of them it has. Linux 6.1
 * has no __cpumask(), but a filter takes any dynamic field with that word in its type for one.
 */
TRACE_EVENT(kinds,
	    TP_PROTO(u64 bit, u64 number, const char *string, const char __user *user,
		     unsigned long ip),
	    TP_ARGS(bit, number, string, user, ip),
	    TP_STRUCT__entry(__field(u64, bit)
			     __field(u8, u8)
			     __field(s8, s8)
			     __field(u16, u16)
			     __field(s16, s16)
			     __field(u32, u32)
			     __field(s32, s32)
			     __field(u64, u64)
			     __field(s64, s64)
			     __field(unsigned long, ip)
			     __field(const char *, pointer)
			     __field(const char *, user)
			     __array(u8, odd, 3)
			     __array(char, three, 3)
			     __array(char, array, 20)
			     __dynamic_array(char, dynamic, strlen(string) + 1)
			     __rel_dynamic_array(char, relative, strlen(string) + 1)
			     __dynamic_array(cpumask_t *, mask, sizeof(cpumask_t) / sizeof(long))),
	    TP_fast_assign(__entry->bit = bit;
			   __entry->u8 = number;
			   __entry->s8 = number;
			   __entry->u16 = number;
			   __entry->s16 = number;
			   __entry->u32 = number;
			   __entry->s32 = number;
			   __entry->u64 = number;
			   __entry->s64 = number;
			   __entry->ip = ip;
			   __entry->pointer = number % 5 ? string : NULL;
			   __entry->user = (__force const char *)user;
			   memset(__entry->odd, 0, sizeof(__entry->odd));
			   memcpy_and_pad(__entry->three, sizeof(__entry->three), string,
					  strlen(string), 0);
			   strscpy_pad(__entry->array, string, sizeof(__entry->array));
			   memcpy(__get_dynamic_array(dynamic), string, strlen(string) + 1);
			   memcpy(__get_rel_dynamic_array(relative), string, strlen(string) + 1);
			   memset(__get_dynamic_array(mask), 0, sizeof(cpumask_t));
			   *(u8 *)__get_dynamic_array(mask) = number % BIT(min(nr_cpu_ids, 8U));),
	    TP_printk("%llu +", __entry->bit));

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#include <trace/define_trace.h>
