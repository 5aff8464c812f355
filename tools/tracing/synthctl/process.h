/* SPDX-License-Identifier: GPL-2.0 */
/* This process's signals, and its child COMMAND. */
#ifndef PROCESS_H
#define PROCESS_H

#include <stdbool.h>
#include <sys/types.h>

/* All zeroes is no COMMAND. */
struct child {
	pid_t pid;
	int gate;
};

int signals_catch(void);
int signals_check(void);

int child_fork(struct child *child, char **command);
void child_release(struct child *child);
bool child_has_ended(const struct child *child);
int child_finish(struct child *child);

#endif /* PROCESS_H */
