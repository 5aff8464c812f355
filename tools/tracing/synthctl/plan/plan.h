/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A plan lists everything that a measurement writes to tracefs, and the histograms that
 * it reads back. Making a plan changes nothing in the kernel. The plan is then either
 * carried out or, for --dry-run, printed.
 */
#ifndef PLAN_PLAN_H
#define PLAN_PLAN_H

#include "plan/options.h"
#include "result/result.h"
#include "tracefs/event.h"

/* The bit for one &enum loss in a set of causes. */
#define LOSS(cause) (1U << (cause))

#define MIN_ROWS 128
#define MAX_ROWS 1048576

/* The key of a trigger that has only one row, or neither has rows nor pairs. */
#define ANY_KEY "common_type"

/**
 * struct step - one write to tracefs
 * @folder: the folder of the instance
 * @file: the file within @folder, or NULL if the step makes the instance itself
 * @text: what is appended to the file
 * @undo: what must be appended to take the step back, or NULL if removing the instance
 *	does that
 * @then_pid: the pid of COMMAND is added to the end of @text when the step is carried out
 * @is_for_kernel: it sets up a trace buffer, which only an engine in the kernel needs
 * @purpose: what the user cannot do if the step fails, where @text does not tell; or NULL
 * @may_be_gone: @text names a task, and it is no failure if that has ended
 */
struct step {
	const char *folder;
	const char *file;
	const char *text;
	const char *undo;
	bool then_pid;
	bool is_for_kernel;
	const char *purpose;
	bool may_be_gone;
};

/* What the rows of a histogram mean to the result. */
enum hist_role {
	ROLE_HELPER,	/* It pairs or passes on events. Only its losses are read. */
	ROLE_SAMPLES,
	ROLE_CGROUPS,	/* the ids and paths of the cgroups that were removed */
};

/**
 * struct planned_hist - a hist trigger that a plan adds
 * @event: the event that it is attached to
 * @keys: the text that follows "keys="
 * @clauses: its values, variables and actions
 * @filter: its event filter, or NULL
 * @size: the number of rows in its table, or 0 for the smallest table
 * @grows_to: the number of rows to which its table may grow, or 0
 * @paused: it starts paused
 * @role: what its rows mean
 * @losses: the LOSS() bits of those of its counters that mean a sample was missed
 * @is_start: it holds the starts that are waiting for their end
 * @is_twin: it shares its histogram with a trigger through whose event that is read
 */
struct planned_hist {
	const struct event *event;
	const char *keys;
	struct words clauses;
	const char *filter;
	unsigned int size;
	unsigned int grows_to;
	bool paused;
	enum hist_role role;
	unsigned int losses;
	bool is_start;
	bool is_twin;
};

/**
 * struct plan - everything that one measurement sets up
 * @name: the name of its instance. The events that it defines also start with this name.
 * @folder: the folder of that instance
 * @steps: the writes, in the order in which they are made
 * @nr_steps: the number of @steps
 * @hists: the histograms in the order in which they are added. An event's hist file
 *	lists them in the same order.
 * @nr_hists: the number of @hists
 * @clip: the write that ends the waits which still last, so that they count. Its file is
 *	NULL if they do not.
 * @cut: the write that brings the table up to date at the end of an interval, if that needs one
 * @stop: the write that ends the counting, but leaves the samples to be read
 * @nr_names: how many names plan_unique() has given out
 * @pids: the processes in which a probe first looks for a library that has only a name
 */
struct plan {
	const char *name;
	const char *folder;
	struct step *steps;
	size_t nr_steps;
	struct planned_hist *hists;
	size_t nr_hists;
	struct step clip;
	struct step cut;
	struct step stop;
	unsigned int nr_names;
	struct words pids;
};

void plan_init(struct plan *plan, const char *name);
const char *plan_unique(struct plan *plan, const char *stem);
void plan_add(struct plan *plan, struct step step);
void plan_define(struct plan *plan, const struct event *event, const char *type,
		 const char *definition);
struct event *plan_new_synthetic(struct plan *plan, const char *stem);
void plan_synthetic(struct plan *plan, const struct event *event);
void plan_trigger(struct plan *plan, const char *folder, const struct event *event,
		  const char *trigger);
void plan_record(struct plan *plan, const char *folder, const char *title);
void plan_hist(struct plan *plan, struct planned_hist hist);
struct step planned_request(const struct plan *plan, struct planned_hist hist, const char *request);
const char *planned_command(const struct planned_hist *hist);
const char *planned_assign(struct plan *plan, struct planned_hist *hist, const char *expression);
void planned_emit(struct planned_hist *hist, const struct event *match,
		  const struct event *synthetic, const struct words *parameters);
void planned_share(const struct plan *plan, struct planned_hist *hist, const char *stem,
		   bool is_twin);
void planned_keep_starts(struct planned_hist *hist, unsigned int size);
void plan_let_starts_through(struct plan *plan);
struct words plan_events(const struct plan *plan);

int step_run(const struct step *step);
void step_print(const struct step *step);
void step_print_undo(const struct step *step);

#endif /* PLAN_PLAN_H */
