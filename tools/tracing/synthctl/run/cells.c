// SPDX-License-Identifier: GPL-2.0
/* Adds to source_cell() the frames of stacks, and the paths of cgroups that have been removed. */
#include "engine/engine.h"
#include "read/read.h"
#include "result/human.h"
#include "run/caller.h"
#include "run/cells.h"
#include "run/stacks.h"
#include "system/cgroups.h"

/* @removed is a reading of the table that plan/cgroups.c makes. */
void learn_cgroups(const struct result *removed)
{
	for (size_t i = 0; i < removed->nr_rows; i++) {
		const struct cell *key = removed->rows[i]->keys;

		cgroup_remember(key[0].num.bits, key[1].text);
	}
}

/* The folder was not there a moment ago, so by now the table has its path, if it ever will. */
static void find_removed(const struct measurement *m, uint64_t id)
{
	autofree char *path = must_format("%sevents/cgroup/cgroup_rmdir/hist_json", m->plan.folder);
	autofree char *text = engine_read(path);
	struct document doc;

	if (text && !document_parse(&doc, text, strlen(text))) {
		for (size_t i = 0; i < doc.nr; i++)
			if (skip_prefix(doc.results[i]->trigger, "hist:keys=id,path:"))
				learn_cgroups(doc.results[i]);
		document_clear(&doc);
	}
	/* Whatever name it has now, there is no use in looking again. */
	cgroup_remember(id, name_of(NAME_CGROUP, id));
}

/* Sets @owner. Returns false if the column has nothing to say about this sample. */
bool shown_cell(const struct measurement *m, const struct column_source *source, struct cell from,
		struct cell *owner)
{
	autofree char *caller = NULL;
	uint64_t id = from.num.bits;

	if (source->is_optional && !from.num.bits) {
		cell_set(owner, cell_string(""));
		return false;
	}
	if (source->naming == NAME_CGROUP && !cgroup_path(from.num.bits))
		find_removed(m, from.num.bits);
	if (field_is_stack_id(&source->field))
		from = stack_of_id(id);
	if (source->is_caller && from.type == CELL_STACK) {
		caller = lock_caller(from.text, stack_is_in_program(id));
		from = cell_string(caller);
	}
	source_cell(source, from, owner);
	return true;
}

/* Adds a column to the description of a worst case or an open wait. */
void save_shown(const struct measurement *m, struct tracked *tracked,
		const struct column_source *source, struct cell from)
{
	autofree char *hex = NULL;
	struct cell cell = {};

	if (shown_cell(m, source, from, &cell)) {
		/* A saved field has no column to say how it is shown. */
		if (source->flags & COLUMN_HEX && cell.type == CELL_NUMBER && !cell.text)
			hex = human_number(cell.num, COLUMN_HEX);
		tracked_save(tracked, source->name, hex ? cell_labelled(cell.num, hex) : cell);
	}
	cell_clear(&cell);
}
