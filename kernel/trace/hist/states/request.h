/* SPDX-License-Identifier: GPL-2.0 */
/* The commands of the file hist_states. */
#ifndef _HIST_STATES_REQUEST_H
#define _HIST_STATES_REQUEST_H

#include "state.h"

struct seq_file;

/**
 * struct hist_states_request - one command
 * @verb: its first word
 * @stacks: for "start", the kinds of stack that it names
 */
struct hist_states_request {
	enum { HIST_STATES_START, HIST_STATES_CUT, HIST_STATES_STOP } verb;
	bool stacks[HIST_NR_STACKS];
};

#define HIST_STATES_USAGE "Write: start [stack] [user_stack] [waker_stack], cut, or stop"

static inline bool hist_states_have_stacks(const struct hist_states_request *request)
{
	return request->stacks[HIST_KERNEL_STACK] || request->stacks[HIST_USER_STACK] ||
	       request->stacks[HIST_WAKER_STACK];
}

/* Cuts @text into words. Returns 0, or -EINVAL if it is not as HIST_STATES_USAGE says. */
int hist_states_parse(char *text, struct hist_states_request *request);
void hist_states_print(struct seq_file *m, const struct hist_states_request *request);

#endif /* _HIST_STATES_REQUEST_H */
