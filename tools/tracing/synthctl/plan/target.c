// SPDX-License-Identifier: GPL-2.0
/*
 * Which threads belong to the target is kept in the kernel, as a variable under
 * each one's id. A fork hands it on and an exit consumes it, so the shortest-lived
 * child is covered from its first wakeup. A trigger that reads the variable
 * ignores all other threads.
 *
 * set_event_pid cannot do this. It passes a wakeup or a switch if either of the
 * two tasks is listed, which pairs the start of one wait with the end of another,
 * and it hides an end that happens in an interrupt.
 *
 * Only an event can set a variable. So synthctl names a running thread with
 * kill(tid, 0), and takes that back with tkill(tid, 0); neither sends a signal.
 */
#include <pwd.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <linux/magic.h>
#include <unistd.h>

#include "plan/target.h"
#include "system/names.h"
#include "tracefs/files.h"

#define INITIAL_PID_NAMESPACE	0xeffffffc
#define TASK_ROWS		16384

/* As an argument of the set*uid() calls, this or more means "leave it". */
#define NO_UID "4294967295"

unsigned int rows_per_task(const struct options *options)
{
	return options->size ?: TASK_ROWS;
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
		if (access(textf("/proc/%s", ids.at[i]), F_OK))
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

/* Makes @hist, which is keyed by a thread, ignore those outside the target. */
void target_require(const struct target *target, struct plan *plan, struct planned_hist *hist)
{
	if (target->mark)
		planned_assign(plan, hist, target->mark);
}

struct marks {
	struct target *target;
	struct plan *plan;
	struct event *member;
};

/* The thread in @field joins the target. */
static void plan_join(const struct marks *marks, struct planned_hist hist, const char *field)
{
	struct words thread = {};

	words_add(&thread, planned_assign(marks->plan, &hist, field));
	planned_emit(&hist, marks->member, marks->member, &thread);
	if (!hist.keys) {
		hist.keys = "common_cpu";
		hist.size = rows_per_cpu();
	}
	plan_hist(marks->plan, hist);
}

/* Arithmetic consumes the mark of @hist's key, with a row or without. */
static void consume_mark(const struct marks *marks, struct planned_hist *hist)
{
	planned_assign(marks->plan, hist, textf("%s+0", marks->target->mark));
}

/* The thread that is @hist's key leaves. */
static void plan_leave(const struct marks *marks, struct planned_hist hist)
{
	consume_mark(marks, &hist);
	plan_hist(marks->plan, hist);
}

/* A thread that execs takes the id of its process, whose first thread has left by then. */
static void plan_exec(const struct marks *marks, unsigned int rows)
{
	struct planned_hist exec = { event_find("sched:sched_process_exec"), "old_pid" };

	planned_size_for_emitting(&exec, rows);
	consume_mark(marks, &exec);
	plan_join(marks, exec, "pid");
}

static void plan_user(const struct marks *marks)
{
	static const char *const calls[][2] = {
		{ "syscalls:sys_enter_setuid", "uid" },
		{ "syscalls:sys_enter_setreuid", "euid" },
		{ "syscalls:sys_enter_setresuid", "euid" },
	};

	for (size_t i = 0; i < countof(calls); i++) {
		const struct event *event = event_find(calls[i][0]);
		const char *field = calls[i][1];
		uid_t uid = marks->target->uid;

		plan_join(marks,
			  (struct planned_hist){ event, .filter = textf("%s == %u", field, uid) },
			  "common_pid");
		plan_leave(marks, (struct planned_hist){
			event, "common_pid",
			.filter = textf("%s != %u && %s < " NO_UID, field, uid, field),
		});
	}
}

static void plan_cgroup(const struct marks *marks)
{
	const char *path = skip_prefix(marks->target->cgroup, cgroup_mount()), *inside;
	const struct event *event = event_find("cgroup:cgroup_attach_task");

	/* A filter cannot quote these, so such a group is left to the scans. */
	if (strpbrk(path, "\"*?[\\\n"))
		return;
	inside = textf("(dst_path == \"%s\" || dst_path ~ \"%s/*\")", path, path);
	plan_join(marks,
		  (struct planned_hist){ event, .filter = textf("dst_root == 0 && %s", inside) },
		  "pid");
	plan_leave(marks, (struct planned_hist){
		event, "pid", .filter = textf("dst_root == 0 && !%s", inside),
	});
}

static struct planned_hist own_call(const char *name, const char *keys)
{
	if (!tfs_has("events/syscalls"))
		die("a target needs CONFIG_FTRACE_SYSCALLS; use -a and --filter");
	return (struct planned_hist){
		.event = event_find(textf("syscalls:sys_enter_%s", name)),
		.keys = keys,
		.filter = "sig == 0 && common_pid == ",
		.then_pid = true,
	};
}

/* So that nothing which synthctl does to start COMMAND is taken for COMMAND's. */
static struct planned_hist first_exec(void)
{
	return (struct planned_hist){
		event_find("sched:sched_process_exec"), .filter = "pid == ", .then_pid = true,
	};
}

static void plan_marks(struct target *target, struct plan *plan, unsigned int rows)
{
	struct marks marks = { target, plan, plan_new_synthetic(plan, "member") };
	struct planned_hist members = {
		marks.member, "pid", .size = rows, .losses = pairing_losses(), .is_reread = true,
	};
	struct planned_hist fork = { event_find("sched:sched_process_fork"), "parent_pid" };

	/* Stock matches a system call's argument only by the name of its type. */
	event_add_field(marks.member, (struct field){ "pid", FIELD_NUMBER, 4, true });
	plan_define(plan, marks.member, 's', "pid_t pid");
	target->mark = planned_assign(plan, &members, "pid");
	plan_hist(plan, members);
	plan_leave(&marks, (struct planned_hist){ event_find("sched:sched_process_exit"), "pid" });
	planned_size_for_emitting(&fork, rows);
	target_require(target, plan, &fork);
	plan_join(&marks, fork, "child_pid");
	plan_exec(&marks, rows);
	plan_join(&marks, target->is_command ? first_exec() : own_call("kill", NULL), "pid");
	if (target_changes(target))
		plan_leave(&marks, own_call("tkill", "pid"));
	if (target->is_user)
		plan_user(&marks);
	if (target->cgroup)
		plan_cgroup(&marks);
}

/* As in perf, any other way of choosing leaves COMMAND only to set the time. */
void target_plan(struct target *target, struct plan *plan, const struct options *options,
		 bool command_is_target)
{
	struct stat namespace;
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
	if (!chosen && !target->is_command)
		return;
	if (!stat("/proc/self/ns/pid", &namespace) && namespace.st_ino != INITIAL_PID_NAMESPACE)
		die("events carry the host's pids, so a target needs its pid namespace; or use -a");
	plan_marks(target, plan, rows_per_task(options));
}
