// SPDX-License-Identifier: GPL-2.0
/*
 * Follows cgroups by their events. A task stays in a removed group until its last switch, so
 * such a group is kept until REMOVED_KEPT others have followed it.
 */
#include <fcntl.h>
#include <search.h>

#include "system/btf.h"
#include "system/cgroups.h"
#include "user/groups.h"
#include "user/ids.h"
#include "user/proc.h"
#include "user/watch.h"
#include "util/words.h"

#define REMOVED_KEPT		4096
#define INITIAL_CGROUP_NAMESPACE 0xeffffffb

/**
 * struct group - a cgroup
 * @id: its id
 * @parent: that of its parent, or 0
 * @path: below the mount point; NULL once it has been removed
 */
struct group {
	u64 id, parent;
	char *path;
};

void (*groups_on_move)(struct task *task, u64 time);

static void *by_id, *by_path;
static struct group *removed[REMOVED_KEPT];
static unsigned int nr_removed;

static int compare_ids(const void *left, const void *right)
{
	const struct group *a = left, *b = right;

	return (a->id > b->id) - (a->id < b->id);
}

static int compare_paths(const void *left, const void *right)
{
	const struct group *a = left, *b = right;

	return strcmp(a->path, b->path);
}

static struct group *find(u64 id)
{
	struct group **found = tfind(&(struct group){ id }, &by_id, compare_ids);

	return found ? *found : NULL;
}

static struct group *find_path(const char *path)
{
	struct group **found = tfind(&(struct group){ .path = (char *)path }, &by_path,
				     compare_paths);

	return found ? *found : NULL;
}

static u64 id_at(const char *path)
{
	const struct group *group = find_path(path);

	return group ? group->id : 0;
}

static void free_group(void *data)
{
	struct group *group = data;

	free(group->path);
	free(group);
}

static void remove_group(struct group *group)
{
	struct group **place = &removed[nr_removed % REMOVED_KEPT];

	if (!group || !group->path)
		return;
	tdelete(group, &by_path, compare_paths);
	free(group->path);
	group->path = NULL;
	if (*place) {
		tdelete(*place, &by_id, compare_ids);
		free_group(*place);
	}
	*place = group;
	nr_removed++;
}

/* Ids only grow. A scan may have found a later group at this path than an event now tells of. */
static void add_group(u64 id, const char *path)
{
	autofree char *above = must(strndup(path, strrchr(path, '/') - path ?: 1));
	struct group *group;

	if (find(id) || id_at(path) > id)
		return;
	remove_group(find_path(path));
	group = must(malloc(sizeof(*group)));
	*group = (struct group){ id, id_at(above), must_copy(path) };
	must(tsearch(group, &by_id, compare_ids));
	must(tsearch(group, &by_path, compare_paths));
}

static void add_visited(uint64_t id, const char *path, void *unused)
{
	add_group(id, path);
}

/* Events have paths from the true root. In a container the mount point may lie below that. */
static bool sees_whole_tree(void)
{
	return id_at("/") == ROOT_GROUP;
}

/* The file lists ids of our own pid namespace. */
static void add_with_members(uint64_t id, const char *path, void *unused)
{
	autofree char *file = must_format("%s%s/cgroup.threads", cgroup_mount(), path);
	autofree char *members = read_text(file);

	add_group(id, path);
	for (char *at = members; at && isdigit(*at); at++) {
		struct task *task = task_find(id_from_ours(strtol(at, &at, 10)));

		if (task && task->pid)
			task_set_cgroup(task, id);
	}
}

/* A kernel on which cgroup2 has never been mounted has no line for it, and maybe none at all. */
static u64 group_by_proc(const struct task *task)
{
	autofree char *path = must_format("/proc/%d/cgroup", task->pid);
	autofree char *text = ids_are_nested ? NULL : read_at(AT_FDCWD, path, false);
	char *line = text ? skip_prefix(text, "0::") ?: strstr(text, "\n0::") : NULL;

	if (!text || !sees_whole_tree() ||
	    proc_namespace("self/ns/cgroup") != INITIAL_CGROUP_NAMESPACE)
		return 0;
	if (!line)
		return ROOT_GROUP;
	line = strchr(line, '/');
	return line ? id_at(strsep(&line, "\n")) : 0;
}

static void place_by_proc(struct task *task, void *unused)
{
	if (task->pid && !task_has_exited(task))
		task_set_cgroup(task, group_by_proc(task));
}

void groups_scan(void)
{
	if (cgroup_mount()) {
		cgroups_visit(add_with_members, NULL);
		return;
	}
	add_group(ROOT_GROUP, "/");
	tasks_visit(place_by_proc, NULL);
}

enum { ROOT, ID, PATH, PID = PATH };

static void hear_mkdir(void *data, const struct record *record)
{
	autofree char *path = watch_string(data, record, PATH);

	if (watch_number(data, record, ROOT) || *path != '/')
		return;
	if (sees_whole_tree())
		add_group(watch_number(data, record, ID), path);
	else
		cgroups_visit(add_visited, NULL);
}

static void hear_rmdir(void *data, const struct record *record)
{
	if (!watch_number(data, record, ROOT))
		remove_group(find(watch_number(data, record, ID)));
}

static void move(struct task *task, u64 id, u64 time)
{
	if (groups_on_move && task->cgroup != id)
		groups_on_move(task, time);
	task_set_cgroup(task, id);
}

/* The event names only one thread, even if its whole process has moved. */
static void hear_attach(void *data, const struct record *record)
{
	bool is_alone = task_get(record_pid(record))->moves_one_thread;
	struct task *first = task_get(watch_number(data, record, PID)), *task = first;
	u64 id = watch_number(data, record, ID);

	if (watch_number(data, record, ROOT))
		return;
	if (is_alone || (first->tgid > 0 && first->tgid != first->pid)) {
		move(first, id, record->time);
		return;
	}
	do {
		if (!task_has_exited(task))
			move(task, id, record->time);
		task = task_next_thread(task);
	} while (task != first);
}

static void hear_mover(void *data, const struct record *record)
{
	task_get(record_pid(record))->moves_one_thread = !*watch_bytes(data, record, 0);
}

static void hear_birthplace(void *data, const struct record *record)
{
	task_set_cgroup(task_get(watch_number(data, record, 0)), watch_number(data, record, 1));
}

static struct watch tree_watches[] = {
	{
		{ "cgroup", "cgroup_mkdir", .is_apart = true, .hear = hear_mkdir },
		{ { "root", 4 }, { "id", 4 }, { "path", ANY_STRING } },
	},
	{
		{ "cgroup", "cgroup_rmdir", .is_apart = true, .hear = hear_rmdir },
		{ { "root", 4 }, { "id", 4 } },
	},
	{
		{ "cgroup", "cgroup_attach_task", .is_apart = true, .hear = hear_attach },
		{ { "dst_root", 4 }, { "dst_id", 4 }, { "pid", 4 } },
	},
};

static struct watch mover = { { .name = "mover", .hear = hear_mover }, { { "whole", 1 } } };

static struct watch birthplace = {
	{ .name = "birthplace", .hear = hear_birthplace }, { { "pid", 4 }, { "cgroup", 8 } },
};

/* Without the probe, /proc is asked. It is late, but the task's next move puts that right. */
void groups_place_clone(struct task *task)
{
	task_set_cgroup(task, watch_is_on(&birthplace) ? 0 : group_by_proc(task));
}

/* The two probes serve only threaded groups and clone3(), so a kernel may do without them. */
int groups_start(void)
{
	const char *cgroup = btf_fetch("$arg1", "task_struct.cgroups css_set.dfl_cgrp");
	const char *id = btf_fetch(cgroup, "cgroup.kn kernfs_node.id");

	for (size_t i = 0; i < countof(tree_watches); i++)
		if (watch_start(&tree_watches[i]))
			return -1;
	watch_start_probe(&mover, "cgroup_attach_task", "whole=$arg3:u8");
	if (id)
		watch_start_probe(&birthplace, "wake_up_new_task",
				  textf("pid=%s:s32 cgroup=%s:u64",
					btf_fetch("$arg1", "task_struct.pid"), id));
	return 0;
}

static void keep_group(void *group)
{
}

void groups_stop(void)
{
	tdestroy(by_path, keep_group);
	tdestroy(by_id, free_group);
	by_path = NULL;
	by_id = NULL;
	memset(removed, 0, sizeof(removed));
}

bool group_is_known(u64 id)
{
	return find(id);
}

u64 group_parent(u64 id)
{
	const struct group *group = find(id);

	return group ? group->parent : 0;
}

bool group_is_within(u64 id, u64 ancestor)
{
	while (id && id != ancestor)
		id = group_parent(id);
	return id;
}
