// SPDX-License-Identifier: GPL-2.0
/* The names of system calls, from the table that the kernel itself is built from. */
#include <linux/kernel.h>
#include <linux/string.h>

#include "../../core/env.h"

#define HIST_SYSCALL(number, function)[number] = #function

static const char *const names[] = {
#include "compat/syscall_table.h"
};

/* Like the kernel's entry code, this takes only the low 32 bits for the number. */
const char *hist_syscall_name(u64 number)
{
	const char *name = (u32)number < ARRAY_SIZE(names) ? names[(u32)number] : NULL;

	return name && strcmp(name, "sys_ni_syscall") ? name : "unknown_syscall";
}
