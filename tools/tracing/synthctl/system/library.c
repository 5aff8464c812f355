// SPDX-License-Identifier: GPL-2.0
/* Looks among the files that some processes have mapped, in PATH and in the loader's cache. */
#include <fnmatch.h>
#include <glob.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "system/library.h"

/* "libc.so.6", "libc-2.31.so" and "libc.so.6 (deleted)" are all called "libc", and also "c". */
static bool is_called(const char *file, const char *name)
{
	const char *stem = skip_prefix(file, "lib") ?: "";
	const char *rest = skip_prefix(file, name) ?: skip_prefix(stem, name);

	return rest && (!*rest || !strcmp(rest, " (deleted)") || skip_prefix(rest, ".so") ||
			!fnmatch("[-.][0-9]*.so*", rest, 0) ||
			(strstr(name, ".so") && *rest == '.'));
}

/*
 * The links in map_files lead to the very file that a process runs, even if that is in a
 * container, or an upgrade has replaced it. @known has the device and inode of each of @paths.
 */
static void add_mapped(struct words *paths, struct words *known, const char *name, const char *pid)
{
	glob_t links = {};

	glob(textf("/proc/%s/map_files/*", pid), 0, NULL, &links);
	for (size_t i = 0; i < links.gl_pathc; i++) {
		char target[PATH_MAX] = "";
		struct stat mapped, ours;
		const char *identity;
		bool is_ours;

		if (readlink(links.gl_pathv[i], target, sizeof(target) - 1) <= 0 ||
		    !is_called(basename(target), name) || stat(links.gl_pathv[i], &mapped))
			continue;
		identity = textf("%ju:%ju", (uintmax_t)mapped.st_dev, (uintmax_t)mapped.st_ino);
		if (words_have(known, identity))
			continue;
		is_ours = !stat(target, &ours) && ours.st_dev == mapped.st_dev &&
			  ours.st_ino == mapped.st_ino && !strpbrk(target, BLANKS "#");
		words_add(known, identity);
		words_add(paths, textf("%s", is_ours ? target : links.gl_pathv[i]));
	}
	globfree(&links);
}

static const char *find_program(const char *name)
{
	struct words folders = words_split(getenv("PATH"), ":");

	for (size_t i = 0; i < folders.nr; i++)
		if (!access(textf("%s/%s", folders.at[i], name), X_OK))
			return textf("%s/%s", folders.at[i], name);
	return NULL;
}

/* Each line is "NAME (KIND) => PATH", and the machine's own kind comes first. */
static const char *find_library(const char *name)
{
	autofree char *line = NULL;
	/* NOLINTNEXTLINE(cert-env33-c): the command is a constant. */
	FILE *cache = popen("/sbin/ldconfig -p", "re");
	const char *found = NULL;
	size_t size;

	while (cache && getline(&line, &size, cache) > 0) {
		char *rest = skip_blanks(line), *path = strstr(rest, " => ");

		trim_end(rest);
		if (!found && path && is_called(strsep(&rest, " "), name))
			found = textf("%s", skip_prefix(path, " => "));
	}
	if (cache)
		pclose(cache);
	return found;
}

/**
 * files_called() - find the files that the user means by a name
 * @name: a path, or the name of a program or a library
 * @pids: the processes whose own files come first
 *
 * Ends the program if there is none.
 *
 * Return: their paths. There are several if the processes have different files of that name.
 */
struct words files_called(const char *name, const struct words *pids)
{
	struct words paths = {}, known = {};
	const char *found = name;
	struct stat status;

	if (!strchr(name, '/') && (stat(name, &status) || !S_ISREG(status.st_mode))) {
		for (size_t i = 0; i < pids->nr; i++)
			add_mapped(&paths, &known, name, pids->at[i]);
		if (paths.nr)
			return paths;
		found = find_program(name) ?: find_library(name);
	}
	if (!found)
		die("there is no file, program or library '%s'", name);
	if (access(found, F_OK))
		die("%s: %m", found);
	/* Resolved, a link such as /proc/PID/root would lead back into our own files. */
	words_add(&paths, skip_prefix(found, "/proc/") ? found : until_exit(realpath(found, NULL)));
	return paths;
}
