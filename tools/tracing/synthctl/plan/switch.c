// SPDX-License-Identifier: GPL-2.0
/*
 * --switch-on and --switch-off. They pause the tables of samples and leave the
 * pairing running, so that no start is kept over a pause and paired with a later end.
 */
#include "plan/capture.h"
#include "plan/filter_parts.h"
#include "plan/measure.h"
#include "plan/probe.h"

/*
 * @spec is "EVENT [if FILTER]". The kernel lets an event either enable or disable
 * another, whatever the filters, so each switch gets an event of its own.
 */
static const struct event *plan_signal(struct plan *plan, const char *spec, const char *stem)
{
	struct event *signal = plan_new_synthetic(plan, stem);
	struct planned_hist relay = { .keys = ANY_KEY };
	struct words parameters = {};

	relay.event = event_or_probe(plan, spec, &relay.filter);
	filter_refuse_local_pids(relay.filter, relay.event);
	event_add_field(signal, (struct field){ "thread", FIELD_NUMBER, 4, true });
	plan_synthetic(plan, signal);
	words_add(&parameters, planned_assign(plan, &relay, "common_pid"));
	planned_emit(&relay, signal, signal, &parameters);
	plan_hist(plan, relay);
	return signal;
}

static void plan_switch(struct measurement *m, const char *spec, const char *verb)
{
	struct plan *plan = &m->plan;
	const struct event *signal = plan_signal(plan, spec, verb);
	const char *hists = textf("%s_hist:%s", verb, event_title(m->sample));

	plan_trigger(plan, plan->folder, signal, hists);
	if (m->options->capture)
		plan_trigger(plan, capture_folder(m), signal, hists);
	if (m->options->has_threshold)
		plan_trigger(plan, plan->folder, signal,
			     textf("%s_event:%s", verb, event_title(m->sample)));
}

void switches_plan(struct measurement *m)
{
	if (m->options->switch_off)
		plan_switch(m, m->options->switch_off, "disable");
	if (m->options->switch_on)
		plan_switch(m, m->options->switch_on, "enable");
}
