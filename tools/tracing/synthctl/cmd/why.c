// SPDX-License-Identifier: GPL-2.0
/* synthctl why */
#include "cmd/commands.h"
#include "plan/measure.h"

void why_plan(struct measurement *m)
{
	const struct options *options = m->options;

	if (options->operands.nr)
		misuse("unexpected '%s'; a COMMAND goes after --", options->operands.at[0]);
	states_plan(m);
}
