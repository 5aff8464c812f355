/* SPDX-License-Identifier: GPL-2.0 */
/* Tells from the functions on a kernel stack what a thread sleeps for, or what wakes it. */
#ifndef _HIST_RULES_H
#define _HIST_RULES_H

#include <linux/atomic.h>

#include "state.h"

#define HIST_RULE_CACHE_BITS 12

/* How much say the wakeup has in the state of a sleep */
enum hist_say {
	/* None. The sleeper's stack settles it. */
	HIST_WAKER_HAS_NO_SAY,
	/* If a timer ended the wait, it was a sleep. */
	HIST_TIMER_HAS_SAY,
	/* So can a rule for the waker's stack, since this wait could be for anything. */
	HIST_WAKER_HAS_SAY,
};

/**
 * struct hist_rule - a row of one of the two tables of rules
 * @state: the state of the wait
 * @wait: for a sleeper, the word that task_time has in its field of this name
 * @say: for a sleeper, whether the wakeup can change @state
 * @functions: the rule applies if one of these is on the stack. A final '*' stands for any
 *	ending, and NULL ends the list.
 */
struct hist_rule {
	enum hist_state state;
	char wait[HIST_WAIT_SIZE];
	enum hist_say say;
	const char *const *functions;
};

/*
 * To find the name of a function is slow, so this remembers the rules for each return address.
 * It starts as zeroes, and all CPUs may use it at once.
 */
struct hist_rule_cache {
	atomic64_t entries[1 << HIST_RULE_CACHE_BITS];
};

/* These take the number of frames and then the frames. If no rule applies, the state is "other". */
const struct hist_rule *hist_sleeper_rule(struct hist_rule_cache *cache,
					  const unsigned long *stack);
const struct hist_rule *hist_waker_rule(struct hist_rule_cache *cache, const unsigned long *stack);

/* Returns the rule for a wait that has @rule, if it is in futex() with these two arguments. */
const struct hist_rule *hist_futex_rule(const struct hist_rule *rule, u32 operation, u32 expected);

#endif /* _HIST_RULES_H */
