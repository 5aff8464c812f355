// SPDX-License-Identifier: GPL-2.0
/* synthctl count */
#include "cmd/commands.h"
#include "plan/measure.h"
#include "plan/probe.h"

void count_plan(struct measurement *m)
{
	const struct options *options = m->options;
	const char *filter = options->filter;
	struct event *event;

	if (options->operands.nr != 1)
		misuse("count takes one EVENT; a COMMAND goes after --");
	measurement_choose_engine(m);
	event = event_or_probe(&m->plan, options->operands.at[0], &filter);
	m->shape = result_new(RESULT_COUNT, "count");
	m->shape->event = must_copy(strstr(event_title(event), m->plan.name) ?
				    options->operands.at[0] : event_title(event));
	count_event(m, event, options->key, options->sum, filter);
}
