// SPDX-License-Identifier: GPL-2.0
/* The file hist_stacks in tracefs. */
#include <linux/seq_file.h>

#include "../../stacks/store.h"
#include "command_file.h"

static int write_command(struct hist_instance *instance, char *text, struct hist_error *error)
{
	int err;

	error->command = strim(text);
	err = hist_stacks_command(instance, error->command);
	return err == -EINVAL ? hist_refuse(error, NULL, HIST_STACKS_USAGE) : err;
}

static void show_stacks(struct seq_file *m, struct hist_instance *instance)
{
	hist_stacks_show(m, instance);
}

void hist_stacks_forget(struct hist_instance *instance)
{
	hist_stacks_stop(instance);
}

const struct hist_command_file hist_stacks_file = {
	HIST_COMMAND_FOPS, show_stacks, write_command, hist_stacks_forget,
};
