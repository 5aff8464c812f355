// SPDX-License-Identifier: GPL-2.0
/* The hist triggers that a kernel is built with, ours or stock's. Their files are in tracefs. */
#include <errno.h>

#include "engine/engine.h"
#include "tracefs/files.h"
#include "util/error.h"

/* Every kernel with tracefs has this event, so its files tell what events can do. */
#define ANY_EVENT "events/ftrace/print/"

static int open_builtin(bool may_load)
{
	if (tfs_has(ANY_EVENT "hist_waiting"))
		return 0;
	errno = ENOENT;
	return fail("this kernel was not built with synthtrace's patches");
}

static int open_stock(bool may_load)
{
	if (tfs_has(ANY_EVENT "hist") && open_builtin(may_load))
		return 0;
	errno = ENOENT;
	return fail("this kernel has no hist triggers: it needs CONFIG_HIST_TRIGGERS");
}

/* An event with a trigger counts as enabled, which saves opening all the others. */
static struct words triggered(const char *folder)
{
	struct words events = tfs_lines(textf("%sset_event", folder));

	if (!words_have(&events, MARKER_EVENT))
		words_add(&events, MARKER_EVENT);
	return events;
}

const struct engine engine_builtin = {
	.name = "builtin",
	.sets_clock = true,
	.has_tracepoints = true,
	.file_system = "tracefs",
	.open = open_builtin,
	.triggered = triggered,
	.write = tfs_write,
	.read = tfs_load,
};

const struct engine engine_stock = {
	.sets_clock = true,
	.file_system = "tracefs",
	.open = open_stock,
	.triggered = triggered,
	.write = tfs_write,
	.read = tfs_load,
};
