/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Events identify devices, system calls, cgroups and the like by number. This finds the
 * names that users know them by.
 */
#ifndef SYSTEM_NAMES_H
#define SYSTEM_NAMES_H

#include "system/visit.h"

/* Of the kernel's own dev_t, which events carry. */
#define MINOR_BITS 20

/* What kind of thing a number stands for. */
enum naming {
	NAME_NONE,
	NAME_DEVICE,
	NAME_SYSCALL,
	NAME_SOFTIRQ,
	NAME_SYMBOL,
	NAME_CGROUP,
	/* These name only some numbers, so a column of them must be labelled. */
	NAME_ADDRESS,	/* what looks like a pointer, in hex */
	NAME_RETURN,	/* the same, and the kernel's negative errors, as in "ENOENT" */
	/*
	 * For these the number is a thread's id. The answer comes from /proc, so it is
	 * known only if it was looked up while the thread was alive.
	 */
	NAME_TASK_COMM,
	NAME_TASK_TGID,
	NAME_TASK_CGROUP,
};

/* From now on nothing is looked up on this machine. Tasks get their names from @comm. */
void names_use_recording(const char *(*comm)(int pid));
const char *name_of(enum naming naming, uint64_t id);
void names_expire(void);
void names_visit(enum naming naming, name_visitor visit, void *data);

#endif /* SYSTEM_NAMES_H */
