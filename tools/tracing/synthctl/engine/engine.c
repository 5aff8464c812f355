// SPDX-License-Identifier: GPL-2.0
/* Leading each path to the engine in use or to tracefs, and explaining a refusal. */
#include <errno.h>
#include <fnmatch.h>

#include "engine/engine.h"
#include "tracefs/files.h"
#include "util/error.h"

const struct engine *engine = &engine_stock;

static const char *const control_files[] = {
	"synthetic_events", "error_log", "hist_target", "hist_census", "hist_states",
	"events/*/*/trigger", "events/*/*/hist*", "events/synthetic/*/*", "events/synthtrace/*/*",
	"hist_stacks", "hist_calls",
};

/* The last write that failed. */
static struct {
	const char *cause;
	char *detail;
} refusal;

/* Is @path one of the engine's control files, and not a file of tracefs? */
bool engine_has_file(const char *path)
{
	if (!fnmatch("instances/*/?*", path, 0))
		path = strchr(skip_prefix(path, "instances/"), '/') + 1;
	for (size_t i = 0; i < countof(control_files); i++)
		if (!fnmatch(control_files[i], path, FNM_PATHNAME))
			return true;
	return false;
}

/* The whole file, to be freed; or NULL with errno set. */
char *engine_read(const char *path)
{
	char *text;

	if (engine->is_recorded)
		return engine->read(path, false);
	if (!engine_has_file(path))
		return tfs_load(path, false);
	text = engine->read(path, false);
	/* Stock's synthetic events are events like any other to the rest of the engines. */
	return text || fnmatch("*/format", path, 0) ? text : tfs_load(path, false);
}

/* Reads a hist_drain file, which then forgets the rows. With ENOMEM it has kept them. */
char *engine_drain(const char *path)
{
	return engine->read(path, true);
}

struct words engine_lines(const char *path)
{
	autofree char *text = engine_read(path);

	return words_split(text, "\n");
}

/* Each as SYSTEM:NAME. */
struct words engine_events(void)
{
	struct words events = {};

	if (!engine->is_recorded) {
		events = tfs_lines("available_events");
		words_add(&events, MARKER_EVENT);
	}
	if (engine->events)
		engine->events(&events);
	return events;
}

void engine_truncate(const char *path)
{
	engine->write(path, NULL);
}

/* The last entry of an error_log, from its time stamp on; "" if there is none. */
static const char *last_logged_error(const char *folder, bool of_engine)
{
	const char *path = textf("%serror_log", folder);
	char *text = of_engine ? engine_read(path) : tfs_read(path);
	const char *log = text ? until_exit(text) : "";

	while (strstr(log, "\n["))
		log = strstr(log, "\n[") + 1;
	return log;
}

/**
 * engine_append() - write one command, leaving what the file already holds
 * @folder: the instance, whose error_log explains a refusal
 * @file: within @folder; a control file, or a file of tracefs
 * @text: the command
 *
 * Return: 0, or -1 with errno set.
 */
int engine_append(const char *folder, const char *file, const char *text)
{
	const char *path = textf("%s%s", folder, file), *before, *logged;
	bool own = engine_has_file(file);
	int error;

	if (!own && engine->is_recorded) {
		errno = EINVAL;
		return fail("this needs the running kernel's %s, and not a recording", file);
	}
	before = last_logged_error(folder, own);
	if (!(own ? engine->write(path, text) : tfs_write(path, text)))
		return 0;
	error = errno;
	logged = last_logged_error(folder, own);
	if (strcmp(logged, before) && strstr(logged, "] "))
		refusal.detail = textf("%s", strstr(logged, "] ") + 2);
	else
		refusal.detail = textf("  Command: %s", text);
	trim_end(refusal.detail);
	errno = error;
	set_last_error("the kernel refused a write to %s: %m", file);
	refusal.cause = textf("%s", last_error());
	return -1;
}

/* Has the failure of the last engine_append() say that the user cannot do @what. */
void explain_purpose(const char *what)
{
	set_last_error("cannot %s: %s", what, last_error());
	refusal.cause = refusal.detail ? textf("%s", last_error()) : NULL;
}

/* last_error(), and under it the command and the caret if it is a refusal. Safe to print. */
const char *explain_failure(void)
{
	if (refusal.cause && !strcmp(refusal.cause, last_error()))
		return textf("%s\n%s", refusal.cause, printable(refusal.detail));
	return last_error();
}
