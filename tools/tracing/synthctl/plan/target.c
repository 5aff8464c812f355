// SPDX-License-Identifier: GPL-2.0
/*
 * The tasks that a measurement is about. The engine is told of them in the instance's
 * file hist_target, and a trigger then asks in_target() about the task of each event.
 */
#include <pwd.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <linux/magic.h>
#include <unistd.h>

#include "engine/engine.h"
#include "plan/target.h"
#include "system/cgroups.h"
#include "system/processes.h"

#define INITIAL_PID_NAMESPACE	0xeffffffc
#define TARGET_FILE		"hist_target"

/* Events carry the pids of the initial namespace, which mean nothing in a container. */
bool in_pid_namespace(void)
{
	struct stat namespace;

	return !engine->is_recorded && !stat("/proc/self/ns/pid", &namespace) &&
	       namespace.st_ino != INITIAL_PID_NAMESPACE;
}

static struct words read_ids(const char *option, const char *list)
{
	struct words ids = words_split(list, "," BLANKS);

	if (list && !ids.nr)
		misuse("%s needs an id", option);
	for (size_t i = 0; i < ids.nr; i++) {
		uint64_t id;

		if (!parse_unsigned(ids.at[i], INT32_MAX, &id) || !id)
			misuse("%s takes ids, and '%s' is none", option, ids.at[i]);
		ids.at[i] = textf("%d", (int)id);
		if (!engine->is_recorded && access(textf("/proc/%s", ids.at[i]), F_OK))
			die("there is no task %s", ids.at[i]);
	}
	return ids;
}

static uid_t find_user(const char *name)
{
	const struct passwd *user = getpwnam(name);
	uint64_t uid;

	if (user)
		return user->pw_uid;
	if (!parse_unsigned(name, UINT32_MAX - 1, &uid))
		die("there is no user '%s'", name);
	return uid;
}

/* @name is the group's folder, or its path as /proc/PID/cgroup shows it. */
static const char *find_cgroup(const char *name)
{
	const char *mount = cgroup_mount();
	struct statfs fs;
	char *folder;

	if (!mount)
		die("-G needs cgroup2, which is not mounted");
	folder = realpath(skip_prefix(name, mount) ? name : textf("%s/%s", mount, name), NULL);
	if (!folder || !skip_prefix(until_exit(folder), mount) ||
	    statfs(textf("%s/.", folder), &fs) || fs.f_type != CGROUP2_SUPER_MAGIC)
		die("there is no cgroup '%s' under %s", name, mount);
	return folder;
}

/* Makes @hist ignore the events whose field @task names a thread outside the target. */
void target_require(const struct target *target, struct planned_hist *hist, const char *task)
{
	if (target->is_set)
		words_add(&hist->clauses, textf("only(in_target(%s))", task));
}

static void add_member(struct plan *plan, const char *line)
{
	plan_add(plan, (struct step){ plan->folder, TARGET_FILE, line });
}

static void plan_members(struct target *target, struct plan *plan)
{
	struct stat folder;

	/* From its exec on, so that nothing which synthctl does to start COMMAND counts. */
	if (target->is_command)
		plan_add(plan,
			 (struct step){ plan->folder, TARGET_FILE, "exec ", .then_pid = true });
	for (size_t i = 0; i < target->pids.nr; i++)
		add_member(plan, textf("pid %s", target->pids.at[i]));
	for (size_t i = 0; i < target->descendants.nr; i++)
		plan_add(plan, (struct step){
			plan->folder, TARGET_FILE, textf("pid %s", target->descendants.at[i]),
			.may_be_gone = true,
		});
	for (size_t i = 0; i < target->tids.nr; i++)
		add_member(plan, textf("tid %s", target->tids.at[i]));
	if (target->is_user)
		add_member(plan, textf("uid %u", target->uid));
	if (!target->cgroup)
		return;
	if (stat(target->cgroup, &folder))
		die("%s: %m", target->cgroup);
	target->cgroup_id = folder.st_ino;
	add_member(plan, textf("cgroup %ju", (uintmax_t)folder.st_ino));
}

/* As in perf, any other way of choosing leaves COMMAND only to set the time. */
void target_plan(struct target *target, struct plan *plan, const struct options *options,
		 bool command_is_target)
{
	bool chosen = options->pids || options->tids || options->user || options->cgroup;

	*target = (struct target){
		.is_command = command_is_target && options->command && !chosen && !options->all &&
			      !options->cpu_filter,
		.pids = read_ids("-p", options->pids),
		.tids = read_ids("-t", options->tids),
		.is_user = options->user,
		.uid = options->user ? find_user(options->user) : 0,
		.cgroup = options->cgroup ? find_cgroup(options->cgroup) : NULL,
	};
	target->is_set = chosen || target->is_command;
	/* The workers of a server do its work, and it started them long ago. */
	if (target->pids.nr && !engine->is_recorded)
		target->descendants = processes_below(&target->pids);
	plan_members(target, plan);
}

/* Names the target, as the subject of a sentence would. */
const char *target_title(const struct target *target)
{
	struct words parts = {};

	if (target->is_command)
		return "the command";
	if (target->pids.nr)
		words_add(&parts, textf("process %s", words_join(&target->pids, ", ")));
	if (target->tids.nr)
		words_add(&parts, textf("thread %s", words_join(&target->tids, ", ")));
	if (target->is_user)
		words_add(&parts, textf("user %u", target->uid));
	if (target->cgroup)
		words_add(&parts, textf("cgroup %s", target->cgroup));
	return parts.nr ? words_join(&parts, " and ") : "all tasks";
}
