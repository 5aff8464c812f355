/* SPDX-License-Identifier: GPL-2.0 */
/* What the user sees for a value that a running measurement has read from the kernel. */
#ifndef RUN_CELLS_H
#define RUN_CELLS_H

#include "plan/measure.h"

void learn_cgroups(const struct result *removed);
bool shown_cell(const struct measurement *m, const struct column_source *source, struct cell from,
		struct cell *owner);
void save_shown(const struct measurement *m, struct tracked *tracked,
		const struct column_source *source, struct cell from);

#endif /* RUN_CELLS_H */
