// SPDX-License-Identifier: GPL-2.0
/* Which engine a measurement is planned for. */
#include "engine/engine.h"
#include "plan/measure.h"

void measurement_choose_engine(const struct measurement *m)
{
	if (m->is_printed)
		sources_keep_frames();
	if (!engine->is_recorded)
		engine_choose(m->options->engine, !m->is_printed);
}
