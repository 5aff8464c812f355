// SPDX-License-Identifier: GPL-2.0
/* The functions with which a trigger asks about a task, such as tgid(next_pid). */
#include <linux/compat.h>
#include <linux/pid_namespace.h>
#include <linux/ptrace.h>
#include <linux/user_namespace.h>

#include "functions.h"
#include "opaque.h"
#include "target.h"
#include "task_info.h"

static void *get_exits(struct hist_instance *instance)
{
	return ERR_PTR(hist_task_exits_get());
}

static void put_exits(void *state)
{
	hist_task_exits_put();
}

static void call_tgid(void *state, const u64 *args, u64 *result)
{
	struct hist_task_info info;
	const struct task_struct *task = hist_task_find(args[0], &info);

	*result = task ? task->tgid : info.tgid;
}

static void call_cgroup(void *state, const u64 *args, u64 *result)
{
	struct hist_task_info info;
	const struct task_struct *task = hist_task_find(args[0], &info);

	*result = hist_group_id(task ? hist_task_group(task) : info.cgroup);
}

static void call_comm(void *state, const u64 *args, u64 *result)
{
	struct hist_task_info info;
	const struct task_struct *task = hist_task_find(args[0], &info);

	hist_task_copy_comm((char *)result, task ? task->comm : info.comm);
}

static void *get_users(struct hist_instance *instance)
{
	return get_exits(instance) ?: get_user_ns(current_user_ns());
}

static void put_users(void *ns)
{
	put_user_ns(ns);
	hist_task_exits_put();
}

static void call_uid(void *ns, const u64 *args, u64 *result)
{
	struct hist_task_info info;
	const struct task_struct *task = hist_task_find(args[0], &info);

	*result = from_kuid(ns, task ? hist_task_uid(task) : info.uid);
}

static void *get_pids(struct hist_instance *instance)
{
	return get_exits(instance) ?: get_pid_ns(task_active_pid_ns(current));
}

static void put_pids(void *ns)
{
	put_pid_ns(ns);
	hist_task_exits_put();
}

static pid_t nested_pid(s64 nr, struct pid_namespace *ns)
{
	struct hist_task_info info;
	const struct task_struct *task = hist_task_find(nr, &info);
	struct pid *pid = task ? READ_ONCE(task->thread_pid) : NULL;
	unsigned int level = ns->level - 1;

	if (pid)
		return pid_nr_ns(pid, ns);
	/* A task that is still running may have given up its ids. */
	if (task)
		hist_task_recall(nr, &info);
	if (info.pid < 0 || level >= HIST_TASK_NS_LEVELS)
		return -1;
	if (level >= info.nr_nested || info.nested[level].ns != ns->ns.inum)
		return 0;
	return info.nested[level].pid;
}

static void call_vpid(void *state, const u64 *args, u64 *result)
{
	struct pid_namespace *ns = state;

	*result = ns->level && args[0] ? nested_pid(args[0], ns) : args[0];
}

static void *get_target(struct hist_instance *instance)
{
	void *target = get_exits(instance);

	if (target)
		return target;
	target = hist_target_get(instance);
	if (IS_ERR(target))
		hist_task_exits_put();
	return target;
}

static void call_in_target(void *target, const u64 *args, u64 *result)
{
	*result = hist_in_target(target, args[0]);
}

static void put_target(void *target)
{
	hist_target_put(target);
	hist_task_exits_put();
}

/* An x32 call is known by a bit of its number, which is -1 after rt_sigreturn or an interrupt. */
static __always_inline bool is_compat(void)
{
#ifdef CONFIG_X86_X32_ABI
	return in_ia32_syscall() || (in_x32_syscall() && (int)current_pt_regs()->orig_ax >= 0);
#else
	return in_compat_syscall();
#endif
}

static void call_compat(void *state, const u64 *args, u64 *result)
{
	*result = is_compat();
}

static void call_syscall_nr(void *state, const u64 *args, u64 *result)
{
	*result = args[0] + (is_compat() ? BIT_ULL(32) : 0);
}

static void *get_secret(struct hist_instance *instance)
{
	hist_opaque_prepare();
	return NULL;
}

static void call_task(void *state, const u64 *args, u64 *result)
{
	*result = hist_opaque(current);
}

const struct hist_function hist_task_functions[] = {
	{ "tgid",	1, HIST_TYPE_S64,	get_exits,	put_exits,	call_tgid },
	{ "cgroup",	1, HIST_TYPE_U64,	get_exits,	put_exits,	call_cgroup },
	{ "comm",	1, HIST_TYPE_COMM,	get_exits,	put_exits,	call_comm },
	{ "uid",	1, HIST_TYPE_U64,	get_users,	put_users,	call_uid },
	{ "vpid",	1, HIST_TYPE_S64,	get_pids,	put_pids,	call_vpid },
	{ "in_target",	1, HIST_TYPE_S64,	get_target,	put_target,	call_in_target,
	  hist_in_target },
	{ "compat",	0, HIST_TYPE_S64,	NULL,		NULL,		call_compat },
	{ "syscall_nr",	1, HIST_TYPE_S64,	NULL,		NULL,		call_syscall_nr },
	{ "task",	0, HIST_TYPE_U64,	get_secret,	NULL,		call_task },
	{}
};
