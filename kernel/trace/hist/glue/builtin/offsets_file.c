// SPDX-License-Identifier: GPL-2.0
/*
 * The file hist_offsets. A kprobe that fetches the name of a file or the id of a cgroup must know
 * where some structures have their members, and a kernel that is built without BTF has no other
 * way to say.
 */
#include <linux/dcache.h>
#include <linux/fs.h>
#include <linux/mmu_context.h>
#include <linux/pid_namespace.h>
#include <linux/seq_file.h>

#include "../../../../sched/sched.h"
#include "glue.h"

#define MEMBER(type, member) { #type "." #member, offsetof(struct type, member) }

static const struct {
	const char *path;
	unsigned int offset;
} members[] = {
	MEMBER(file, f_path.dentry),
	MEMBER(dentry, d_name.name),
	MEMBER(dentry, d_inode),
	MEMBER(inode, i_mode),
	MEMBER(inode, i_ino),
	MEMBER(task_struct, pid),
	MEMBER(task_struct, thread_pid),
	MEMBER(pid, level),
	MEMBER(pid, numbers),
	MEMBER(pid_namespace, ns.inum),
#ifdef CONFIG_CGROUPS
	MEMBER(task_struct, cgroups),
	MEMBER(css_set, dfl_cgrp),
	MEMBER(cgroup, kn),
	MEMBER(cgroup, root),
	MEMBER(cgroup_root, hierarchy_id),
	MEMBER(kernfs_node, id),
#endif
#if defined(CONFIG_CFS_BANDWIDTH) && defined(CONFIG_SMP)
	MEMBER(cfs_rq, tg),
	MEMBER(cfs_rq, rq),
	MEMBER(rq, cpu),
	MEMBER(task_group, css.cgroup),
#endif
};

static int offsets_show(struct seq_file *m, void *unused)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(members); i++)
		seq_printf(m, "%s %u\n", members[i].path, members[i].offset);
	return 0;
}

static int offsets_open(struct inode *inode, struct file *filp)
{
	return tracing_check_open_get_tr(NULL) ?: single_open(filp, offsets_show, NULL);
}

const struct file_operations hist_offsets_fops = {
	.open = offsets_open,
	.read = seq_read,
	.llseek = seq_lseek,
	.release = single_release,
};
