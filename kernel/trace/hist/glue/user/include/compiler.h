/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's types, and its words for what the compiler can do. */
#ifndef _HIST_USER_COMPILER_H
#define _HIST_USER_COMPILER_H

#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>
#include <time.h>

#include <linux/types.h>

#define u8			__u8
#define u16			__u16
#define u32			__u32
#define u64			__u64
#define s8			__s8
#define s16			__s16
#define s32			__s32
#define s64			__s64

/* The arguments are in the spelling that no macro here has. */
#define __with(...)		__attribute__((__VA_ARGS__))
#define __aligned(bytes)	__with(__aligned__(bytes))
#define __printf(format, first)	__with(__format__(__printf__, format, first))
#define __maybe_unused		__with(__unused__)
#define noinline		__with(__noinline__)
#define fallthrough		__with(__fallthrough__)
#define noinline_for_stack
#define __read_mostly
#define __uninitialized
#define __rcu

#define likely(truth)		__builtin_expect(!!(truth), 1)
#define unlikely(truth)		__builtin_expect(!!(truth), 0)
#define barrier()		__atomic_signal_fence(__ATOMIC_SEQ_CST)
#define OPTIMIZER_HIDE_VAR(variable) ((void)0)

#undef static_assert
#define static_assert(truth, ...)	_Static_assert(truth, #truth)

#define __as_written(...)	#__VA_ARGS__
#define __stringify(...)	__as_written(__VA_ARGS__)

/* An option that is not defined stays its own name, which is longer than "1". */
#define IS_ENABLED(option)	(sizeof(__stringify(option)) == sizeof("1"))

#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define CONFIG_CPU_BIG_ENDIAN 1
#endif
#ifdef __LP64__
#define CONFIG_64BIT 1
#endif

#define ARRAY_SIZE(array)		(sizeof(array) / sizeof(*(array)))
#define sizeof_field(type, member)	sizeof(((type *)0)->member)
#define container_of(inner, type, member) ((type *)((char *)(inner) - offsetof(type, member)))

#endif /* _HIST_USER_COMPILER_H */
