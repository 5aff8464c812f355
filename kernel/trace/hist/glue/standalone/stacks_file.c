// SPDX-License-Identifier: GPL-2.0
/* The file hist_stacks. An instance is held between "start" and "stop". */
#include <linux/string.h>

#include "../../stacks/store.h"
#include "log.h"
#include "site.h"
#include "stacks_file.h"

void hist_stacks_file_show(struct seq_file *m, const struct hist_where *place)
{
	hist_stacks_show(m, place->instance);
}

static int carry_out(struct hist_instance *instance, const char *command)
{
	int err;

	instance->holds -= hist_stacks_are_started(instance);
	err = hist_stacks_command(instance, command);
	instance->holds += hist_stacks_are_started(instance);
	if (err == -EINVAL)
		hist_log(instance, "hist_stacks", HIST_STACKS_USAGE, command, 0);
	return err;
}

int hist_stacks_file_write(const struct hist_where *place, char *text, size_t size)
{
	return carry_out(place->instance, strim(text));
}

int hist_stacks_file_truncate(const struct hist_where *place)
{
	return carry_out(place->instance, "stop");
}
