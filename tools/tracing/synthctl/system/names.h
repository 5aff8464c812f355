/* SPDX-License-Identifier: GPL-2.0 */
/* The names of the things that events know by number. */
#ifndef SYSTEM_NAMES_H
#define SYSTEM_NAMES_H

#include <stdint.h>

enum naming {
	NAME_NONE,
	NAME_DEVICE,
	NAME_SYSCALL,
	NAME_SOFTIRQ,
	NAME_SYMBOL,
	NAME_CGROUP,
	/* These take a thread's id, and know only what /proc showed while it lived. */
	NAME_TASK_COMM,
	NAME_TASK_TGID,
	NAME_TASK_CGROUP,
};

struct syscall_name {
	uint64_t id;
	const char *name;
};

/* Made by the Makefile from the C library's header. Ends with one that has no name. */
extern const struct syscall_name syscall_names[];

const char *name_of(enum naming naming, uint64_t id);
void names_expire(void);
const char *cgroup_mount(void);

#endif /* SYSTEM_NAMES_H */
