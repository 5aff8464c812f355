/* SPDX-License-Identifier: GPL-2.0 */
/* Expands to HIST_SYSCALL(number, function) for each of this architecture's system calls. */
#undef __SYSCALL
#define __SYSCALL(number, function) HIST_SYSCALL(number, function),
#define __SYSCALL_NORETURN(number, function) __SYSCALL(number, function)
#define __SYSCALL_WITH_COMPAT(number, function, compat) __SYSCALL(number, function)

#if defined(CONFIG_X86_64)
#include <asm/syscalls_64.h>
#elif defined(CONFIG_X86_32)
#include <asm/syscalls_32.h>
#elif defined(CONFIG_64BIT) && __has_include("asm/syscall_table_64.h")
#include <asm/syscall_table_64.h>
#elif !defined(CONFIG_64BIT) && __has_include("asm/syscall_table_32.h")
#include <asm/syscall_table_32.h>
#else
/* Before 6.11, the architectures with the generic numbers read this header a second time. */
#include <asm/unistd.h>
#endif
