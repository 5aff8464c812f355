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

/* What the file "interface" says if this synthctl can use the module. */
#define INTERFACE	"1\n"

/* Its folders do not list these. */
static const char *const own_events[] = {
	"synthtrace:io_done", "synthtrace:io_issue", "synthtrace:task_census",
};

/* The top of the mount, or -1. */
static int top = -1;

static int write_file(const char *path, const char *text)
{
	return write_at(top, path, text);
}

/* A dry run does not load the module. The user engine has the same events of its own. */
static char *read_file(const char *path, bool drain)
{
	if (top < 0)
		return engine_user.read(path, false);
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

static bool is_locked_down(void)
{
	autofree char *modes = read_text("/sys/kernel/security/lockdown");

	return modes && !strstr(modes, "[none]");
}

/* @status is what libkmod returned. */
static int explain_refusal(int status)
{
	bool is_untrusted = status == -EKEYREJECTED || status == -ENOKEY ||
			    (status == -EPERM && is_locked_down());

	errno = ENOEXEC;
	if (status > 0)
		return fail("the module is blacklisted in modprobe.d");
	if (is_untrusted)
		return fail("the kernel does not trust the module's signature; %s",
			    "with Secure Boot, enrol the key of DKMS with mokutil");
	if (status == -ENOEXEC)
		return fail("the module was built for another kernel, or is damaged");
	return fail("the module does not load: %s; dmesg may say why", strerror(-status));
}

static int load(bool may_load)
{
	unsigned int flags = KMOD_PROBE_APPLY_BLACKLIST | (may_load ? 0 : KMOD_PROBE_DRY_RUN);
	struct kmod_ctx *kmod = must(kmod_new(NULL, NULL));
	struct kmod_module *module = NULL;
	bool installed;
	int status = 0;

	kmod_set_log_priority(kmod, 0);
	installed = !kmod_module_new_from_name(kmod, MODULE, &module) &&
		    kmod_module_get_path(module);
	if (installed)
		status = kmod_module_probe_insert_module(module, flags, NULL, NULL, NULL, NULL);
	kmod_module_unref(module);
	kmod_unref(kmod);
	if (!installed)
		return explain_absence();
	return status ? explain_refusal(status) : !may_load;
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
	if (top >= 0)
		close(top);
	top = -1;
}

static int check_interface(void)
{
	autofree char *interface = read_at(top, "interface", false);

	if (interface && !strcmp(interface, INTERFACE))
		return 0;
	if (!interface && errno != ENOENT)
		set_last_error("the module's files cannot be read: %m");
	else
		set_last_error("the loaded module is of another version than synthctl; %s",
			       "upgrade both, and then run 'rmmod " MODULE "'");
	close_module();
	errno = EPROTO;
	return -1;
}

static int open_module(bool may_load)
{
	return (is_loaded() ? 0 : load(may_load)) ?: mount_detached() ?: check_interface();
}

/* A uprobe serves either tracefs or perf, through which the module hears it. */
static bool is_busy_uprobe(const char *name)
{
	struct words probes = tfs_lines("uprobe_events"), instances;

	if (!words_after(&probes, textf("p:%s ", name)) &&
	    !words_after(&probes, textf("r:%s ", name)))
		return false;
	instances = tfs_instances();
	words_add(&instances, NULL);
	for (size_t i = 0; i < instances.nr; i++) {
		const char *folder = instance_folder(instances.at[i]);
		struct words state = tfs_lines(textf("%sevents/%s/enable", folder, name));

		if (state.nr && !words_have(&state, "0"))
			return true;
	}
	return false;
}

static bool is_own_synthetic(const char *name)
{
	autofree char *text = read_file("synthetic_events", false);
	struct words defined = words_split(text, "\n");

	return words_after(&defined, textf("%s\t", name));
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
	    !is_own_synthetic(parts.at[1]))
		return "it is a synthetic event of the kernel's own triggers";
	return is_busy_uprobe(name) ? "it is a uprobe that tracefs is using" : NULL;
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

/* The module's folders list its synthetic events, and the others that have a trigger. */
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

	for (size_t i = 0; i < countof(own_events); i++)
		words_add(&listed, own_events[i]);
	for (size_t i = 0; i < listed.nr; i++)
		if (!words_have(events, listed.at[i]))
			words_add(events, listed.at[i]);
}

const struct engine engine_module = {
	.name = "module",
	.takes_uprobes = true,
	.file_system = MODULE,
	.mount_point = "/sys/kernel/" MODULE,
	.if_missed = "a BPF program may hide events from the module; --engine user hears them",
	.open = open_module,
	.close = close_module,
	.cannot_hear = cannot_hear,
	.events = add_events,
	.triggered = triggered,
	.write = write_file,
	.read = read_file,
};
