// SPDX-License-Identifier: GPL-2.0
/* systemd gives each unit that runs a cgroup of the unit's name, so there is no need to ask it. */
#include "plan/target_names.h"
#include "system/cgroups.h"
#include "system/processes.h"

/* A name may have blanks, and so may a list of ids. What is neither is left to be refused. */
static const char *resolve_processes(const char *list, bool is_recorded)
{
	struct words items = words_split(list, ",\n"), pids = {};

	for (size_t i = 0; i < items.nr; i++) {
		const char *item = items.at[i];

		if (!item[strspn(item, "-0123456789" BLANKS)])
			words_add(&pids, item);
		else if (is_recorded)
			misuse("with --input, -p takes pids; --filter 'comm == NAME' takes a name");
		else if (!processes_called(item, &pids))
			die("no process is called '%s'", item);
	}
	return words_join(&pids, ",");
}

/**
 * struct unit_search - going through the cgroups
 * @name: of the unit, with its type
 * @own: the paths of such units that belong to the system's manager
 * @nested: those of users' managers and of containers
 * @others: the names of the units that it is not
 */
struct unit_search {
	const char *name;
	struct words own;
	struct words nested;
	struct words others;
};

static bool has_type(const char *name, const char *types)
{
	struct words known = words_split(types, " ");

	return strrchr(name, '.') && words_have(&known, strrchr(name, '.') + 1);
}

static void consider(uint64_t id, const char *path, void *data)
{
	struct words parts = words_split(path, "/");
	struct unit_search *search = data;
	const char *name = parts.nr ? parts.at[--parts.nr] : "";

	/* This is in front of a name that could be taken for one of the kernel's files. */
	name += *name == '_';
	if (strcmp(name, search->name)) {
		words_add(&search->others, name);
		return;
	}
	while (parts.nr && has_type(parts.at[parts.nr - 1], "slice"))
		parts.nr--;
	words_add(parts.nr ? &search->nested : &search->own, textf("%s", path));
}

static const char *resolve_unit(const char *name)
{
	bool is_whole = has_type(name, "service scope slice socket mount swap");
	struct unit_search search = { is_whole ? name : textf("%s.service", name) };
	const struct words *found;

	if (!cgroup_mount())
		die("--unit needs cgroup2, which is not mounted");
	cgroups_visit(consider, &search);
	found = search.own.nr ? &search.own : &search.nested;
	if (!found->nr)
		die("no unit '%s' is running%s", search.name,
		    words_nearest(&search.others, search.name));
	if (found->nr > 1)
		die("several units are called '%s'; give -G one of %s", search.name,
		    words_join(found, ", "));
	return found->at[0];
}

void target_resolve_names(struct options *options)
{
	options_reject(options->unit && options->input, "--unit", "--input");
	if (options->pids)
		options->pids = resolve_processes(options->pids, options->input);
	if (options->unit)
		options->cgroup = resolve_unit(options->unit);
}
