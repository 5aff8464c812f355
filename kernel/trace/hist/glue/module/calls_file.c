// SPDX-License-Identifier: GPL-2.0
/* The file hist_calls. An instance is held while it has a callee. */
#include "../common/callees.h"
#include "../standalone/log.h"
#include "instance_files.h"
#include "tap.h"

void hist_callee_begin_record(void *record)
{
	struct hist_record_header *header = record;

	*header = (struct hist_record_header){ .common_pid = current->pid };
	if (unlikely(READ_ONCE(hist_context_wanted)))
		hist_describe_context(header);
}

bool hist_callee_ignores_task(const struct hist_callee *callee)
{
	return hist_instance_ignores_task(callee->instance);
}

void hist_calls_file_show(struct seq_file *m, const struct hist_where *place)
{
	hist_callees_show(m, place->instance);
}

int hist_calls_file_write(const struct hist_where *place, char *text, size_t size)
{
	struct hist_instance *instance = place->instance;
	struct hist_error error = {};
	int err;

	instance->holds -= hist_callees_count(instance);
	err = hist_callees_write(instance, text, &error);
	instance->holds += hist_callees_count(instance);
	if (error.why)
		hist_log(instance, "hist_calls", *error.why, error.command, error.column);
	return err;
}

int hist_calls_file_truncate(const struct hist_where *place)
{
	place->instance->holds -= hist_callees_count(place->instance);
	hist_callees_clear(place->instance);
	return 0;
}
