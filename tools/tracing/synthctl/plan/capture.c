// SPDX-License-Identifier: GPL-2.0
/*
 * A second instance records the scheduler and the interrupts, and takes a snapshot
 * at each new worst sample. It is its own so that neither a drain resets that
 * maximum nor a snapshot takes the buffer of --threshold.
 */
#include "plan/capture.h"
#include "tracefs/files.h"
#include "tracefs/owner.h"

#define BUFFER_KB	"1024"

static const char *const recorded[] = {
	"sched/sched_switch", "sched/sched_waking", "sched/sched_wakeup_new",
	"sched/sched_migrate_task", "irq/irq_handler_entry", "irq/irq_handler_exit",
	"irq/softirq_entry", "irq/softirq_exit", "irq_vectors/local_timer_entry",
	"irq_vectors/local_timer_exit",
};

const char *capture_folder(const struct measurement *m)
{
	return instance_folder(textf("%s" CAPTURE_SUFFIX, m->plan.name));
}

void capture_plan(struct measurement *m)
{
	struct planned_hist worst = {
		m->sample, "common_type", .filter = m->filter, .paused = m->options->switch_on,
	};
	const char *folder = capture_folder(m);
	struct plan *plan = &m->plan;
	struct words events = {};

	if (!m->options->capture)
		return;
	if (!tfs_has("snapshot"))
		die("--capture needs a kernel with CONFIG_TRACER_SNAPSHOT");
	plan_add(plan, (struct step){ folder });
	plan_add(plan, (struct step){ folder, "buffer_size_kb", BUFFER_KB });
	plan_add(plan, (struct step){ folder, "trace_clock", "global" });
	for (size_t i = 0; i < countof(recorded); i++) {
		struct words parts = words_split(recorded[i], "/");

		if (tfs_has(textf("events/%s", recorded[i])))
			words_add(&events, words_join(&parts, ":"));
	}
	for (size_t i = 0; i < m->events.nr; i++)
		if (!words_have(&events, m->events.at[i]))
			words_add(&events, m->events.at[i]);
	for (size_t i = 0; i < events.nr; i++)
		plan_record(plan, folder, events.at[i]);
	words_add(&worst.clauses,
		  textf("onmax(%s).snapshot()", planned_assign(plan, &worst, LATENCY)));
	plan_trigger(plan, folder, m->sample, planned_command(&worst));
}
