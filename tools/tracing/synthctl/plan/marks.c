// SPDX-License-Identifier: GPL-2.0
/*
 * A target on stock's triggers, which cannot ask a task anything.
 *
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
#include "plan/marks.h"
#include "system/cgroups.h"
#include "tracefs/files.h"

/* As an argument of the set*uid() calls, this or more means "leave it". */
#define NO_UID "4294967295"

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

void marks_plan(struct target *target, struct plan *plan, unsigned int rows)
{
	struct marks marks = { target, plan, plan_new_synthetic(plan, "member") };
	struct planned_hist members = {
		marks.member, "pid", .size = rows, .losses = pairing_losses(),
	};
	struct planned_hist fork = { event_find("sched:sched_process_fork"), "parent_pid" };

	/* Stock matches a system call's argument only by the name of its type. */
	event_add_field(marks.member, (struct field){ "pid", FIELD_NUMBER, 4, true });
	plan_define(plan, marks.member, "s", "pid_t pid");
	target->mark = planned_assign(plan, &members, "pid");
	plan_hist(plan, members);
	plan_leave(&marks, (struct planned_hist){ event_find("sched:sched_process_exit"), "pid" });
	planned_size_for_emitting(&fork, rows);
	planned_assign(plan, &fork, target->mark);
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
