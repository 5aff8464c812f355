// SPDX-License-Identifier: GPL-2.0
/* Tells waiting for work from being held up. */
#include "result/states.h"
#include "util/util.h"

/*
 * A thread waits in these for a request, for input or for its children. The same calls wait for
 * a reply that is late, so such time is never hidden. It is only blamed last.
 */
static const char *const idle_waits[] = {
	"accept", "cond", "poll", "read", "receive", "signal", "tty", "vfork", "wait", "work",
};

bool stretch_is_idle(const char *state, const char *wait)
{
	if (!strcmp(state, "disk") || !strcmp(state, "memory"))
		return false;
	for (size_t i = 0; i < countof(idle_waits); i++)
		if (!strcmp(wait, idle_waits[i]))
			return true;
	return !strcmp(state, "sleep");
}
