// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps each instance's target, and tells whether a task belongs to it.
 *
 * A task's user and cgroup are read from the task at each event, so they cannot go out of
 * date. Descent cannot be read that way, because an orphan forgets its parents. It is kept
 * in a bitmap over all pids. Each new task has its bit set or cleared to match its creator's,
 * so the bitmap never fills up and the later owner of a pid inherits nothing from the earlier
 * one. An exit changes no bit, so a task belongs to the target until its very last event.
 */
#include <linux/rculist.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#include <linux/slab.h>
#include <trace/events/sched.h>
#include <trace/events/task.h>

#include "../../core/env.h"
#include "follow.h"
#include "target.h"
#include "task_info.h"

static LIST_HEAD(targets);
static DEFINE_MUTEX(targets_lock);

static bool is_writer(const struct target_rule *rule, pid_t tgid)
{
	return tgid == pid_nr(rule->pid) && pid_has_task(rule->pid, PIDTYPE_TGID);
}

static noinline bool has_traits(const struct hist_target *target, s64 pid)
{
	struct hist_task_info info;
	const struct task_struct *task = hist_task_find(pid, &info);
	const struct target_rule *rule;

	if (task) {
		info.tgid = task->tgid;
		info.uid = hist_task_uid(task);
		info.cgroup = hist_task_group(task);
	}
	list_for_each_entry_rcu(rule, &target->traits, walked) {
		if (rule->cgroup ? hist_group_within(info.cgroup, rule->cgroup) :
				   uid_eq(info.uid, rule->uid)) {
			if (!is_writer(rule, info.tgid))
				return true;
		}
	}
	return false;
}

/**
 * hist_in_target - work out in_target()
 * @state: the target
 * @pid: the task's id in the initial namespace. An idle task belongs to no target.
 *
 * Context: any, with preemption off. The caller holds hist_task_exits_get().
 * Return: whether the task belongs to it.
 */
bool hist_in_target(const void *state, u64 pid)
{
	const struct hist_target *target = state;
	const unsigned long *members = rcu_dereference_raw(target->members);

	if (pid - 1 >= PID_MAX_LIMIT - 1)
		return false;
	if (members && test_bit(pid, members))
		return true;
	return !list_empty(&target->traits) && has_traits(target, pid);
}

static void follow_new_task(void *data, struct task_struct *child, unsigned long clone_flags)
{
	struct hist_target *target = data;
	unsigned long *members;

	guard(preempt_notrace)();
	members = rcu_dereference_sched(target->members);
	if (!members)
		return;
	/*
	 * add_tasks() can already see a new thread. If we undo the bit that it gave the thread,
	 * then we also see the one that it gave the creator before. The atomic operation is the
	 * partner of its barrier.
	 */
	if (!test_bit(current->pid, members))
		test_and_clear_bit(child->pid, members);
	if (test_bit(current->pid, members))
		set_bit(child->pid, members);
}

/* A thread that calls execve() ends all others of its process, and takes the leader's id. */
static void pass_on_bit(struct hist_target *target, pid_t from, pid_t to)
{
	unsigned long *members;

	guard(preempt_notrace)();
	members = rcu_dereference_sched(target->members);
	if (members && from != to)
		assign_bit(to, members, test_bit(from, members));
}

static void follow_id_change(void *target, struct task_struct *task, struct linux_binprm *program)
{
	pass_on_bit(target, task->pid, task->tgid);
}

static void follow_past_id_change(void *target, struct task_struct *task, pid_t old_pid,
				  struct linux_binprm *program)
{
	pass_on_bit(target, old_pid, task->pid);
}

static void follow_exec(void *data, struct task_struct *task, pid_t old_pid,
			struct linux_binprm *program)
{
	struct hist_target *target = data;
	const struct target_rule *rule;
	unsigned long *members;

	guard(preempt_notrace)();
	members = rcu_dereference_sched(target->members);
	list_for_each_entry_rcu(rule, &target->execs, walked) {
		if (members && rule->pid == task_tgid(task))
			set_bit(task->pid, members);
	}
}

/* The probes run before all others, so that the triggers of the same events see their work. */
static const struct hist_follower *followers(void)
{
	static const struct hist_follower usual[] = {
		HIST_LOOSE_FOLLOWER(task_newtask, follow_new_task, INT_MAX),
		HIST_LOOSE_FOLLOWER(sched_prepare_exec, follow_id_change, INT_MAX),
		HIST_FOLLOWER(sched_process_exec, follow_exec, INT_MAX),
		{}
	};
	/* An older kernel tells of the new id only when the exec is over. */
	static const struct hist_follower late[] = {
		HIST_LOOSE_FOLLOWER(task_newtask, follow_new_task, INT_MAX),
		HIST_FOLLOWER(sched_process_exec, follow_past_id_change, INT_MAX),
		HIST_FOLLOWER(sched_process_exec, follow_exec, INT_MAX - 1),
		{}
	};

	return hist_tracepoint("sched_prepare_exec") ? usual : late;
}

static int start_following(struct hist_target *target)
{
	unsigned long *members = kvzalloc(BITS_TO_BYTES(PID_MAX_LIMIT), GFP_KERNEL_ACCOUNT);

	if (!members || hist_follow(followers(), target)) {
		kvfree(members);
		return -ENOMEM;
	}
	rcu_assign_pointer(target->members, members);
	return 0;
}

/* A thread that has exited since the walk began no longer owns its id. */
static void add_task(unsigned long *members, const struct task_struct *task)
{
	guard(preempt)();
	if (pid_alive(task))
		set_bit(task->pid, members);
}

/* A thread that comes too late for the walk sees its creator's bit. */
static void add_tasks(unsigned long *members, const struct target_rule *rule)
{
	struct task_struct *task, *thread;

	guard(rcu)();
	task = pid_task(rule->pid, PIDTYPE_PID);
	if (!task)
		return;
	if (rule->kind == TARGET_TID) {
		add_task(members, task);
		return;
	}
	/* With lockdep, for_each_thread() names a lock that is not exported. */
	list_for_each_entry_rcu(thread, &task->signal->thread_head, thread_node) {
		add_task(members, thread);
		/* A creator comes before its thread in this list; see follow_new_task(). */
		smp_mb__after_atomic();
	}
}

static void add_rule(struct hist_target *target, struct target_rule *rule)
{
	switch (rule->kind) {
	case TARGET_PID:
	case TARGET_TID:
		add_tasks(rcu_dereference_protected(target->members, true), rule);
		break;
	case TARGET_EXEC:
		list_add_tail_rcu(&rule->walked, &target->execs);
		break;
	case TARGET_UID:
	case TARGET_CGROUP:
		list_add_tail_rcu(&rule->walked, &target->traits);
		break;
	}
}

/**
 * hist_target_add - add rules to a target, all of them or none
 * @target: the target
 * @rules: the rules. On success the target has taken them, and the list is empty.
 *
 * Return: 0, -ENOMEM, or -ENOSPC past HIST_TARGET_MAX_WALKED.
 */
int hist_target_add(struct hist_target *target, struct list_head *rules)
{
	unsigned int nr_walked = 0;
	bool names_task = false;
	struct target_rule *rule;

	list_for_each_entry(rule, rules, node) {
		names_task |= rule->kind <= TARGET_EXEC;
		nr_walked += rule->kind >= TARGET_EXEC;
	}
	guard(mutex)(&targets_lock);
	if (target->nr_walked + nr_walked > HIST_TARGET_MAX_WALKED)
		return -ENOSPC;
	if (names_task && !rcu_access_pointer(target->members) && start_following(target))
		return -ENOMEM;
	list_for_each_entry(rule, rules, node) {
		add_rule(target, rule);
		cond_resched();
	}
	target->nr_walked += nr_walked;
	target->users += list_empty(&target->rules) && !list_empty(rules);
	list_splice_tail_init(rules, &target->rules);
	return 0;
}

/**
 * hist_target_free_rules - free rules that no event can see
 * @rules: their list, which is left empty
 */
void hist_target_free_rules(struct list_head *rules)
{
	struct target_rule *rule, *next;

	list_for_each_entry_safe(rule, next, rules, node) {
		put_pid(rule->pid);
#ifdef CONFIG_CGROUPS
		if (rule->cgroup)
			cgroup_put(rule->cgroup);
#endif
		kfree(rule);
	}
	INIT_LIST_HEAD(rules);
}

static void clear(struct hist_target *target)
{
	unsigned long *members = rcu_replace_pointer(target->members, NULL, true);

	INIT_LIST_HEAD_RCU(&target->execs);
	INIT_LIST_HEAD_RCU(&target->traits);
	target->nr_walked = 0;
	if (members)
		hist_unfollow(followers(), target);
	else
		hist_sync();
	kvfree(members);
	hist_target_free_rules(&target->rules);
}

static struct hist_target *find(const struct hist_instance *instance)
{
	struct hist_target *target;

	list_for_each_entry(target, &targets, node) {
		if (target->instance == instance)
			return target;
	}
	return NULL;
}

/**
 * hist_target_is_empty - tell whether an instance's target has no rules
 * @instance: the instance
 *
 * Return: whether it has none.
 */
bool hist_target_is_empty(const struct hist_instance *instance)
{
	const struct hist_target *target;

	guard(mutex)(&targets_lock);
	target = find(instance);
	return !target || list_empty(&target->rules);
}

/**
 * hist_target_for_each - visit the rules of a target in the order in which they were added
 * @instance: whose target it is
 * @visit: is called for each rule, and must not change any target
 * @data: its second argument
 */
void hist_target_for_each(const struct hist_instance *instance,
			  void (*visit)(const struct target_rule *rule, void *data), void *data)
{
	const struct hist_target *target;
	const struct target_rule *rule;

	guard(mutex)(&targets_lock);
	target = find(instance);
	if (!target)
		return;
	list_for_each_entry(rule, &target->rules, node)
		visit(rule, data);
}

/**
 * hist_target_get - hold an instance's target, which is empty at first
 * @instance: the instance
 *
 * Return: the target, or ERR_PTR(-ENOMEM).
 */
struct hist_target *hist_target_get(struct hist_instance *instance)
{
	struct hist_target *target;

	guard(mutex)(&targets_lock);
	target = find(instance);
	if (!target) {
		target = kzalloc(sizeof(*target), GFP_KERNEL);
		if (!target)
			return ERR_PTR(-ENOMEM);
		target->instance = instance;
		INIT_LIST_HEAD(&target->rules);
		INIT_LIST_HEAD(&target->execs);
		INIT_LIST_HEAD(&target->traits);
		list_add(&target->node, &targets);
	}
	target->users++;
	return target;
}

static void put(struct hist_target *target)
{
	if (--target->users)
		return;
	list_del(&target->node);
	kfree(target);
}

/**
 * hist_target_put - undo hist_target_get()
 * @target: the target
 */
void hist_target_put(struct hist_target *target)
{
	guard(mutex)(&targets_lock);
	put(target);
}

static void empty(const struct hist_instance *instance, bool forget)
{
	struct hist_target *target;

	guard(mutex)(&targets_lock);
	target = find(instance);
	if (!target)
		return;
	if (forget)
		target->instance = NULL;
	if (!list_empty(&target->rules)) {
		clear(target);
		put(target);
	}
}

/**
 * hist_target_clear - remove all rules from a target, and all tasks that joined by them
 * @instance: whose target it is
 */
void hist_target_clear(const struct hist_instance *instance)
{
	empty(instance, false);
}

/**
 * hist_target_forget - empty the target of an instance that is being removed
 * @instance: the instance
 */
void hist_target_forget(struct hist_instance *instance)
{
	empty(instance, true);
}
