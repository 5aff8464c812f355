/* SPDX-License-Identifier: GPL-2.0 */
/* This process's signals, and its child COMMAND. */
#ifndef SYSTEM_PROCESS_H
#define SYSTEM_PROCESS_H

#include <stdbool.h>
#include <sys/types.h>

/**
 * struct child - all zeroes is no COMMAND
 * @pid: of the child
 * @name: of the program
 * @gate: a socket to the child, which closes when the program starts
 * @failure: the exit status for a program that could not be started
 */
struct child {
	pid_t pid;
	const char *name;
	int gate;
	int failure;
};

int signals_catch(void);
int signals_check(void);

int child_fork(struct child *child, char **command);
int child_release(struct child *child);
bool child_has_ended(const struct child *child);
int child_finish(struct child *child);

#endif /* SYSTEM_PROCESS_H */
