// SPDX-License-Identifier: GPL-2.0
/*
 * The engine in synthtrace.ko. Its file system is mounted without a mount point, so
 * only a descriptor holds it, and the module is free again however synthctl ends.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <libkmod.h>
#include <sys/mount.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "engine/engine.h"
#include "tracefs/files.h"
#include "util/error.h"

#define MODULE		"synthtrace"
#define DKMS_SOURCE	"/usr/src/" MODULE "-*/dkms.conf"

static int top = -1;

static int write_file(const char *path, const char *text)
{
	return write_at(top, path, text);
}

static char *read_file(const char *path, bool drain)
{
	return read_at(top, path, drain);
}

/* The package may be installed, and yet have built nothing for this kernel. */
static int explain_absence(void)
{
	struct utsname kernel;
	glob_t found;

	if (glob(DKMS_SOURCE, 0, NULL, &found)) {
		errno = ENOENT;
		return fail("the module is not installed; its package is synthtrace-dkms");
	}
	globfree(&found);
	uname(&kernel);
	errno = ENOEXEC;
	return fail("the module is not built for this kernel; DKMS needs linux-headers-%s",
		    kernel.release);
}

/* @status is what libkmod returned. */
static int explain_refusal(int status)
{
	errno = ENOEXEC;
	if (status > 0)
		return fail("the module is blacklisted in modprobe.d");
	if (status == -EKEYREJECTED || status == -ENOKEY)
		return fail("the kernel does not trust the module's signature; %s",
			    "with Secure Boot, enrol the key of DKMS with mokutil");
	if (status == -ENOEXEC)
		return fail("the module was built for another kernel, or is damaged");
	return fail("the module does not load: %s; dmesg may say why", strerror(-status));
}

static int load(void)
{
	struct kmod_ctx *kmod = must(kmod_new(NULL, NULL));
	struct kmod_module *module = NULL;
	bool installed;
	int status = 0;

	kmod_set_log_priority(kmod, 0);
	installed = !kmod_module_new_from_name(kmod, MODULE, &module) &&
		    kmod_module_get_path(module);
	if (installed)
		status = kmod_module_probe_insert_module(module, KMOD_PROBE_APPLY_BLACKLIST, NULL,
							 NULL, NULL, NULL);
	kmod_module_unref(module);
	kmod_unref(kmod);
	if (!installed)
		return explain_absence();
	return status ? explain_refusal(status) : 0;
}

static bool is_loaded(void)
{
	autofree char *known = read_text("/proc/filesystems");

	return known && strstr(known, "\t" MODULE "\n");
}

static int mount_detached(void)
{
	int context = fsopen(MODULE, FSOPEN_CLOEXEC), error;

	if (context >= 0 && !fsconfig(context, FSCONFIG_CMD_CREATE, NULL, NULL, 0))
		top = fsmount(context, FSMOUNT_CLOEXEC, 0);
	error = errno;
	if (context >= 0)
		close(context);
	errno = error;
	return top < 0 ? fail("the module's files cannot be mounted: %m") : 0;
}

static void close_module(void)
{
	close(top);
	top = -1;
}

static int open_module(bool may_load)
{
	if (!is_loaded() && !may_load) {
		errno = ENOENT;
		return fail("the module is not loaded");
	}
	return (is_loaded() ? 0 : load()) ?: mount_detached();
}

static const char *cannot_hear(const char *event)
{
	struct words parts = words_split(event, ":"), defined = tfs_lines("dynamic_events");
	const char *name = words_join(&parts, "/");

	if (!strcmp(parts.at[0], "ftrace"))
		return "it belongs to ftrace itself";
	if (words_after(&defined, textf("e:%s ", name)))
		return "it is an event probe";
	if (words_after(&defined, textf("s:%s\t", name)) &&
	    faccessat(top, textf("events/%s", name), F_OK, 0))
		return "it is a synthetic event of the kernel's own triggers";
	return NULL;
}

static struct words list_folder(const char *path)
{
	struct dirent **entries = NULL;
	int nr = scandirat(top, path, &entries, NULL, alphasort);
	struct words names = {};

	for (int i = 0; i < nr; i++) {
		if (*entries[i]->d_name != '.')
			words_add(&names, textf("%s", entries[i]->d_name));
		free(entries[i]);
	}
	free(entries);
	return names;
}

/* The module's folders list its own events, and those of the kernel that have a trigger. */
static struct words triggered(const char *folder)
{
	struct words systems = list_folder(textf("%sevents", folder)), events = {};

	for (size_t i = 0; i < systems.nr; i++) {
		struct words names = list_folder(textf("%sevents/%s", folder, systems.at[i]));

		for (size_t j = 0; j < names.nr; j++)
			words_add(&events, textf("%s:%s", systems.at[i], names.at[j]));
	}
	return events;
}

static void add_events(struct words *events)
{
	struct words listed = triggered("");

	for (size_t i = 0; i < listed.nr; i++)
		if (!words_have(events, listed.at[i]))
			words_add(events, listed.at[i]);
}

const struct engine engine_module = {
	.name = "module",
	.open = open_module,
	.close = close_module,
	.cannot_hear = cannot_hear,
	.events = add_events,
	.triggered = triggered,
	.write = write_file,
	.read = read_file,
};
