// SPDX-License-Identifier: GPL-2.0
/* An id is never used again and a group cannot be renamed, so a path that is known stays right. */
#include <fts.h>
#include <mntent.h>
#include <search.h>

#include "system/cgroups.h"
#include "util/words.h"

#define ROOT_ID 1

struct cgroup {
	uint64_t id;
	const char *path;
};

static void *known;

/* Where cgroup2 is mounted, or NULL. */
const char *cgroup_mount(void)
{
	static const char *folder;
	FILE *mounts = folder ? NULL : setmntent("/proc/self/mounts", "re");

	for (struct mntent *entry; mounts && !folder && (entry = getmntent(mounts));)
		if (!strcmp(entry->mnt_type, "cgroup2"))
			folder = textf("%s", entry->mnt_dir);
	if (mounts)
		endmntent(mounts);
	return folder;
}

/* Goes through the groups that exist now. */
void cgroups_visit(name_visitor visit, void *data)
{
	char *top = (char *)cgroup_mount(), *roots[] = { top, NULL };
	FTS *walk = top ? fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT, NULL) : NULL;
	const FTSENT *entry;

	while (walk && (entry = fts_read(walk)))
		if (entry->fts_info == FTS_D)
			visit(entry->fts_ino,
			      entry->fts_level ? skip_prefix(entry->fts_path, top) : "/", data);
	if (walk)
		fts_close(walk);
}

static int by_id(const void *left, const void *right)
{
	const struct cgroup *a = left, *b = right;

	return (a->id > b->id) - (a->id < b->id);
}

static const char *remembered(uint64_t id)
{
	struct cgroup *const *found = tfind(&(struct cgroup){ id }, &known, by_id);

	return found ? (*found)->path : NULL;
}

/* Notes the path of a group, unless it has one. */
void cgroup_remember(uint64_t id, const char *path)
{
	struct cgroup *group;

	if (remembered(id))
		return;
	group = until_exit(malloc(sizeof(*group)));
	*group = (struct cgroup){ id, textf("%s", path) };
	must(tsearch(group, &known, by_id));
}

static void remember_visited(uint64_t id, const char *path, void *unused)
{
	cgroup_remember(id, path);
}

/* NULL for a group that has no folder and was not seen when it had one. */
const char *cgroup_path(uint64_t id)
{
	if (!remembered(id))
		cgroups_visit(remember_visited, NULL);
	return remembered(id) ?: id == ROOT_ID ? "/" : NULL;
}
