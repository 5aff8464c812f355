// SPDX-License-Identifier: GPL-2.0
/* Carrying out a measurement: setting up, waiting, reporting and taking down. */
#include <errno.h>
#include <poll.h>
#include <sys/param.h>
#include <unistd.h>

#include "engine/engine.h"
#include "format/format.h"
#include "format/writer.h"
#include "result/idle.h"
#include "run/blocked.h"
#include "run/capture.h"
#include "run/clock.h"
#include "run/collect.h"
#include "run/explain.h"
#include "run/open.h"
#include "run/replay.h"
#include "run/run.h"
#include "run/stacks.h"
#include "run/tasks.h"
#include "run/threshold.h"
#include "system/process.h"
#include "top/top.h"
#include "tracefs/files.h"
#include "tracefs/flags.h"
#include "tracefs/owner.h"
#include "util/error.h"

#define NEVER UINT64_MAX

/*
 * A chore takes at most a tenth of the time, whatever its period. A drain may take half,
 * since a table that waits longer for it fills up.
 */
#define CHORE_SHARE	10
#define DRAIN_SHARE	2

#define TOP_INTERVAL_MS 1000

struct run;

struct chore {
	int (*work)(struct run *run);
	uint64_t period;
	unsigned int share;
	uint64_t due;
};

/**
 * struct run - a measurement in progress; times are of CLOCK_MONOTONIC
 * @m: what to do
 * @child: COMMAND
 * @collector: reads the tables
 * @blocked: the calls that were waiting before the run; may be NULL
 * @writer: NULL in the live view
 * @threshold: NULL without --threshold
 * @capture: NULL without --capture
 * @explainer: NULL without --explain
 * @wake_fd: readable after a signal
 * @chores: what is done now and then
 * @nr_chores: how many
 * @interval: the length of one; 0 for a single result
 * @nr_intervals: that have been taken
 * @since: when the pending result began
 * @deadline: of -d
 * @counted: some result has had a row
 * @failure: why the run ends early, to be said after its result; NULL if all is well
 * @untidy: something could not be removed
 */
struct run {
	struct measurement *m;
	struct child child;
	struct collector *collector;
	struct blocked *blocked;
	struct writer *writer;
	struct threshold *threshold;
	struct capture *capture;
	struct explainer *explainer;
	int wake_fd;
	struct chore chores[4];
	size_t nr_chores;
	uint64_t interval;
	uint64_t nr_intervals;
	uint64_t since;
	uint64_t deadline;
	bool counted;
	const char *failure;
	bool untidy;
};

/* Ends the run, which still gets its result. A reader that has gone needs no message. */
static void give_up(struct run *run)
{
	run->failure = run->failure ?: errno == EPIPE ? "" : textf("%s", explain_failure());
	run->deadline = 0;
}

/* When memory is short, the tables keep their rows until the next drain. */
static int poll_samples(struct run *run)
{
	if (collector_read(run->collector, COLLECT_SAMPLES) && errno != ENOMEM)
		return -1;
	run->chores[0].period = collector_period_ms(run->collector) * NS_PER_MS;
	return 0;
}

static int print_slow(struct run *run)
{
	return threshold_print(run->threshold);
}

static int keep_worst(struct run *run)
{
	capture_update(run->capture);
	return 0;
}

static int watch_tasks(struct run *run)
{
	if (target_has_ended(&run->m->target))
		run->deadline = 0;
	return 0;
}

static void add_chore(struct run *run, bool needed, int (*work)(struct run *run), unsigned int ms)
{
	unsigned int share = work == poll_samples ? DRAIN_SHARE : CHORE_SHARE;

	if (needed)
		run->chores[run->nr_chores++] =
			(struct chore){ work, ms * NS_PER_MS, share, run->since + ms * NS_PER_MS };
}

static void do_chores(struct run *run)
{
	for (struct chore *chore = run->chores; chore < run->chores + run->nr_chores; chore++) {
		uint64_t start = now();

		if (start < chore->due)
			continue;
		if (chore->work(run))
			give_up(run);
		chore->due = start + MAX(chore->period, chore->share * (now() - start));
	}
}

/* A new instance has 1.4 MiB of buffer for each CPU, which triggers in the kernel do not use. */
static int shrink_buffer(const struct measurement *m)
{
	if (engine_is_inside() || m->options->has_threshold)
		return 0;
	return engine_append(m->plan.folder, "buffer_size_kb", "4");
}

static int carry_out(struct run *run)
{
	const struct plan *plan = &run->m->plan;

	if (owner_claim(plan->name) || shrink_buffer(run->m) || stacks_begin(run->m) ||
	    explainer_prepare(run->explainer))
		return -1;
	for (size_t i = 0; i < plan->nr_steps; i++) {
		struct step step = plan->steps[i];

		if (step.is_for_kernel && engine_is_inside())
			continue;
		if (signals_check())
			return fail("interrupted before measuring began");
		if (step.then_pid)
			step.text = textf("%s%d", step.text, run->child.pid);
		/* The last step lets the first sample through. */
		run->since = now();
		if (step_run(&step))
			return -1;
		if (step.undo)
			owner_add_undo(step.folder, step.file, step.undo);
	}
	if (run->m->options->has_threshold) {
		run->threshold = threshold_open(run->m);
		if (!run->threshold)
			return -1;
	}
	if (engine->start && engine->start(plan->name))
		return -1;
	if (engine->start || plan->cut.file)
		run->since = now();
	if (run->threshold && threshold_start(run->threshold))
		return -1;
	return run->capture ? capture_start(run->capture) : 0;
}

/* Takes the plan back, if that has not been done. Returns whether something is left. */
static bool take_down(struct run *run)
{
	threshold_stop(run->threshold);
	capture_stop(run->capture);
	explainer_stop(run->explainer);
	stacks_end();
	return owner_release();
}

static int start(struct run *run)
{
	const struct options *options = run->m->options;
	bool ends_with_tasks = (options->pids || options->tids || options->cgroup) &&
			       !options->duration_ns && !options->command && !options->input;

	run->blocked = blocked_find(run->m);
	if (carry_out(run) || (collector_forget_setup(run->collector) && errno != ENOMEM))
		return -1;
	run->deadline = options->duration_ns ? now() + options->duration_ns : NEVER;
	add_chore(run, true, poll_samples, collector_period_ms(run->collector));
	add_chore(run, run->threshold, print_slow, 100);
	add_chore(run, run->capture, keep_worst, 100);
	add_chore(run, ends_with_tasks, watch_tasks, 250);
	if (run->writer && !options->command && !options->input)
		warnx(options->duration_ns ? "measuring" : "measuring until Ctrl-C");
	return child_release(&run->child);
}

static bool is_over(const struct run *run)
{
	return signals_check() || child_has_ended(&run->child) || now() >= run->deadline;
}

/* Plays the recording until @time or the end of the run, and does the chores by its clock. */
static int play_until(struct run *run, uint64_t time)
{
	while (!is_over(run) && now() < time) {
		uint64_t next = NEVER;
		int status;

		for (size_t i = 0; i < run->nr_chores; i++)
			next = MIN(next, run->chores[i].due);
		next = MAX(next, recording_next());
		status = replay_until(MIN(next, MIN(time, run->deadline)), run->interval);
		if (status < 0)
			return -1;
		do_chores(run);
		if (!status)
			run->deadline = 0;
	}
	return 0;
}

/* Does the chores until @time or the end of the run. */
static int wait_until(struct run *run, uint64_t time)
{
	struct pollfd fds[] = {
		{ run->wake_fd, POLLIN },
		{ run->m->options->report->output ? -1 : STDOUT_FILENO },
	};

	while (!is_over(run) && now() < time) {
		uint64_t next = MIN(time, run->deadline), start = now();
		struct timespec timeout;

		for (size_t i = 0; i < run->nr_chores; i++)
			next = MIN(next, run->chores[i].due);
		next -= MIN(next, start);
		timeout = (struct timespec){ next / NS_PER_SECOND, next % NS_PER_SECOND };
		if (ppoll(fds, countof(fds), &timeout, NULL) > 0 && fds[1].revents) {
			errno = EPIPE;
			return fail("the reader has gone");
		}
		do_chores(run);
	}
	return 0;
}

/* Returns false if the result lacks something, for now or for good. */
static bool collect(struct run *run, unsigned int which, bool last)
{
	if (!collector_read(run->collector, which | (last ? COLLECT_LAST : 0)))
		return true;
	if (last || errno != ENOMEM)
		give_up(run);
	return false;
}

static void stop(struct run *run, const struct step *step)
{
	if (step->file && step_run(step))
		give_up(run);
}

static void note_target(const struct target *target, struct result *result)
{
	autofree char *note = must_format("-p includes %zu descendant%s from before the run",
					  target->descendants.nr,
					  target->descendants.nr == 1 ? "" : "s");

	if (target->descendants.nr)
		result_add_note(result, note);
	if (target->cgroup && target_has_ended(target))
		result_add_note(result, "the cgroup was removed, as it is when its unit stops");
}

static void finish_result(struct run *run, struct result *result, bool last, bool whole)
{
	run->counted |= result->nr_rows;
	result_mark_idle(result);
	if (!whole) {
		result->lost_complete = false;
		result_add_note(result, last || run->failure ?
				"this result is incomplete: a table could not be read" :
				"memory was short, so a later interval has some of this one's events");
	} else if (last && !run->counted) {
		result_add_note(result, run->m->if_empty);
	}
	note_target(&run->m->target, result);
	if (last && engine->is_recorded)
		replay_add_notes(result);
	if (result->kind == RESULT_COUNT)
		result_name_flags(result, run->m->counted->system, run->m->counted->name);
}

/*
 * What has happened since the last result. Before the last one the counting is stopped.
 * The starts are read before that, since the stop leaves each of them without an end.
 */
static struct result *take_result(struct run *run, bool last)
{
	struct result *result;
	uint64_t end;
	bool whole;

	whole = collect(run, COLLECT_HELPERS, last);
	open_waits_add(run->m, collector_pending(run->collector), last);
	blocked_add_open(run->blocked, collector_pending(run->collector));
	if (last)
		stop(run, &run->m->plan.clip);
	end = now();
	stop(run, last ? &run->m->plan.stop : &run->m->plan.cut);
	explainer_cut(run->explainer);
	whole &= collect(run, COLLECT_SAMPLES, last);
	result = collector_take(run->collector);
	explainer_add(run->explainer, result);
	result->interval = run->interval ? ++run->nr_intervals : 0;
	result->start_ns = engine->is_recorded ? run->since :
			   clock_ns(CLOCK_REALTIME) - (now() - run->since);
	result->duration_ns = end - run->since;
	run->since = end;
	finish_result(run, result, last, whole);
	return result;
}

static int write_result(struct run *run, bool last)
{
	struct result *result = take_result(run, last);
	int status;

	if (run->threshold && threshold_print(run->threshold))
		give_up(run);
	if (last && run->capture)
		capture_update(run->capture);
	/* The reader may take its time, as a pager does. */
	if (last)
		run->untidy = take_down(run);
	status = writer_add(run->writer, result);
	result_free(result);
	return status;
}

static int report(struct run *run)
{
	uint64_t next = run->interval ? run->since + run->interval : NEVER;

	for (;;) {
		if (engine->is_recorded ? play_until(run, next) : wait_until(run, next))
			return -1;
		if (is_over(run))
			return write_result(run, true);
		if (write_result(run, false))
			return -1;
		/* An interval that is late is longer; the next ones keep to the beat. */
		while (next <= now())
			next += run->interval;
	}
}

static int pull(void *data, struct result **interval, bool quitting)
{
	struct run *run = data;
	bool last = quitting || is_over(run);

	do_chores(run);
	*interval = take_result(run, last);
	if (last && run->capture)
		capture_update(run->capture);
	return !last;
}

static int view(struct run *run)
{
	struct top_source source = { pull, run, run->interval / NS_PER_MS, run->wake_fd };

	return top_run(&source, run->m->options->report);
}

/* Returns whether @status is a failure. A reader that has gone needs no message. */
static bool complain(int status)
{
	if (status && errno != EPIPE)
		warnx("%s", explain_failure());
	return status;
}

static int open_outputs(struct run *run, bool live)
{
	const struct options *options = run->m->options;

	if (!live) {
		run->writer = writer_open(options->report);
		if (!run->writer)
			return -1;
	}
	if (options->capture)
		run->capture = capture_open(run->m);
	return options->capture && !run->capture ? -1 : 0;
}

int measurement_run(struct measurement *m, bool live)
{
	const struct options *options = m->options;
	unsigned int usual_ms = live ? TOP_INTERVAL_MS : report_interval_ms(options->report);
	struct run run = { .m = m, .interval = options->interval_ns ?: usual_ms * NS_PER_MS };
	bool failed;
	int status;

	if (options->command && child_fork(&run.child, options->command))
		die("%s", last_error());
	run.wake_fd = signals_catch();
	run.collector = collector_new(m);
	run.explainer = explainer_new(m);
	status = open_outputs(&run, live) ?: start(&run);
	failed = complain(status ?: live ? view(&run) : report(&run));
	if (run.failure && *run.failure)
		warnx("%s", run.failure);
	failed |= !!run.failure;
	failed |= take_down(&run) || run.untidy;
	threshold_free(run.threshold);
	free(run.explainer);
	if (run.capture)
		failed |= complain(capture_close(run.capture));
	if (run.writer)
		failed |= complain(writer_close(run.writer));
	blocked_free(run.blocked);
	collector_free(run.collector);
	status = child_finish(&run.child);
	return failed ? run.child.failure ?: EXIT_FAILURE : status;
}
