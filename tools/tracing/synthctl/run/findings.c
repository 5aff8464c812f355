// SPDX-License-Identifier: GPL-2.0
/* Joins the copies of user stacks to a path, and later gives everything its name. */
#include "record/layout.h"
#include "run/cells.h"
#include "run/findings.h"
#include "system/symbols.h"
#include "system/user_symbols.h"
#include "tracefs/files.h"
#include "tracefs/owner.h"

#define UNKNOWN "unknown"

/* Less time of the state "unknown" than this part of the latency is not worth a note. */
#define NOTABLE_PART 100

/* A sample is recorded a moment after the engine has read its clock, at most by this part of it. */
#define LAG_PART 50

int findings_set_up(const struct measurement *m)
{
	const struct plan *setup = &m->explain.setup;

	for (size_t i = 0; i < setup->nr_steps; i++) {
		const struct step *step = &setup->steps[i];

		if (step_run(step))
			return -1;
		if (step->undo)
			owner_add_undo(step->folder, step->file, step->undo);
	}
	return 0;
}

int findings_copy_stacks(const struct measurement *m)
{
	autofree char *of_timers = tfs_read("events/timer/hrtimer_expire_entry/format");
	autofree char *of_calls = m->explain.calls ?
				  tfs_read(event_file(m->explain.calls, "format")) : NULL;

	return user_symbols_start(m->options->debuginfod) ?:
	       stack_copies_start(layout_id(of_timers), layout_id(of_calls));
}

void findings_stop_copying(void)
{
	stack_copies_stop();
	unwind_forget();
	user_symbols_stop();
}

struct finding finding_of(const struct record *end, int32_t pid, uint64_t latency)
{
	struct finding finding = { latency, path_find(end, pid, latency) };

	stack_copies_update();
	finding.lacks_copies = stack_copies_lost_since(end->time - latency);
	finding.copies = must_zalloc(finding.path.nr, sizeof(*finding.copies));
	for (size_t i = 0; i < finding.path.nr; i++) {
		const struct path_step *step = &finding.path.steps[i];
		enum copy_cause cause = step->is_sampled ? COPY_AT_TIMER : COPY_AT_SWITCH;

		if (step->stack_until)
			finding.copies[i] = stack_copy_get(step->pid, cause, step->stack_from,
							   step->stack_until);
	}
	return finding;
}

void finding_clear(struct finding *finding)
{
	for (size_t i = 0; i < finding->path.nr; i++)
		stack_copy_put(finding->copies[i]);
	free(finding->copies);
	path_free(&finding->path);
	*finding = (struct finding){};
}

/* Only the first frame of an interrupted thread is not a return address. */
static char *kernel_frames(const struct path_step *step)
{
	char *text;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	for (size_t i = 1; step->stack && i <= step->stack[0]; i++) {
		const struct symbol *symbol = symbol_at(step->stack[i] - (i > 1));

		fputs(i > 1 ? "\n" : "", out);
		if (symbol)
			fputs(symbol->name, out);
		else
			fprintf(out, "0x%lx", step->stack[i]);
	}
	fclose(out);
	return text;
}

/**
 * struct naming_state - the making of an explanation
 * @m: the measurement
 * @explanation: so far
 * @copy: the last that was unwound. Many steps in a row may have the same.
 * @frames: what came of that
 */
struct naming_state {
	const struct measurement *m;
	struct explanation *explanation;
	const struct stack_copy *copy;
	struct unwound frames;
};

static void add_step(struct naming_state *state, const struct path_step *step,
		     const struct stack_copy *copy, const char *culprit)
{
	static const struct column_source cgroup = { .naming = NAME_CGROUP };
	autofree char *stack = kernel_frames(step);
	struct cell limit = {};

	if (copy && copy != state->copy) {
		unwound_free(&state->frames);
		state->frames = unwind(copy);
		state->copy = copy;
	}
	if (step->cgroup)
		shown_cell(state->m, &cgroup, cell_number(num_uint(step->cgroup)), &limit);
	explanation_add(state->explanation, &(struct explanation_step){
		.time = step->time, .depth = step->depth, .pid = step->pid, .comm = step->comm,
		.state = step->state, .wait = step->wait, .culprit = limit.text ?: culprit,
		.culprit_pid = step->culprit_pid, .stack = stack,
		.user_stack = copy ? state->frames.names : NULL,
		.user_source = copy ? state->frames.sources : NULL,
	});
	cell_clear(&limit);
}

/*
 * What a task does while a device has its request does not make that any slower. If it waits for
 * the device meanwhile, its stacks do tell where the request has come from.
 */
static void add_device(struct naming_state *state, const struct finding *finding)
{
	const struct path_step *steps = finding->path.steps;
	struct path_step whole = { .pid = steps->pid, .state = state->m->explain.state };
	const struct stack_copy *copy = NULL;

	memcpy(whole.comm, steps->comm, sizeof(whole.comm));
	for (size_t i = 0; i < finding->path.nr; i++) {
		if (steps[i].depth || strcmp(steps[i].state, whole.state) ||
		    steps[i].time <= finding->latency / 2)
			continue;
		whole = steps[i];
		copy = finding->copies[i];
	}
	whole.time = finding->latency;
	whole.culprit_pid = 0;
	add_step(state, &whole, copy, finding->device);
}

static void add_notes(const struct finding *finding, struct result *result)
{
	const struct explanation *explanation = result->explanation;
	bool lacks_stacks = false;
	uint64_t unknown = 0;

	for (size_t i = 0; i < explanation->nr_steps; i++) {
		const struct explanation_step *step = &explanation->steps[i];

		if (!step->depth && !strcmp(step->state, UNKNOWN))
			unknown += step->time;
		lacks_stacks |= *step->wait && !*step->user_stack;
	}
	if (unknown > finding->latency / NOTABLE_PART)
		result_add_note(result,
				"the trace does not cover all of the worst sample: that began too early, had too many steps, or lost events");
	if (finding->lacks_copies && lacks_stacks)
		result_add_note(result,
				"tasks switched so often that some steps have no user stack");
	for (const char *note; (note = user_symbols_next_note());)
		result_add_note(result, note);
}

void finding_explain(const struct finding *finding, const struct measurement *m,
		     struct result *result)
{
	struct naming_state state = { m, explanation_new() };
	const struct path_step *steps = finding->path.steps;
	const struct path_step all_unknown = { finding->latency, .state = UNKNOWN };

	if (!finding->path.nr)
		add_step(&state, &all_unknown, NULL, "");
	else if (m->explain.by == EXPLAINED_BY_DEVICE)
		add_device(&state, finding);
	else
		for (size_t i = 0; i < finding->path.nr; i++)
			add_step(&state, &steps[i], finding->copies[i], steps[i].culprit);
	unwound_free(&state.frames);
	result->explanation = state.explanation;
	add_notes(finding, result);
}

/* A thread that waits for a CPU, or is off it, stays where it was when it left. */
struct unwound findings_stack(const struct measurement *m, pid_t tid, uint64_t end,
			      uint64_t latency)
{
	const struct stack_copy *copy;
	struct unwound stack = {};

	stack_copies_update();
	if (m->explain.by == EXPLAINED_BY_TASK)
		copy = stack_copy_get_last(tid, end);
	else
		copy = stack_copy_get_longest(tid, end - latency - latency / LAG_PART, end);
	if (copy)
		stack = unwind(copy);
	stack_copy_put(copy);
	return stack;
}
