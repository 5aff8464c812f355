// SPDX-License-Identifier: GPL-2.0
/* The engine's files at the top of each instance. Their inodes point to the instance. */
#include "../common/callees.h"
#include "../common/target.h"
#include "command_file.h"

/**
 * struct instance_file - one of those files
 * @name: its name, or NULL at the end of the list
 * @mode: its permissions
 * @fops: its operations. They hold the instance while the file is open.
 * @forget: optional; drops what the file has stored for an instance
 */
struct instance_file {
	const char *name;
	umode_t mode;
	const struct file_operations *fops;
	void (*forget)(struct hist_instance *instance);
};

static const struct instance_file instance_files[] = {
	{ "hist_target", TRACE_MODE_WRITE, &hist_target_fops, hist_target_forget },
	{ "hist_census", TRACE_MODE_WRITE, &hist_census_fops },
	{ "hist_states", TRACE_MODE_WRITE, &hist_states_file.fops },
	{ "hist_stacks", TRACE_MODE_WRITE, &hist_stacks_file.fops, hist_stacks_forget },
#ifdef HIST_HAS_CALLEES
	{ "hist_calls", TRACE_MODE_WRITE, &hist_calls_file.fops, hist_callees_clear },
#endif
	{ "hist_offsets", TRACE_MODE_READ, &hist_offsets_fops },
	{}
};

/**
 * hist_instance_add_files - create the engine's files in an instance
 * @instance: the instance
 * @folder: its folder, or NULL for the top of tracefs
 */
void hist_instance_add_files(struct trace_array *instance, struct dentry *folder)
{
	for (const struct instance_file *file = instance_files; file->name; file++)
		trace_create_file(file->name, file->mode, folder, instance, file->fops);
}

/**
 * hist_instance_removed - forget an instance that is about to be freed
 * @instance: has no events and no open files any more
 *
 * Context: holds event_mutex and trace_types_lock.
 */
void hist_instance_removed(struct trace_array *instance)
{
	for (const struct instance_file *file = instance_files; file->name; file++) {
		if (file->forget)
			file->forget(hist_instance_of(instance));
	}
}
