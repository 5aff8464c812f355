// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded into a test, this makes the module's control files appear in tracefs, where the
 * built-in engine has them. So one test serves both engines. A path into the module's own mount,
 * or into another mount of tracefs, is left alone.
 */
#include <dlfcn.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <linux/fcntl.h>

#define TRACEFS	"/sys/kernel/tracing"
#define MODULE	"/sys/kernel/synthtrace"

static const char *const control_files[] = {
	"/synthetic_events", "/error_log", "/hist_target", "/hist_census", "/hist_calls",
	"/events/*/*/@(trigger|inject|hist|hist_json|hist_drain|hist_waiting)",
	"/events/@(synthetic|synthtrace)", "/events/@(synthetic|synthtrace)/*",
	"/events/@(synthetic|synthtrace)/*/*",
};

/* Returns the rest of @path if that lies in @folder, or else NULL. */
static const char *below(const char *path, const char *folder)
{
	size_t length = strlen(folder);

	if (strncmp(path, folder, length) || (path[length] && path[length] != '/'))
		return NULL;
	return path + length;
}

static bool is_control_file(const char *path)
{
	if (!fnmatch("/instances/*/*", path, 0))
		path = strchr(below(path, "/instances") + 1, '/');
	for (size_t i = 0; i < sizeof(control_files) / sizeof(*control_files); i++) {
		if (!fnmatch(control_files[i], path, FNM_PATHNAME | FNM_EXTMATCH))
			return true;
	}
	return false;
}

/* Follows @path from @folder, which has room for the result. */
static void follow(char *folder, const char *path)
{
	for (size_t length; *path; path += length + (path[length] == '/')) {
		char *last = strrchr(folder, '/');

		length = strcspn(path, "/");
		if (length == 2 && !strncmp(path, "..", 2) && last)
			*last = '\0';
		else if (length > 1 || (length && *path != '.'))
			sprintf(strchr(folder, '\0'), "/%.*s", (int)length, path);
	}
}

static const char *reroute(int from, const char *path)
{
	static __thread char result[2 * PATH_MAX];
	char whole[PATH_MAX] = "";
	const char *rest;

	if (!path || !*path || strlen(path) >= PATH_MAX / 2 || below(path, MODULE))
		return path;
	if (*path != '/' && (from != AT_FDCWD || !getcwd(whole, PATH_MAX / 2)))
		return path;
	follow(whole, path);
	rest = below(whole, TRACEFS) ?: below(whole, MODULE);
	if (!rest)
		return path;
	sprintf(result, "%s%s", is_control_file(rest) ? MODULE : TRACEFS, rest);
	return result;
}

/*
 * Each of the C library's functions below takes at most five arguments, all in registers, so one
 * form of wrapper serves them all. The assembler's name keeps it from clashing with a prototype.
 */
typedef long (*call_t)(const void *, const void *, long, long, long);

#define WRAP(name, first, second)								\
	long wrap_##name(const void *a, const void *b, long c, long d, long e) __asm__(#name);	\
	long wrap_##name(const void *a, const void *b, long c, long d, long e)			\
	{											\
		static call_t real;								\
												\
		real = real ?: (call_t)dlsym(RTLD_NEXT, #name);					\
		return real(first, second, c, d, e);						\
	}
#define TAKES_PATH(name) WRAP(name, reroute(AT_FDCWD, a), b)
#define TAKES_FOLDER_AND_PATH(name) WRAP(name, a, reroute((int)(long)a, b))

TAKES_PATH(access)
TAKES_PATH(chdir)
TAKES_PATH(eaccess)
TAKES_PATH(fopen)
TAKES_PATH(fopen64)
TAKES_PATH(lstat)
TAKES_PATH(lstat64)
TAKES_PATH(open)
TAKES_PATH(open64)
TAKES_PATH(__open_2)
TAKES_PATH(opendir)
TAKES_PATH(stat)
TAKES_PATH(stat64)
TAKES_FOLDER_AND_PATH(faccessat)
TAKES_FOLDER_AND_PATH(fstatat)
TAKES_FOLDER_AND_PATH(openat)
TAKES_FOLDER_AND_PATH(__openat_2)
TAKES_FOLDER_AND_PATH(statx)
