// SPDX-License-Identifier: GPL-2.0
/*
 * A second instance records the scheduler and the interrupts, and takes a snapshot
 * at each new worst sample. It is its own so that neither a drain resets that
 * maximum nor a snapshot takes the buffer of --threshold. The engine in synthctl has all
 * records pass through its hands, and so needs only the trigger.
 */
#include "engine/engine.h"
#include "plan/capture.h"
#include "tracefs/files.h"
#include "tracefs/owner.h"

#define BUFFER_KB	"1024"

static const char *const always_recorded[] = {
	"sched:sched_switch", "sched:sched_waking", "sched:sched_wakeup_new",
	"sched:sched_migrate_task", "irq:irq_handler_entry", "irq:irq_handler_exit",
	"irq:softirq_entry", "irq:softirq_exit", "irq_vectors:local_timer_entry",
	"irq_vectors:local_timer_exit",
};

/* Only the patched kernel can record the events synthtrace:*. These are the nearest others. */
static const struct {
	const char *own;
	const char *stock;
} nearest[] = {
	{ "synthtrace:io_issue", "block:block_rq_issue" },
	{ "synthtrace:io_done", "block:block_rq_complete" },
};

const char *capture_folder(const struct measurement *m)
{
	return instance_folder(textf("%s" CAPTURE_SUFFIX, m->plan.name));
}

bool capture_always_has(const char *title)
{
	for (size_t i = 0; i < countof(always_recorded); i++)
		if (!strcmp(title, always_recorded[i]))
			return true;
	return false;
}

static const char *stock_event(const char *title)
{
	for (size_t i = 0; i < countof(nearest); i++)
		if (!strcmp(title, nearest[i].own))
			return nearest[i].stock;
	return skip_prefix(title, "synthtrace:") ? NULL : title;
}

/* The kernel refuses to record a uprobe that the module hears. */
static bool is_uprobe(const struct plan *plan, const char *title)
{
	struct words parts = words_split(title, ":");
	const char *definition = textf(":%s ", words_join(&parts, "/"));

	for (const struct step *step = plan->steps; step < plan->steps + plan->nr_steps; step++) {
		const char *found = step->text ? strstr(step->text, definition) : NULL;

		if (found && !strcmp(step->file, "dynamic_events"))
			return found[strlen(definition)] == '/';
	}
	return false;
}

/* What the engine in use is to keep, each as SYSTEM:NAME. */
struct words capture_events(const struct measurement *m)
{
	struct words events = {};

	for (size_t i = 0; i < countof(always_recorded); i++)
		if (event_read(always_recorded[i]))
			words_add(&events, always_recorded[i]);
	for (size_t i = 0; i < m->events.nr; i++) {
		const char *title = m->events.at[i];

		if (!engine->has_tracepoints)
			title = stock_event(title);
		if (title && !words_have(&events, title) &&
		    !(engine->takes_uprobes && is_uprobe(&m->plan, title)))
			words_add(&events, title);
	}
	return events;
}

/*
 * Moves the steps from @first on before the run's triggers. The listeners of a tracepoint are
 * called in the order in which they came, so the end of a sample is then in its snapshot.
 */
static void move_before_triggers(struct plan *plan, size_t first)
{
	struct step *steps = plan->steps;
	size_t to = 0;

	while (to < first && !(*steps[to].folder && strstr(steps[to].file ?: "", "/trigger")))
		to++;
	for (size_t from = first; from < plan->nr_steps; from++, to++) {
		struct step moved = steps[from];

		memmove(&steps[to + 1], &steps[to], (from - to) * sizeof(*steps));
		steps[to] = moved;
	}
}

void capture_plan(struct measurement *m)
{
	struct planned_hist worst = {
		m->sample, "common_type", .filter = m->filter, .paused = m->options->switch_on,
	};
	const char *folder = capture_folder(m);
	struct plan *plan = &m->plan;
	struct words events;
	size_t first;

	if (!m->options->capture)
		return;
	if (!engine_is_inside() && !tfs_has("snapshot"))
		die("--capture needs a kernel with CONFIG_TRACER_SNAPSHOT, or --engine user");
	events = capture_events(m);
	first = plan->nr_steps;
	plan_add(plan, (struct step){ folder });
	plan_add(plan, (struct step){ folder, "buffer_size_kb", BUFFER_KB });
	plan_add(plan, (struct step){ folder, "trace_clock", "global" });
	for (size_t i = 0; i < events.nr; i++)
		plan_record(plan, folder, events.at[i]);
	for (size_t i = first + 1; i < plan->nr_steps; i++)
		plan->steps[i].is_for_kernel = true;
	move_before_triggers(plan, first);
	words_add(&worst.clauses,
		  textf("onmax(%s).snapshot()", planned_assign(plan, &worst, LATENCY)));
	plan_trigger(plan, folder, m->sample, planned_command(&worst));
}
