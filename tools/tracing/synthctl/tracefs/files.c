// SPDX-License-Identifier: GPL-2.0
/* The files of tracefs, and what the running kernel offers through them. */
#include <errno.h>
#include <tracefs.h>
#include <unistd.h>

#include "tracefs/files.h"
#include "util/error.h"

/* Every kernel with tracefs has this event, so its files tell what events can do. */
#define ANY_EVENT "events/ftrace/print/"

/* The last write that failed. */
static struct {
	const char *cause;
	char *detail;
} refusal;

/* Ends the program, naming what is missing, unless hist triggers can be used. */
void tfs_require(void)
{
	tracefs_set_loglevel(TEP_LOG_NONE);
	tep_set_loglevel(TEP_LOG_NONE);
	if (!tracefs_tracing_dir() || access(tfs_path("dynamic_events"), W_OK)) {
		if (geteuid())
			die("tracing needs root: run this with sudo");
		if (!tracefs_tracing_dir() || !tfs_has("events"))
			die("tracefs is not mounted at /sys/kernel/tracing, and cannot be");
		if (errno != ENOENT)
			die("cannot write to tracefs at %s: %m", tracefs_tracing_dir());
	}
	if (!tfs_has(ANY_EVENT "hist"))
		die("this kernel has no hist triggers: it needs CONFIG_HIST_TRIGGERS");
}

/* Are these synthtrace's hist triggers, and not stock's? */
bool tfs_is_extended(void)
{
	static int extended = -1;

	if (extended < 0)
		extended = tfs_has(ANY_EVENT "hist_waiting");
	return extended;
}

/* Where tracefs is mounted. */
const char *tfs_top(void)
{
	return tracefs_tracing_dir();
}

const char *tfs_path(const char *path)
{
	return textf("%s/%s", tfs_top(), path);
}

bool tfs_has(const char *path)
{
	return !access(tfs_path(path), F_OK);
}

/* The whole file, to be freed; NULL if it is empty or unreadable. */
char *tfs_read(const char *path)
{
	return tracefs_instance_file_read(NULL, path, NULL);
}

struct words tfs_lines(const char *path)
{
	char *text = tfs_read(path);
	struct words lines = words_split(text, "\n");

	free(text);
	return lines;
}

/* The last entry of an error_log, from its time stamp on; "" if there is none. */
static const char *last_logged_error(const char *folder)
{
	const char *log = until_exit(tfs_read(textf("%serror_log", folder)) ?: strdup(""));

	while (strstr(log, "\n["))
		log = strstr(log, "\n[") + 1;
	return log;
}

/**
 * tfs_append() - write one command, leaving what the file already holds
 * @folder: the instance, whose error_log explains a refusal
 * @file: within @folder
 * @text: the command
 *
 * Return: 0, or -1 with errno set.
 */
int tfs_append(const char *folder, const char *file, const char *text)
{
	const char *path = textf("%s%s", folder, file), *before = last_logged_error(folder);
	int fd = open(tfs_path(path), O_WRONLY | O_APPEND | O_CLOEXEC), error;
	const char *logged;

	if (fd < 0)
		return fail("cannot open %s: %m", path);
	error = write(fd, text, strlen(text)) < 0 ? errno : 0;
	close(fd);
	if (!error)
		return 0;
	logged = last_logged_error(folder);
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

/* last_error(), and under it the command and the caret if it is a refusal. Safe to print. */
const char *explain_failure(void)
{
	if (refusal.cause && !strcmp(refusal.cause, last_error()))
		return textf("%s\n%s", refusal.cause, printable(refusal.detail));
	return last_error();
}

static int add_instance(const char *name, void *names)
{
	words_add(names, until_exit(strdup(name)));
	return 0;
}

struct words tfs_instances(void)
{
	struct words names = {};

	tracefs_instances_walk(add_instance, &names);
	return names;
}

/* NULL is the top instance. */
const char *instance_folder(const char *name)
{
	return name ? textf("instances/%s/", name) : "";
}
