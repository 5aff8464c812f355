// SPDX-License-Identifier: GPL-2.0
/* The files of tracefs, and what the running kernel offers through them. */
#include <errno.h>
#include <stdatomic.h>
#include <tracefs.h>
#include <unistd.h>

#include "tracefs/files.h"

/* Ends the program, naming what is missing, unless tracefs can be used. */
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

/* As read_at() and write_at(), within tracefs. */
char *tfs_load(const char *path, bool drain)
{
	autofree char *whole = must_format("%s/%s", tfs_top(), path);

	return read_at(AT_FDCWD, whole, drain);
}

static atomic_bool lacked_memory;

int tfs_write(const char *path, const char *text)
{
	autofree char *whole = must_format("%s/%s", tfs_top(), path);
	int status = write_at(AT_FDCWD, whole, text);

	if (status && errno == ENOMEM)
		lacked_memory = true;
	return status;
}

/* Whether a write has failed for lack of memory since the last call. */
bool tfs_lacked_memory(void)
{
	return atomic_exchange(&lacked_memory, false);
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
