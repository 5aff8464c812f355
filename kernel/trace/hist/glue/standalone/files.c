// SPDX-License-Identifier: GPL-2.0
/*
 * The tree of control files:
 *
 *	interface, synthetic_events
 *	[instances/NAME/]error_log, and the home's own files
 *	[instances/NAME/]events/SYSTEM/EVENT/trigger, hist, ...
 *	[instances/NAME/]events/synthetic/enable, which no folder lists
 *
 * A home cannot list all events and instances, so a folder lists only those that are in use.
 * The others can be looked up all the same.
 */
#include <linux/err.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "../common/scratch.h"
#include "fields.h"
#include "home.h"
#include "log.h"
#include "recording.h"
#include "switch.h"
#include "synth.h"
#include "trigger_file.h"

/*
 * A module stays loaded while its package is upgraded. synthctl uses it only if this number is
 * the one that it expects, so raise it when a plan needs what an earlier module lacks.
 */
static void show_interface(struct seq_file *m, const struct hist_where *place)
{
	seq_puts(m, "1\n");
}

static const struct hist_file top_files[] = {
	{ "interface", show_interface },
	{ "synthetic_events", hist_synth_show, hist_synth_write, hist_synth_truncate },
	{}
};

static const struct hist_file instance_files[] = {
	{ "error_log", hist_log_show, hist_log_write, hist_log_truncate },
	{}
};

static const struct hist_file event_files[] = {
	{ "format", hist_format_show },
	{ "id", hist_id_show },
	{ "trigger", hist_triggers_show, hist_triggers_write, hist_triggers_truncate },
	{ "hist", .format = &hist_text, .reading = HIST_READ_ROWS },
	{ "hist_json", .format = &hist_json, .reading = HIST_READ_ROWS },
	{ "hist_drain", .format = &hist_json, .reading = HIST_DRAIN_ROWS },
	{ "hist_waiting", .format = &hist_waiting, .reading = HIST_READ_STARTS },
	{}
};

static const struct hist_file synthetic_files[] = {
	{ "enable", hist_enable_show, hist_enable_write },
	{ "filter", hist_record_filter_show, hist_record_filter_write },
	{}
};

static const struct hist_file enable_all = {
	"enable", hist_enable_all_show, hist_enable_all_write,
};

enum folder { IN_INSTANCE, IN_INSTANCES, IN_EVENTS, IN_SYSTEM, IN_EVENT };

/**
 * struct walk - how far a path has been followed
 * @place: where that is
 * @folder: the kind of the last folder
 * @system: the name of the last %IN_SYSTEM folder, within @names
 * @names: a copy of the path, cut into its names
 */
struct walk {
	struct hist_where place;
	enum folder folder;
	const char *system;
	char *names;
};

static bool is_top(const struct walk *walk)
{
	return !*walk->place.instance->name;
}

static bool visit_files(const struct hist_file *file, hist_visit_t visit, void *data)
{
	for (; file->name; file++) {
		if (!visit(data, file->name, file))
			return false;
	}
	return true;
}

/* Visits the entries that every folder of this kind has. */
static void visit_fixed(const struct walk *walk, hist_visit_t visit, void *data)
{
	if (walk->folder == IN_EVENT) {
		if (visit_files(event_files, visit, data) &&
		    visit_files(hist_home_event_files, visit, data) && walk->place.site->synth)
			visit_files(synthetic_files, visit, data);
	} else if (visit(data, "events", NULL) && visit_files(instance_files, visit, data) &&
		   visit_files(hist_home_files, visit, data) && is_top(walk) &&
		   visit(data, "instances", NULL)) {
		visit_files(top_files, visit, data);
	}
}

struct search {
	const char *name;
	const struct hist_file *file;
	bool found;
};

static bool compare_name(void *data, const char *name, const struct hist_file *file)
{
	struct search *search = data;

	search->found = !strcmp(name, search->name);
	search->file = file;
	return !search->found;
}

static int enter(struct walk *walk, const char *name)
{
	struct hist_where *place = &walk->place;
	struct search search = { name };

	if (place->file)
		return -ENOTDIR;
	switch (walk->folder) {
	case IN_INSTANCES:
		walk->folder = IN_INSTANCE;
		place->instance = hist_instance_look_up(name);
		return IS_ERR(place->instance) ? PTR_ERR(place->instance) : 0;
	case IN_EVENTS:
		walk->folder = IN_SYSTEM;
		walk->system = name;
		return 0;
	case IN_SYSTEM:
		if (!strcmp(walk->system, SYNTH_SYSTEM) && !strcmp(name, enable_all.name)) {
			place->file = &enable_all;
			return 0;
		}
		walk->folder = IN_EVENT;
		place->site = hist_site_look_up(place->instance, walk->system, name);
		return IS_ERR(place->site) ? PTR_ERR(place->site) : 0;
	default:
		visit_fixed(walk, compare_name, &search);
		if (!search.found)
			return -ENOENT;
		place->file = search.file;
		if (!place->file)
			walk->folder = strcmp(name, "events") ? IN_INSTANCES : IN_EVENTS;
		return 0;
	}
}

/* The caller frees @walk->names, even after a failure. */
static int follow(struct walk *walk, const char *path)
{
	char *rest = kstrdup(path, GFP_KERNEL);
	int err = 0;

	*walk = (struct walk){ .place.instance = hist_instance_look_up(""), .names = rest };
	if (!rest)
		return -ENOMEM;
	if (IS_ERR(walk->place.instance))
		return PTR_ERR(walk->place.instance);
	while (rest && !err) {
		const char *name = strsep(&rest, "/");

		if (*name)
			err = enter(walk, name);
	}
	return err;
}

/**
 * hist_path_find - find a file or a folder
 * @path: its path from the top, which has no "." or ".." in it
 * @place: the result, which lasts until hist_tidy()
 *
 * Return: 0 or a negative errno.
 */
int hist_path_find(const char *path, struct hist_where *place)
{
	struct walk walk;
	int err = follow(&walk, path);

	*place = walk.place;
	kfree(walk.names);
	return err;
}

static void visit_instances(hist_visit_t visit, void *data)
{
	const struct hist_instance *instance;

	list_for_each_entry(instance, &hist_instances, node) {
		if (*instance->name && !visit(data, instance->name, NULL))
			return;
	}
}

static bool is_first_of_system(const struct hist_site *site)
{
	const struct hist_site *first;

	list_for_each_entry(first, &site->instance->sites, node) {
		if (!strcmp(first->system, site->system))
			return first == site;
	}
	return false;
}

static void visit_systems(const struct hist_instance *instance, hist_visit_t visit, void *data)
{
	const struct hist_site *site;

	if (!visit(data, SYNTH_SYSTEM, NULL))
		return;
	list_for_each_entry(site, &instance->sites, node) {
		if (strcmp(site->system, SYNTH_SYSTEM) && is_first_of_system(site) &&
		    !visit(data, site->system, NULL))
			return;
	}
}

static void visit_events(const struct walk *walk, hist_visit_t visit, void *data)
{
	const struct synth_event *event;
	const struct hist_site *site;

	list_for_each_entry(event, &hist_synth_events, node) {
		if (!strcmp(walk->system, SYNTH_SYSTEM) && !visit(data, event->def->name, NULL))
			return;
	}
	list_for_each_entry(site, &walk->place.instance->sites, node) {
		if (!site->synth && !strcmp(site->system, walk->system) &&
		    !visit(data, site->name, NULL))
			return;
	}
}

/**
 * hist_folder_list - list a folder
 * @path: as for hist_path_find()
 * @visit: gets each entry
 * @data: is passed to @visit
 *
 * Return: 0 or a negative errno.
 */
int hist_folder_list(const char *path, hist_visit_t visit, void *data)
{
	struct walk walk;
	int err = follow(&walk, path);

	if (err || walk.place.file)
		err = err ?: -ENOTDIR;
	else if (walk.folder == IN_INSTANCES)
		visit_instances(visit, data);
	else if (walk.folder == IN_EVENTS)
		visit_systems(walk.place.instance, visit, data);
	else if (walk.folder == IN_SYSTEM)
		visit_events(&walk, visit, data);
	else
		visit_fixed(&walk, visit, data);
	kfree(walk.names);
	return err;
}

static void empty_instance(struct hist_instance *instance)
{
	struct hist_where place = { instance };
	struct hist_site *site;

	/* A switch may hold the recording of any other site. */
	list_for_each_entry(site, &instance->sites, node)
		hist_switches_remove_all(site);
	list_for_each_entry(site, &instance->sites, node)
		hist_recording_remove(site);
	for (place.file = hist_home_files; place.file->name; place.file++) {
		if (place.file->truncate)
			place.file->truncate(&place);
	}
}

void hist_remove_everything(void)
{
	struct hist_instance *instance;

	while (!list_empty(&hist_triggers)) {
		hist_trigger_remove(list_last_entry(&hist_triggers, struct hist_trigger, node));
		hist_free_unused();
	}
	list_for_each_entry(instance, &hist_instances, node)
		empty_instance(instance);
	hist_synth_truncate(NULL);
	hist_tidy();
	hist_log_free();
	hist_scratch_free();
}
