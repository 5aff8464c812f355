/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A result of "why" is a latency result whose samples are the stretches of threads' time. It has
 * these keys, unless it has been regrouped, and one more value.
 */
#ifndef RESULT_STATES_H
#define RESULT_STATES_H

#include <string.h>

#include "result/result.h"

#define STATES_RECIPE	"why"
#define KEY_COMM	"comm"
#define KEY_STATE	"state"
#define KEY_CULPRIT	"culprit"

/* The part of a row's total in which its threads only waited for something to do. */
#define VALUE_IDLE	"idle"

/* The worst case of a row has this if its culprit is a task. */
#define SAVED_CULPRIT_PID "culprit_pid"

static inline bool result_has_states(const struct result *result)
{
	return result->kind == RESULT_LATENCY && result->name &&
	       !strcmp(result->name, STATES_RECIPE);
}

/* Whether a stretch with these two fields is what a thread does for want of work. */
bool stretch_is_idle(const char *state, const char *wait);

#endif /* RESULT_STATES_H */
