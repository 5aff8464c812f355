/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The functions that an expression can call, as in tgid(next_pid). The glue supplies
 * them through hist_function_find(). Only min() and max() are the engine's own.
 */
#ifndef _HIST_FUNCTION_H
#define _HIST_FUNCTION_H

#include "../spec/spec.h"

struct hist_event;
struct hist_instance;

/* The usual types of a result */
#define HIST_TYPE_U64	{ "u64", HIST_NUMBER, sizeof(u64) }
#define HIST_TYPE_S64	{ "s64", HIST_NUMBER, sizeof(s64), true }
#define HIST_TYPE_COMM	{ "char[]", HIST_STRING, HIST_COMM_SIZE }
#define HIST_TYPE_IP	{ "char[]", HIST_STRING, HIST_IP_SIZE }

/* Room for the longest way to write an IPv6 address */
#define HIST_IP_SIZE	48

/**
 * struct hist_function - a function that expressions can call
 * @name: its name; NULL in the row that ends an array of functions
 * @nr_args: how many numbers it takes, at most %HIST_MAX_ARGS. A signed argument is
 *	extended to 64 bits with its sign.
 * @type: the type of its result: a number of 8 bytes, or a string of a fixed size
 * @get: optional. It runs under the lock of commands, in the task that adds the trigger,
 *	once for each call in each trigger. It returns the state for @call and @put, or
 *	an ERR_PTR() to refuse the trigger.
 * @put: optional. It undoes @get, under the same lock, once no event can run the call.
 * @call: runs in any context, with preemption off, and fills all words of the result.
 *	A string has at least one NUL, and is padded with more.
 * @holds: optional, for a function of one argument. It tells whether @call would give a result
 *	other than 0. Only a guard with such a function can be a gate; see gate.h.
 * @of_event: takes the place of @call in a function that has no argument, gives a number, and
 *	needs the event itself
 */
struct hist_function {
	const char *name;
	unsigned int nr_args;
	struct hist_type type;
	void *(*get)(struct hist_instance *instance);
	void (*put)(void *state);
	void (*call)(void *state, const u64 *args, u64 *result);
	bool (*holds)(const void *state, u64 argument);
	u64 (*of_event)(void *state, const struct hist_event *event);
};

#endif /* _HIST_FUNCTION_H */
