// SPDX-License-Identifier: GPL-2.0
/* The file hist_target. Each of its lines is a word and a number, such as "pid 1234". */
#include <linux/cgroup.h>
#include <linux/cred.h>
#include <linux/ctype.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "glue.h"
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

/* error_log keeps a pointer to this array. */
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

static int refuse(struct trace_array *instance, const char *line, int err, enum refusal why)
{
	tracing_log_err(instance, "hist_target", line, (const char **)reasons, why, 0);
	return err;
}

static struct pid *get_task_id(u64 number, enum pid_type type)
{
	struct task_struct *task;

	guard(rcu)();
	task = number < PID_MAX_LIMIT ? find_task_by_vpid(number) : NULL;
	return task ? get_task_pid(task, type) : NULL;
}

/* Unlike cgroup_get_from_id() this looks past the cgroup namespace, as a mounted folder can. */
static struct cgroup *get_cgroup(u64 id)
{
#ifdef CONFIG_CGROUPS
	struct cgroup *cgroup = __cgroup_get_from_id(id);

	if (!IS_ERR(cgroup))
		return cgroup;
#endif
	return NULL;
}

static int resolve(struct trace_array *instance, const char *line, struct target_rule *rule)
{
	switch (rule->kind) {
	case TARGET_UID:
		rule->uid = make_kuid(current_user_ns(), min_t(u64, rule->number, U32_MAX));
		if (!uid_valid(rule->uid))
			return refuse(instance, line, -EINVAL, BAD_USER);
		break;
	case TARGET_CGROUP:
		rule->cgroup = get_cgroup(rule->number);
		if (!rule->cgroup)
			return refuse(instance, line, -ENOENT, NO_CGROUP);
		break;
	default:
		rule->pid = get_task_id(rule->number,
					rule->kind == TARGET_TID ? PIDTYPE_PID : PIDTYPE_TGID);
		return rule->pid ? 0 : refuse(instance, line, -ESRCH, NO_TASK);
	}
	rule->pid = get_task_pid(current, PIDTYPE_TGID);
	return 0;
}

static int parse_line(struct trace_array *instance, const char *line, struct target_rule *rule)
{
	for (rule->kind = 0; rule->kind < ARRAY_SIZE(kinds); rule->kind++) {
		size_t length = str_has_prefix(line, kinds[rule->kind]);

		if (length && isspace(line[length]) &&
		    !kstrtou64(skip_spaces(line + length), 10, &rule->number))
			return resolve(instance, line, rule);
	}
	return refuse(instance, line, -EINVAL, BAD_LINE);
}

static int parse_lines(struct trace_array *instance, char *text, struct list_head *rules)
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
		err = parse_line(instance, line, rule);
		if (err)
			return err;
		cond_resched();
	}
	return 0;
}

static ssize_t write_rules(struct file *file, const char __user *buffer, size_t size,
			   loff_t *offset)
{
	struct trace_array *instance = file_inode(file)->i_private;
	struct seq_file *m = file->private_data;
	LIST_HEAD(rules);
	int err;

	if (size > MAX_WRITE)
		return refuse(instance, "", -E2BIG, TOO_LONG);

	char *text __free(kvfree) = kvzalloc(size + 1, GFP_KERNEL_ACCOUNT);

	if (!text)
		return -ENOMEM;
	if (copy_from_user(text, buffer, size))
		return -EFAULT;
	if (strlen(text) != size)
		return refuse(instance, "", -EINVAL, NOT_TEXT);
	if (size > MAX_UNENDED && text[size - 1] != '\n')
		return refuse(instance, "", -EINVAL, NOT_ENDED);
	err = parse_lines(instance, text, &rules) ?: hist_target_add(m->private, &rules);
	if (err == -ENOSPC)
		refuse(instance, "", err, TOO_MANY);
	hist_target_free_rules(&rules);
	return err ?: size;
}

static void show_rule(const struct target_rule *rule, void *m)
{
	seq_printf(m, "%s %llu\n", kinds[rule->kind], rule->number);
}

static int show_rules(struct seq_file *m, void *unused)
{
	hist_target_for_each(m->private, show_rule, m);
	return 0;
}

static int open_rules(struct inode *inode, struct file *file)
{
	struct trace_array *instance = inode->i_private;
	struct hist_target *target;
	int err = tracing_check_open_get_tr(instance);

	if (err)
		return err;
	target = hist_target_get(hist_instance_of(instance));
	err = PTR_ERR_OR_ZERO(target);
	if (err)
		goto put_instance;
	err = single_open(file, show_rules, target);
	if (err)
		goto put_target;
	if ((file->f_mode & FMODE_WRITE) && (file->f_flags & O_TRUNC))
		hist_target_clear(target);
	return 0;

put_target:
	hist_target_put(target);
put_instance:
	trace_array_put(instance);
	return err;
}

static int release_rules(struct inode *inode, struct file *file)
{
	struct seq_file *m = file->private_data;

	hist_target_put(m->private);
	trace_array_put(inode->i_private);
	return single_release(inode, file);
}

const struct file_operations hist_target_fops = {
	.open = open_rules,
	.read = seq_read,
	.write = write_rules,
	.llseek = seq_lseek,
	.release = release_rules,
};
