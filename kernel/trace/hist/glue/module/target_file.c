// SPDX-License-Identifier: GPL-2.0
/* The file hist_target. An instance is held while its target has lines. */
#include "../common/target.h"
#include "../standalone/log.h"
#include "../standalone/site.h"
#include "instance_files.h"

void hist_target_file_show(struct seq_file *m, const struct hist_where *place)
{
	hist_target_show(m, place->instance);
}

int hist_target_file_write(const struct hist_where *place, char *text, size_t size)
{
	struct hist_target *target = hist_target_get(place->instance);
	struct target_refusal refusal = {};
	bool was_empty;
	int err;

	if (IS_ERR(target))
		return PTR_ERR(target);
	was_empty = hist_target_is_empty(place->instance);
	err = hist_target_write(target, text, size, &refusal);
	if (refusal.why)
		hist_log(place->instance, "hist_target", *refusal.why, refusal.line, 0);
	if (was_empty && !hist_target_is_empty(place->instance))
		place->instance->holds++;
	hist_target_put(target);
	return err;
}

int hist_target_file_truncate(const struct hist_where *place)
{
	if (!hist_target_is_empty(place->instance)) {
		hist_target_clear(place->instance);
		place->instance->holds--;
	}
	return 0;
}
