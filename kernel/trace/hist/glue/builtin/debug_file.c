// SPDX-License-Identifier: GPL-2.0
/* The file hist_debug. */
#include "../../read/copy.h"
#include "glue.h"

static int show_programs(struct seq_file *m, void *unused)
{
	struct hist_site *site;
	struct hist_trigger *trigger;

	guard(mutex)(&event_mutex);
	site = hist_site_of(event_file_file(m->private));
	if (!site)
		return -ENODEV;
	for (trigger = hist_first_on(site); trigger; trigger = hist_next_on(trigger))
		hist_print_program(m, trigger);
	return 0;
}

static int open_programs(struct inode *inode, struct file *file)
{
	int err = tracing_open_file_tr(inode, file);

	if (err)
		return err;
	file->private_data = NULL;
	err = single_open(file, show_programs, file);
	if (err)
		tracing_release_file_tr(inode, file);
	return err;
}

const struct file_operations event_hist_debug_fops = {
	.open = open_programs,
	.read = seq_read,
	.llseek = seq_lseek,
	.release = tracing_single_release_file_tr,
};
