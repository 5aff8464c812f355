/* SPDX-License-Identifier: GPL-2.0 */
/* Catching the signals that end a measurement, and running the user's COMMAND. */
#ifndef SYSTEM_PROCESS_H
#define SYSTEM_PROCESS_H

#include <stdbool.h>
#include <sys/types.h>

/**
 * struct child - the process that runs COMMAND
 * @pid: its process id
 * @name: the name of the program, for messages
 * @gate: a socket on which the child waits until it is released. The child's end closes
 *	when the program starts.
 * @failure: the exit status to report if the program could not be started
 *
 * A zeroed struct means that there is no COMMAND.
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
