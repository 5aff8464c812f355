/* SPDX-License-Identifier: GPL-2.0 */
/* The names of system calls, as programmers know them. The kernel's are newfstat and the like. */
#ifndef SYSTEM_SYSCALLS_H
#define SYSTEM_SYSCALLS_H

#include <stdint.h>

#include "system/visit.h"

/* Added to the number of a call that a 32-bit program made, which counts in a table of its own. */
#define SYSCALL_COMPAT (1LL << 32)

struct syscall_name {
	uint64_t id;
	const char *name;
};

/* The Makefile makes this from the C library's headers. It ends with one that has no name. */
extern const struct syscall_name syscall_table[];

char *syscall_name(uint64_t id);
void syscalls_visit(name_visitor visit, void *data);

#endif /* SYSTEM_SYSCALLS_H */
