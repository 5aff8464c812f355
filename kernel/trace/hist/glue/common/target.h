/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An instance's target is the set of tasks for which in_target() is 1. It is the union of
 * rules, each of which is a line of the file hist_target.
 */
#ifndef _HIST_TARGET_H
#define _HIST_TARGET_H

#include <linux/bitops.h>
#include <linux/list.h>
#include <linux/rcupdate.h>
#include <linux/uidgid.h>

struct cgroup;
struct hist_instance;
struct pid;
struct seq_file;

/* An event or an exec walks through all rules but those of the first two kinds. */
#define HIST_TARGET_MAX_WALKED 1024

enum target_rule_kind {
	TARGET_PID,
	TARGET_TID,
	TARGET_EXEC,
	TARGET_UID,
	TARGET_CGROUP,
};

/**
 * struct target_rule - one line of hist_target
 * @node: in the list of all rules, in the order in which they were written
 * @walked: in the list that an exec walks, or in the one that an event walks
 * @kind: its first word
 * @number: its second word, in the writer's namespaces
 * @pid: the task or process that it names. For a user or a cgroup this is the writer's
 *	process, which does not belong to the target through this rule.
 * @uid: the user of TARGET_UID
 * @cgroup: the cgroup of TARGET_CGROUP
 */
struct target_rule {
	struct list_head node, walked;
	enum target_rule_kind kind;
	u64 number;
	struct pid *pid;
	kuid_t uid;
	struct cgroup *cgroup;
};

/**
 * struct hist_target - the target of one instance
 * @node: in the list of all targets
 * @instance: the instance, or NULL once that has been removed
 * @users: the calls and open files that hold it, and one while it has rules. A named
 *	histogram can outlive the instance in which it was created.
 * @rules: all of its rules
 * @execs: those that wait for an exec
 * @traits: those that name a user or a cgroup
 * @nr_walked: the length of @execs and @traits together
 * @members: a bit for each pid, or NULL until a rule names a task
 *
 * A lock in target.c covers all changes but those to single bits. Events and probes read
 * with preemption off.
 */
struct hist_target {
	struct list_head node;
	struct hist_instance *instance;
	unsigned int users;
	struct list_head rules, execs, traits;
	unsigned int nr_walked;
	unsigned long __rcu *members;
};

/* Rules most tasks that do not belong to @target out, and makes no call. @pid is a task's. */
static __always_inline bool hist_target_excludes(const struct hist_target *target, pid_t pid)
{
	const unsigned long *members = rcu_dereference_raw(target->members);

	return !(members && test_bit(pid, members)) && list_empty(&target->traits);
}

/* target.c */
struct hist_target *hist_target_get(struct hist_instance *instance);
void hist_target_put(struct hist_target *target);
void hist_target_forget(struct hist_instance *instance);
int hist_target_add(struct hist_target *target, struct list_head *rules);
void hist_target_clear(const struct hist_instance *instance);
bool hist_target_is_empty(const struct hist_instance *instance);
void hist_target_for_each(const struct hist_instance *instance,
			  void (*visit)(const struct target_rule *rule, void *data), void *data);
void hist_target_free_rules(struct list_head *rules);
bool hist_in_target(const void *state, u64 pid);

/**
 * struct target_refusal - why a write to hist_target was refused
 * @line: the line at fault, within the text that was written; or ""
 * @why: the message, which is static; or NULL if the errno says it all
 */
struct target_refusal {
	const char *line;
	const char * const *why;
};

/* target_lines.c */
int hist_target_check_size(size_t size, struct target_refusal *refusal);
int hist_target_write(struct hist_target *target, char *text, size_t size,
		      struct target_refusal *refusal);
void hist_target_show(struct seq_file *m, const struct hist_instance *instance);

#endif /* _HIST_TARGET_H */
