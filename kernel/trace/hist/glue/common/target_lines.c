// SPDX-License-Identifier: GPL-2.0
/* The text of hist_target. Each of its lines is a word and a number, such as "pid 1234". */
#include <linux/cgroup.h>
#include <linux/cred.h>
#include <linux/ctype.h>
#include <linux/sched.h>
#include <linux/seq_file.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "target.h"

#define MAX_WRITE	SZ_1M
/* A longer write without a final newline may be a full buffer that ends within a number. */
#define MAX_UNENDED	255

static const char * const kinds[] = {
	[TARGET_PID] = "pid",
	[TARGET_TID] = "tid",
	[TARGET_EXEC] = "exec",
	[TARGET_UID] = "uid",
	[TARGET_CGROUP] = "cgroup",
};

enum refusal {
	BAD_LINE,
	BAD_USER,
	NO_CGROUP,
	NO_TASK,
	TOO_MANY,
	TOO_LONG,
	NOT_TEXT,
	NOT_ENDED,
};

static const char * const reasons[] = {
	[BAD_LINE] = "Expected pid, tid, exec, uid or cgroup, and then one number",
	[BAD_USER] = "That is not a valid user id",
	[NO_CGROUP] = "No cgroup2 group has that id",
	[NO_TASK] = "No task has that id",
	[TOO_MANY] = "The limit is " __stringify(HIST_TARGET_MAX_WALKED)
		     " lines of exec, uid and cgroup",
	[TOO_LONG] = "One write can have at most 1 MiB",
	[NOT_TEXT] = "The text has a NUL byte",
	[NOT_ENDED] = "A long write must end with a newline",
};

static int refuse(struct target_refusal *refusal, const char *line, int err, enum refusal why)
{
	*refusal = (struct target_refusal){ line, &reasons[why] };
	return err;
}

static struct pid *get_task_id(u64 number, enum pid_type type)
{
	struct task_struct *task;

	guard(rcu)();
	task = number < PID_MAX_LIMIT ? pid_task(find_vpid(number), PIDTYPE_PID) : NULL;
	return task ? get_task_pid(task, type) : NULL;
}

/* cgroup_get_from_id() does not look past the cgroup namespace, but a mounted folder can. */
static struct cgroup *get_cgroup(u64 id)
{
#ifdef CONFIG_CGROUPS
	struct cgroup *cgroup = cgroup_get_from_id(id);
	struct cgroup_subsys_state *css;

	if (!IS_ERR(cgroup))
		return cgroup;

	guard(rcu)();
	css_for_each_descendant_pre(css, &cgrp_dfl_root.cgrp.self) {
		if (cgroup_id(css->cgroup) == id && css_tryget_online(css))
			return css->cgroup;
	}
#endif
	return NULL;
}

static int resolve(struct target_refusal *refusal, const char *line, struct target_rule *rule)
{
	switch (rule->kind) {
	case TARGET_UID:
		rule->uid = make_kuid(current_user_ns(), min_t(u64, rule->number, U32_MAX));
		if (!uid_valid(rule->uid))
			return refuse(refusal, line, -EINVAL, BAD_USER);
		break;
	case TARGET_CGROUP:
		rule->cgroup = get_cgroup(rule->number);
		if (!rule->cgroup)
			return refuse(refusal, line, -ENOENT, NO_CGROUP);
		break;
	default:
		rule->pid = get_task_id(rule->number,
					rule->kind == TARGET_TID ? PIDTYPE_PID : PIDTYPE_TGID);
		return rule->pid ? 0 : refuse(refusal, line, -ESRCH, NO_TASK);
	}
	rule->pid = get_task_pid(current, PIDTYPE_TGID);
	return 0;
}

static int parse_line(struct target_refusal *refusal, const char *line, struct target_rule *rule)
{
	for (rule->kind = 0; rule->kind < ARRAY_SIZE(kinds); rule->kind++) {
		size_t length = str_has_prefix(line, kinds[rule->kind]);

		if (length && isspace(line[length]) &&
		    !kstrtou64(skip_spaces(line + length), 10, &rule->number))
			return resolve(refusal, line, rule);
	}
	return refuse(refusal, line, -EINVAL, BAD_LINE);
}

static int parse_lines(struct target_refusal *refusal, char *text, struct list_head *rules)
{
	while (text) {
		char *line = strsep(&text, "\n");
		struct target_rule *rule;
		int err;

		line = strim(strsep(&line, "#"));
		if (!*line)
			continue;
		rule = kzalloc(sizeof(*rule), GFP_KERNEL_ACCOUNT);
		if (!rule)
			return -ENOMEM;
		list_add_tail(&rule->node, rules);
		err = parse_line(refusal, line, rule);
		if (err)
			return err;
		cond_resched();
	}
	return 0;
}

/**
 * hist_target_check_size - refuse a write that is too long to be copied
 * @size: its size
 * @refusal: gets the cause
 *
 * Return: 0 or -E2BIG.
 */
int hist_target_check_size(size_t size, struct target_refusal *refusal)
{
	return size > MAX_WRITE ? refuse(refusal, "", -E2BIG, TOO_LONG) : 0;
}

/**
 * hist_target_write - add lines to a target, all of them or none
 * @target: the target
 * @text: what was written, followed by a NUL. It is cut up.
 * @size: how many bytes were written
 * @refusal: starts as zeroes, and may get the cause of a failure
 *
 * Return: 0 or a negative errno.
 */
int hist_target_write(struct hist_target *target, char *text, size_t size,
		      struct target_refusal *refusal)
{
	LIST_HEAD(rules);
	int err;

	if (strlen(text) != size)
		return refuse(refusal, "", -EINVAL, NOT_TEXT);
	if (size > MAX_UNENDED && text[size - 1] != '\n')
		return refuse(refusal, "", -EINVAL, NOT_ENDED);
	err = parse_lines(refusal, text, &rules) ?: hist_target_add(target, &rules);
	if (err == -ENOSPC)
		refuse(refusal, "", err, TOO_MANY);
	hist_target_free_rules(&rules);
	return err;
}

static void show_rule(const struct target_rule *rule, void *m)
{
	seq_printf(m, "%s %llu\n", kinds[rule->kind], rule->number);
}

/**
 * hist_target_show - print the lines of a target
 * @m: where to
 * @instance: whose target it is
 */
void hist_target_show(struct seq_file *m, const struct hist_instance *instance)
{
	hist_target_for_each(instance, show_rule, m);
}
