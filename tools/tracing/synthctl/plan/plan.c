// SPDX-License-Identifier: GPL-2.0
/* Putting a plan together, and carrying out or printing its steps. */
#include <errno.h>
#include <sys/stat.h>

#include "engine/engine.h"
#include "plan/plan.h"
#include "tracefs/files.h"
#include "util/error.h"

/* The kernel reads a command into a page. */
#define MAX_COMMAND 4000

void plan_init(struct plan *plan, const char *name)
{
	*plan = (struct plan){ .name = name, .folder = instance_folder(name) };
}

/* A name that nothing else in the plan has. */
const char *plan_unique(struct plan *plan, const char *stem)
{
	return textf("%s%u", stem, ++plan->nr_names);
}

void plan_add(struct plan *plan, struct step step)
{
	if (step.text && strlen(step.text) > MAX_COMMAND)
		misuse("this needs a command of %zu bytes, and the limit is %d", strlen(step.text),
		       MAX_COMMAND);
	plan->steps = must_grow(plan->steps, plan->nr_steps, sizeof(step));
	plan->steps[plan->nr_steps++] = step;
}

/* @type, such as "p", is what dynamic_events knows the kind of @event by. */
void plan_define(struct plan *plan, const struct event *event, const char *type,
		 const char *definition)
{
	plan_add(plan, (struct step){
		.folder = "",
		.file = "dynamic_events",
		.text = textf("%s:%s/%s %s", type, event->system, event->name, definition),
		.undo = textf("-:%s/%s", event->system, event->name),
	});
}

/* Give it its fields, then call plan_synthetic(). */
struct event *plan_new_synthetic(struct plan *plan, const char *stem)
{
	return event_new("synthetic", textf("%s_%s", plan->name, stem));
}

void plan_synthetic(struct plan *plan, const struct event *event)
{
	struct words fields = {};

	for (size_t i = 0; i < event->nr_fields; i++)
		words_add(&fields, field_declaration(&event->fields[i]));
	plan_add(plan, (struct step){
		.folder = "",
		.file = "synthetic_events",
		.text = textf("%s %s", event->name, words_join(&fields, "; ")),
		.undo = textf("!%s", event->name),
	});
}

void plan_trigger(struct plan *plan, const char *folder, const struct event *event,
		  const char *trigger)
{
	plan_add(plan, (struct step){
		.folder = folder,
		.file = event_file(event, "trigger"),
		.text = trigger,
		.undo = textf("!%s", trigger),
	});
}

/* Has the event written to the instance's buffer. */
void plan_record(struct plan *plan, const char *folder, const char *title)
{
	const char *synthetic = skip_prefix(title, "synthetic:");
	struct step step = { folder, "set_event", title, textf("!%s", title) };

	if (synthetic && skip_prefix(synthetic, plan->name))
		step = (struct step){
			folder, textf("events/synthetic/%s/enable", synthetic), "1", "0",
		};
	plan_add(plan, step);
}

/*
 * Without a counter that the kernel trusts, the default clock moves only with the tick at
 * times, and a short wait would measure 0. The monotonic one is then slower, but right.
 */
static const char *clock_clause(const char *clauses)
{
	autofree char *source = NULL;

	if (!strstr(clauses, "common_timestamp"))
		return "";
	source = read_text("/sys/devices/system/clocksource/clocksource0/current_clocksource");
	return !source || !strcmp(source, "tsc\n") || !strcmp(source, "arch_sys_counter\n") ?
		"" : ":clock=mono";
}

const char *planned_command(const struct planned_hist *hist)
{
	const char *guards = words_join(&hist->event->guards, ":");
	const char *clauses = textf("%s%s%s", guards, *guards && hist->clauses.nr ? ":" : "",
				    words_join(&hist->clauses, ":"));
	const char *growth = hist->grows_to > hist->size ? textf(":grow(%u)", hist->grows_to) : "";

	return textf("hist:keys=%s%s%s%s:size=%u%s%s%s%s", hist->keys, *clauses ? ":" : "", clauses,
		     clock_clause(clauses), hist->size ?: MIN_ROWS, growth,
		     hist->paused ? ":pause" : "", hist->filter ? " if " : "", hist->filter ?: "");
}

void plan_hist(struct plan *plan, struct planned_hist hist)
{
	plan->hists = must_grow(plan->hists, plan->nr_hists, sizeof(hist));
	plan->hists[plan->nr_hists++] = hist;
	plan_trigger(plan, plan->folder, hist.event, planned_command(&hist));
}

/* The step that applies @request, such as "pause", to a table that the plan has. */
struct step planned_request(const struct plan *plan, struct planned_hist hist, const char *request)
{
	struct words clauses = {};

	for (size_t i = 0; i < hist.clauses.nr; i++)
		words_add(&clauses, hist.clauses.at[i]);
	words_add(&clauses, request);
	hist.clauses = clauses;
	hist.paused = false;
	return (struct step){
		plan->folder, event_file(hist.event, "trigger"), planned_command(&hist),
	};
}

/* Gives @hist a variable, and returns the reference to it. */
const char *planned_assign(struct plan *plan, struct planned_hist *hist, const char *expression)
{
	const char *name = plan_unique(plan, "_v");

	words_add(&hist->clauses, textf("%s=%s", name, expression));
	return textf("$%s", name);
}

/* Makes @hist a trigger that only emits @synthetic. */
void planned_emit(struct planned_hist *hist, const struct event *match,
		  const struct event *synthetic, const struct words *parameters)
{
	words_add(&hist->clauses, textf("onmatch(%s.%s).trace(%s,%s)", match->system, match->name,
					synthetic->name, words_join(parameters, ",")));
	words_add(&hist->clauses, "norows");
	hist->losses |= LOSS(LOST_TOO_DEEP);
}

/* Has @hist share one histogram with the plan's other triggers that get the same @stem. */
void planned_share(const struct plan *plan, struct planned_hist *hist, const char *stem,
		   bool is_twin)
{
	words_add(&hist->clauses, textf("name=%s_%s", plan->name, stem));
	hist->is_twin = is_twin;
}

/*
 * Makes @hist a trigger that only keeps starts. It is paused at first, as a start that came
 * before its end could be heard would seem to wait for ever, or be left for a later end.
 */
void planned_keep_starts(struct planned_hist *hist, unsigned int size)
{
	words_add(&hist->clauses, "norows");
	hist->size = size;
	hist->paused = true;
	hist->losses |= LOSS(LOST_EVICTED);
	hist->is_start = true;
}

/* Ends that pause. Call it when all ends have been planned. */
void plan_let_starts_through(struct plan *plan)
{
	for (size_t i = 0; i < plan->nr_hists; i++)
		if (plan->hists[i].is_start)
			plan_add(plan, planned_request(plan, plan->hists[i], "cont"));
}

/* The events that get a trigger, each as SYSTEM:NAME. */
struct words plan_events(const struct plan *plan)
{
	struct words events = {};

	for (size_t i = 0; i < plan->nr_steps; i++) {
		struct words parts = words_split(plan->steps[i].file, "/");
		const char *title;

		if (parts.nr != 4 || strcmp(parts.at[3], "trigger"))
			continue;
		title = textf("%s:%s", parts.at[1], parts.at[2]);
		if (!words_have(&events, title))
			words_add(&events, title);
	}
	return events;
}

int step_run(const struct step *step)
{
	if (!step->file)
		return mkdir(tfs_path(step->folder), 0750) ?
			fail("cannot make %s: %m", step->folder) : 0;
	if (!engine_append(step->folder, step->file, step->text) ||
	    (step->may_be_gone && errno == ESRCH))
		return 0;
	if (step->purpose)
		explain_purpose(step->purpose);
	return -1;
}

static void print_write(const struct step *step, const char *text)
{
	/* Some shells' echo reads backslashes. */
	printf("%s %s%s >> %s\n", strchr(text, '\\') ? "printf '%s\\n'" : "echo",
	       shell_quoted(text), step->then_pid ? "$!" : "",
	       engine_shell_path(step->folder, step->file));
}

void step_print(const struct step *step)
{
	if (step->file)
		print_write(step, step->text);
	else
		printf("mkdir %s\n", shell_quoted(tfs_path(step->folder)));
}

void step_print_undo(const struct step *step)
{
	if (!step->file)
		printf("rmdir %s\n", shell_quoted(tfs_path(step->folder)));
	else if (step->undo)
		print_write(step, step->undo);
}
